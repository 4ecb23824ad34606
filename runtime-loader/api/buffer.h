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

    /* Under the context's lock. */
    struct mapping *mappings;
    struct destructor *destructors;
};

/* Takes a hold on the buffer if it exists. `handle` may be any value at all: kernel arguments are
 * untyped, and a kernel does not keep its arguments alive. */
bool buffer_hold_if_live(cl_mem handle);

bool buffer_add_mapping(cl_mem buffer, void *pointer);
bool buffer_remove_mapping(cl_mem buffer, void *pointer);

#endif
