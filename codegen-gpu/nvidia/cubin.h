/* The cubin: an ELF file with the machine code for one NVIDIA architecture. */
#ifndef IOC_CODEGEN_GPU_NVIDIA_CUBIN_H
#define IOC_CODEGEN_GPU_NVIDIA_CUBIN_H

#include "codegen-gpu/gpu.h"

bool cubin_recognise(const void *bytes, size_t size);

/* Fills in each kernel's report but for its spills, and adds those that `result` lacks. Returns
 * false after reporting. */
bool cubin_read(const void *bytes, size_t size, const struct gpu_job *job, const char **arch,
                struct gpu_result *result);

#endif
