/* Coarse-grained shared virtual memory on a GPU. An allocation is the driver's, so that its address
 * holds on both sides, and it is mapped except while that GPU has it. */
#ifndef IOC_RUNTIME_GPU_SVM_H
#define IOC_RUNTIME_GPU_SVM_H

#include "runtime-loader/gpu/link.h"

bool gpu_svm_is_offered(const struct gpu *gpu);

/* Gives `memory` its bytes from the first of its context's GPUs that can, or returns false. */
bool gpu_svm_allocate(cl_mem memory);
void gpu_svm_free(cl_mem memory);

/* Gives the whole allocation to the host, or back to its GPU. */
cl_int gpu_svm_map(cl_mem memory);
cl_int gpu_svm_unmap(cl_mem memory);

/* Tells the driver of the allocations that a kernel reaches through pointers in memory. Needs
 * gpu_enter() and the link's lock. */
cl_int gpu_svm_declare(const struct gpu_link *link, cl_kernel kernel, const struct use *uses,
                       cl_uint count);

#endif
