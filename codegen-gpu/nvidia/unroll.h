/* Choosing loops to unroll, which needs analyses that LLVM's C API lacks. */
#ifndef IOC_CODEGEN_GPU_NVIDIA_UNROLL_H
#define IOC_CODEGEN_GPU_NVIDIA_UNROLL_H

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Gives innermost loops a count for the pass `loop-unroll`, as `#pragma unroll` would: either those
 * to unroll `fully`, or those to unroll partly. Loops that have such a pragma are left alone.
 * Returns whether it marked any. */
bool nvidia_mark_loops(LLVMValueRef function, bool fully);

#ifdef __cplusplus
}
#endif

#endif
