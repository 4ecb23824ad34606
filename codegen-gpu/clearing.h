/* A loop at a kernel's start in which every work-item fills the same local memory with a constant.
 */
#ifndef IOC_CODEGEN_GPU_CLEARING_H
#define IOC_CODEGEN_GPU_CLEARING_H

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

bool gpu_has_clearing(LLVMValueRef kernel);

/* In NVIDIA's code, shares each such loop among the work-items. */
void gpu_share_clearing(LLVMValueRef kernel);

#ifdef __cplusplus
}
#endif

#endif
