/* What buffers, images and allocations of shared virtual memory (SVM) have in common. */
#ifndef IOC_RUNTIME_CORE_MEMORY_H
#define IOC_RUNTIME_CORE_MEMORY_H

#include "container/cpu_image.h"
#include "runtime-loader/core/context.h"
#include "runtime-loader/core/image_type.h"
#include "runtime-loader/core/live.h"
#include "runtime-loader/core/storage.h"

struct image {
    const struct image_type *type;
    /* In the coordinates of the API's origins and regions. Pitches are in bytes. */
    size_t extent[3];
    size_t row_pitch, slice_pitch;
    /* What clGetImageInfo must say: those of the application's memory, not of our copy. */
    size_t stated_row_pitch, stated_slice_pitch;
    struct cpu_image descriptor;
};

/* What is known of an allocation of Intel's unified shared memory, which is SVM otherwise. */
struct usm {
    cl_unified_shared_memory_type_intel type; /* zero for any other object */
    cl_mem_alloc_flags_intel flags;
    cl_device_id device;
};

/* The OpenGL object that a memory object stands for. */
struct gl_object {
    cl_gl_object_type kind; /* zero if there is none */
    cl_GLenum target, format;
    cl_GLuint name;
    cl_GLint level;
    bool is_in_driver; /* that of the context's gl_link shares it; otherwise it is copied */
    bool is_acquired;  /* by that driver. Only work for gl_share_run() uses this */
};

struct _cl_mem { // NOLINT(bugprone-reserved-identifier)
    struct object object;
    struct live_entry live;
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t size;
    char *data;
    struct storage storage; /* empty if the bytes are the application's or another object's */
    bool is_svm;            /* it stands for clSVMAlloc's memory, and has no handle outside */
    bool has_properties;    /* it was given an empty list of them */

    cl_mem associated;               /* the object that the application made it from */
    cl_mem parent;                   /* the owner of the bytes, if that is another object */
    size_t origin;                   /* in the parent */
    struct replicas *replicas;       /* NULL unless the context has GPUs */
    const struct gpu_link *svm_link; /* the GPU whose driver allocated the bytes, or NULL */

    /* Under the context's lock. */
    struct mapping *mappings; /* its own, and those of the objects whose parent it is */
    struct destructor *destructors;

    struct turn destruction;
    struct usm usm;
    struct gl_object gl;
    struct image image;
};

static inline bool memory_is_buffer(cl_mem handle)
{
    return object_is(handle, OBJECT_BUFFER) && handle->type == CL_MEM_OBJECT_BUFFER;
}

static inline bool memory_is_image(cl_mem handle)
{
    return object_is(handle, OBJECT_BUFFER) && handle->type != CL_MEM_OBJECT_BUFFER &&
           handle->type != CL_MEM_OBJECT_PIPE;
}

static inline bool memory_is_pipe(cl_mem handle)
{
    return object_is(handle, OBJECT_BUFFER) && handle->type == CL_MEM_OBJECT_PIPE;
}

static inline cl_mem memory_root(cl_mem memory)
{
    return memory->parent ? memory->parent : memory;
}

static inline bool memory_contains(cl_mem memory, size_t offset, size_t size)
{
    return offset <= memory->size && size <= memory->size - offset;
}

#endif
