/* The functions of gpu_intel. */
#ifndef IOC_CODEGEN_GPU_INTEL_INTEL_H
#define IOC_CODEGEN_GPU_INTEL_INTEL_H

#include "codegen-gpu/gpu.h"

bool intel_compile(LLVMModuleRef module, const struct gpu_job *job, struct gpu_result *result);
bool intel_recognise(const void *bytes, size_t size, enum container_slice_kind *kind);
bool intel_inspect(const void *bytes, size_t size, const struct gpu_job *job, const char **arch,
                   struct gpu_result *result);

#endif
