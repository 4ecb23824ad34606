/* Loading several trips' elements at once, in a loop that walks along an array. */
#ifndef IOC_CODEGEN_GPU_WIDE_LOADS_H
#define IOC_CODEGEN_GPU_WIDE_LOADS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GPU_WIDE_BUDGET 160

/* Expects loops that are rotated, simplified and in LCSSA form. A trip of a wide loop gets up to
 * `budget` instructions. With `votes`, which only NVIDIA's code can have, a warp takes it as one.
 */
void gpu_widen_loads(LLVMValueRef function, unsigned budget, bool votes);

#ifdef __cplusplus
}
#endif

#endif
