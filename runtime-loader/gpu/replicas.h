/* A buffer in a context with GPUs: its host memory, and a replica on each GPU that has used it.
 * Bytes move between them, by way of the host, when a command needs them where they are stale.
 * Sub-buffers are ranges of their parent's replicas. In every function, a NULL link is the host.
 */
#ifndef IOC_RUNTIME_GPU_REPLICAS_H
#define IOC_RUNTIME_GPU_REPLICAS_H

#include "runtime-loader/gpu/link.h"

/* Sets buffer->replicas. */
bool replicas_create(cl_mem buffer);
void replicas_destroy(cl_mem buffer);

/* Readies the bytes for a command that runs at `link`, and records what it will change. */
cl_int replicas_acquire(const struct use *use, const struct gpu_link *link);

bool replicas_are_current(const struct use *use, const struct gpu_link *link);

/* The driver's object for a buffer that has been acquired at `link`, or for its parent. */
cl_mem replicas_handle(cl_mem buffer, const struct gpu_link *link);

/* Puts an object that was made elsewhere in its place, before any command uses the buffer. */
void replicas_set_handle(cl_mem buffer, const struct gpu_link *link, cl_mem handle);

/* Makes the driver's object for a sub-buffer or a derived image, which only a kernel argument
 * needs. */
cl_int replicas_create_part(cl_mem buffer, const struct gpu_link *link);

#endif
