/* A slice's shared object, opened by the system's dynamic loader where tools can read it. */
#ifndef IOC_RUNTIME_CPU_LIBRARY_H
#define IOC_RUNTIME_CPU_LIBRARY_H

#include "container/container.h"
#include "runtime-loader/opencl.h"

struct library {
    void *handle; /* for dlsym, or NULL */
    int file;     /* or -1 */
};

/* On failure it may set `why` to a message that the caller frees. Close it even then. */
cl_int library_open(struct library *library, const struct container_slice *slice, char **why);
void library_close(struct library *library);

#endif
