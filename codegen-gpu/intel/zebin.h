/* Reading "zebin", the ELF format of Intel's graphics driver. Any bytes are safe to pass. */
#ifndef IOC_CODEGEN_GPU_INTEL_ZEBIN_H
#define IOC_CODEGEN_GPU_INTEL_ZEBIN_H

#include "codegen-gpu/gpu.h"

struct intel_bytes {
    const char *start;
    size_t size;
};

struct intel_kernel {
    struct gpu_kernel_report report;
    struct intel_bytes code; /* within the binary */
    /* The binary gives one rounded figure for spills and private variables together. It is
     * counted as spills, as the driver does. */
    bool has_mixed_scratch;
};

struct intel_program {
    const struct gpu_arch *arch;
    LIST(struct intel_kernel) kernels;
};

bool intel_is_zebin(struct intel_bytes file);

/* Returns NULL, or what is wrong with the file. */
const char *intel_read_zebin(struct intel_bytes file, struct arena *arena,
                             struct intel_program *program);

/* Adds the kernels, without their code, from the YAML in the section .ze_info. */
bool intel_read_ze_info(struct intel_bytes yaml, struct arena *arena,
                        struct intel_program *program);

#endif
