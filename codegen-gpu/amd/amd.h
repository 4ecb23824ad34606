/* The parts of the AMD back end. */
#ifndef IOC_CODEGEN_GPU_AMD_AMD_H
#define IOC_CODEGEN_GPU_AMD_AMD_H

#include "codegen-gpu/amd/code_object.h"
#include "codegen-gpu/gpu.h"

#define AMD_TRIPLE "amdgcn-amd-amdhsa"

/* The source line of the instructions from `address` up to the next entry's. */
struct amd_line {
    uint64_t address;
    const char *file;
    unsigned line;
};

typedef LIST(struct amd_line) amd_lines;

/* Must come before any other use of LLVM's AMDGPU target. */
void amd_register_target(void);

bool amd_compile(LLVMModuleRef module, const struct gpu_job *job, struct gpu_result *result);

/* Adds each kernel's resources to `result`, and its listing if the job wants one. `lines` is in
 * order of address, or NULL. */
void amd_report_kernels(const struct amd_code_object *object, const amd_lines *lines,
                        const struct gpu_job *job, struct gpu_result *result);

#endif
