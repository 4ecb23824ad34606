/* A slice's code, loaded. */
#ifndef IOC_RUNTIME_SYSTEM_LIBRARY_H
#define IOC_RUNTIME_SYSTEM_LIBRARY_H

#include "container/container.h"
#include "runtime-loader/base/opencl.h"
#include "targets/cpu_isa.h"

/* The form of an instruction set that this system loads. */
enum cpu_isa library_isa(enum cpu_isa isa);

struct library {
    void *handle; /* the system loader's, or NULL */
    int file;     /* or -1 */
    struct own_library *own;
};

/* On failure it may set `why` to a message that the caller frees. Close it even then. */
cl_int library_open(struct library *library, const struct container_slice *slice, char **why);
void library_close(struct library *library);

/* Returns NULL if there is none. */
const void *library_symbol(const struct library *library, const char *name);

#endif
