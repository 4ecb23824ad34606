/* Advice for a GPU, from the shared analyses of a kernel and the figures of its code. */
#ifndef IOC_CODEGEN_GPU_ADVICE_H
#define IOC_CODEGEN_GPU_ADVICE_H

#include "codegen-gpu/gpu.h"

/* Takes portable IR, which it changes, and adds to each kernel's advice in `result`. */
void gpu_advise(LLVMModuleRef module, const struct gpu_core *core, struct arena *arena,
                struct gpu_result *result);

#endif
