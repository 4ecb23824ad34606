/* Telling LLVM which of a kernel's pointers never meet, in a way that holds across barriers. */
#ifndef IOC_CODEGEN_GPU_NVIDIA_SEPARATE_H
#define IOC_CODEGEN_GPU_NVIDIA_SEPARATE_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The attribute of a kernel in which no buffer overlaps one that is written. */
#define GPU_BUFFERS_APART "ioc-buffers-apart"

/* Those are its local arguments and variables, and the buffers that are `noalias` or apart. */
void nvidia_separate_arguments(LLVMValueRef kernel);

#ifdef __cplusplus
}
#endif

#endif
