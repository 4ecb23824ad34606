#include "frontend/base_header.h"

__asm__(
    ".pushsection .rodata\n"
    ".globl frontend_base_header\n"
    ".type frontend_base_header, @object\n"
    "frontend_base_header:\n"
    ".ascii \"_Pragma(\\\"clang system_header\\\") \"\n"
    ".incbin \"" IOC_BASE_HEADER "\"\n"
    /* A device that has `half` takes it with no pragma. */
    ".ascii \"\\n#ifdef cl_khr_fp16\\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\\n#endif\\n\"\n"
    ".incbin \"" IOC_DIALECTS "/handles.cl\"\n"
    ".byte 0\n"
    ".size frontend_base_header, . - frontend_base_header\n"
    ".popsection");

#define EMBED(name, file)                                                                          \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" IOC_DIALECTS "/" file                    \
            "\"\n.byte 0\n.popsection");                                                           \
    extern const char name[] __attribute__((visibility("hidden")))
EMBED(amd_header, "amd.cl");
EMBED(intel_header, "intel.cl");

const char *frontend_dialect_header(enum target_dialect dialect)
{
    if (dialect == TARGET_AMD_DIALECT)
        return amd_header;
    return dialect == TARGET_INTEL_DIALECT ? intel_header : "";
}
