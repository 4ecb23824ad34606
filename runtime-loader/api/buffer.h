#ifndef IOC_RUNTIME_API_BUFFER_H
#define IOC_RUNTIME_API_BUFFER_H

#include "runtime-loader/api/context.h"
#include "runtime-loader/api/storage.h"

struct _cl_mem { // NOLINT(bugprone-reserved-identifier)
    struct object object;
    cl_context context;
    cl_mem_flags flags;
    size_t size;
    char *data;
    struct storage storage; /* empty for a sub-buffer, and with CL_MEM_USE_HOST_PTR */
    cl_mem parent;
    size_t origin; /* in the parent */
    cl_mem next_live;
    struct replicas *replicas; /* NULL unless the context has GPUs */

    /* Under the context's lock. */
    struct mapping *mappings;
    struct destructor *destructors;
};

static inline cl_mem buffer_root(cl_mem buffer)
{
    return buffer->parent ? buffer->parent : buffer;
}

/* Takes a hold on the buffer if it exists. `handle` may be any value at all: kernel arguments are
 * untyped, and a kernel does not keep its arguments alive. */
bool buffer_hold_if_live(cl_mem handle);

/* A mapping is known by its pointer. Removing it gives back how it was used. */
bool buffer_add_mapping(const struct use *use);
bool buffer_remove_mapping(cl_mem buffer, const void *pointer, struct use *use);

#endif
