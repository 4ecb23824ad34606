/* The state of one compilation to PTX, and its passes. lower.c puts them in order. */
#ifndef IOC_CODEGEN_GPU_NVIDIA_PASSES_H
#define IOC_CODEGEN_GPU_NVIDIA_PASSES_H

#include "codegen-gpu/gpu.h"
#include "ir/describe.h"
#include "ir/llvm_helpers.h"

#include <llvm-c/TargetMachine.h>

#define NVIDIA_TRIPLE "nvptx64-nvidia-nvcl"

enum nvidia_address_space {
    NVIDIA_GENERIC = 0,
    NVIDIA_GLOBAL = 1,
    NVIDIA_SHARED = 3,
    NVIDIA_CONSTANT = 4
};

struct nvidia_build {
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMTargetMachineRef machine;
    unsigned level;
    LLVMBuilderRef builder;
    LLVMTypeRef i32, i64, f32;
    const struct build_options *options;
    struct arena *arena;
    struct diag *diag;
    ir_kernels kernels;
};

/* Turns portable IR into IR that is ready for the code generator. Fills in the rest of `build`
 * from its module, machine, level, options, arena and diag. Returns false after reporting. */
bool nvidia_lower(struct nvidia_build *build);

/* These come before inlining. */
void nvidia_link_portable_builtins(struct nvidia_build *build);
void nvidia_mark_approximations(struct nvidia_build *build);
void nvidia_link_own_builtins(struct nvidia_build *build);

/* These need each kernel to be one function, with its variables as values. */
void nvidia_lower_images(struct nvidia_build *build);
void nvidia_lower_printf(struct nvidia_build *build);
void nvidia_use_required_sizes(struct nvidia_build *build);
void nvidia_relax_atomics(struct nvidia_build *build);
void nvidia_limit_restrict(struct nvidia_build *build);
bool nvidia_synchronises(LLVMValueRef kernel);

void nvidia_optimise(struct nvidia_build *build);
void nvidia_hoist_short_sides(struct nvidia_build *build, LLVMValueRef function);

/* These come after the optimiser. */
void nvidia_approximate(struct nvidia_build *build);
void nvidia_check_module(struct nvidia_build *build);

#endif
