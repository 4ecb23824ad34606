/* Choosing loops to unroll, which needs analyses that LLVM's C API lacks. */
#ifndef IOC_CODEGEN_GPU_NVIDIA_UNROLL_H
#define IOC_CODEGEN_GPU_NVIDIA_UNROLL_H

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum nvidia_unrolling {
    NVIDIA_UNROLL_FULLY,
    NVIDIA_UNROLL_PARTLY
};

/* Gives innermost loops a count for the pass `loop-unroll`, as `#pragma unroll` would. Loops that
 * have such a pragma are left alone. Returns whether it marked any. */
bool nvidia_mark_loops(LLVMValueRef function, enum nvidia_unrolling unrolling);

#ifdef __cplusplus
}
#endif

#endif
