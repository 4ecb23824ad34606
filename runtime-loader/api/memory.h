/* Creating and checking memory objects of every kind. */
#ifndef IOC_RUNTIME_API_MEMORY_H
#define IOC_RUNTIME_API_MEMORY_H

#include "runtime-loader/core/memory.h"

enum {
    KERNEL_ACCESS_FLAGS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS_FLAGS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    HOST_POINTER_FLAGS = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR
};

bool memory_flags_are_valid(cl_mem_flags flags);

/* Checks the arguments that every call to create a buffer or an image has. */
cl_int memory_check_creation(cl_context context, const cl_mem_properties *properties,
                             cl_mem_flags flags);
cl_int memory_check_host_pointer(cl_mem_flags flags, const void *host);

/* Completes the flags of an object that is made from `source`. It may give up the source's
 * rights, but not add to them: then this returns false. */
bool memory_inherit_flags(cl_mem source, cl_mem_flags *flags);

/* Returns an object that has no bytes yet, or NULL if memory ran out. */
cl_mem memory_create(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size);

/* Each gives the object its bytes. */
cl_int memory_allocate(cl_mem memory);
void memory_share(cl_mem memory, cl_mem owner, size_t offset);
void memory_derive(cl_mem memory, cl_mem source, size_t offset);

/* Ends a function that creates an object, which it releases if `status` is an error. */
cl_mem memory_result(cl_mem memory, cl_int status, cl_int *errcode);

/* NULL if there is none. */
cl_device_id memory_cpu_of(cl_context context);

/* The size of the largest allocation of shared virtual memory, or 0 if no device has any. */
cl_ulong memory_largest_svm(cl_context context);

/* These ask whether any of the context's devices has images, and can hold this one. */
bool memory_has_images(cl_context context);
cl_int memory_check_image(cl_context context, const struct image *image, cl_mem_flags flags);

/* Fails if the queue is a GPU's, and then tells the application that it does not support `what`. */
cl_int memory_require_cpu(cl_command_queue queue, const char *what);

/* Checks that the queue's device can use the object. */
cl_int memory_check_device(cl_mem memory, cl_command_queue queue);

#endif
