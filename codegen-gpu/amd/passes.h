/* The passes from portable IR to AMDGPU IR. compile.c has their order. Each reports to `diag`. */
#ifndef IOC_CODEGEN_GPU_AMD_PASSES_H
#define IOC_CODEGEN_GPU_AMD_PASSES_H

#include "ir/build_options.h"
#include "ir/describe.h"
#include "ir/llvm_helpers.h"

#include <llvm-c/TargetMachine.h>

enum amd_address_space {
    AMD_FLAT = 0,
    AMD_GLOBAL = 1,
    AMD_LOCAL = 3,
    AMD_CONSTANT = 4,
    AMD_PRIVATE = 5
};

struct amd_build {
    const char *arch;
    unsigned generation; /* 8 for gfx803, 10 for gfx1030 */
    unsigned object_version;
    bool optimises;
    const struct build_options *options;
    struct arena *arena; /* freed when the build ends */
    struct diag *diag;
    ir_kernels kernels;

    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMModuleRef library; /* between the two passes that link built-ins */
    LLVMTargetMachineRef machine;
    LLVMBuilderRef builder;
};

void amd_link_portable_builtins(struct amd_build *build);
void amd_inline_calls(struct amd_build *build);
void amd_retarget(struct amd_build *build);
void amd_lower_printf(struct amd_build *build);
void amd_lower_clang_builtins(struct amd_build *build);
void amd_link_own_builtins(struct amd_build *build);
void amd_set_kernel_attributes(struct amd_build *build);
void amd_allow_short_rows(struct amd_build *build);
void amd_check_limits(struct amd_build *build);

/* Replaces a retargeted kernel by one that takes its arguments as the runtime passes them. */
void amd_rewrite_arguments(struct amd_build *build, LLVMValueRef kernel, const bool *is_local);

/* Where a kernel is defined. */
struct location amd_kernel_location(struct amd_build *build, LLVMValueRef kernel);

#endif
