/* Creating buffers and sub-buffers. */
#include "runtime-loader/api/memory.h"
#include "runtime-loader/core/svm.h"
#include "runtime-loader/cpu/transfer.h"

static cl_int check_size(cl_context context, size_t size)
{
    for (cl_uint i = 0; i < context->device_count; i++) {
        if (size > 0 && size <= context->devices[i]->max_buffer_size)
            return CL_SUCCESS;
    }
    return CL_INVALID_BUFFER_SIZE;
}

/* `svm` is the allocation that `host` points into at `offset`, or NULL. */
static cl_int give_bytes(cl_mem buffer, void *host, cl_mem svm, size_t offset)
{
    if (svm && !memory_contains(svm, offset, buffer->size))
        return CL_INVALID_BUFFER_SIZE;
    if (buffer->flags & CL_MEM_USE_HOST_PTR) {
        if (svm)
            memory_share(buffer, svm, offset);
        else
            buffer->data = host;
        return CL_SUCCESS;
    }
    cl_int status = memory_allocate(buffer);
    if (status == CL_SUCCESS && host)
        cpu_copy_now(&(struct copy){{.buffer = buffer}, {.host = host}, {buffer->size, 1, 1}});
    return status;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_ptr,
                                    cl_int *errcode)
{
    cl_int status = memory_check_creation(context, properties, flags);
    if (status == CL_SUCCESS)
        status = check_size(context, size);
    if (status == CL_SUCCESS)
        status = memory_check_host_pointer(flags, host_ptr);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);
    cl_mem buffer = memory_create(context, CL_MEM_OBJECT_BUFFER, flags, size);
    if (!buffer)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    buffer->has_properties = properties;

    size_t offset = 0;
    cl_mem svm = host_ptr ? svm_hold(context, host_ptr, &offset) : NULL;
    status = give_bytes(buffer, host_ptr, svm, offset);
    if (svm)
        object_drop(svm);
    return memory_result(buffer, status, errcode);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode)
{
    return clCreateBufferWithProperties(context, NULL, flags, size, host_ptr, errcode);
}

static cl_int check_region(cl_mem parent, const cl_buffer_region *region)
{
    if (!memory_contains(parent, region->origin, region->size))
        return CL_INVALID_VALUE;
    if (region->size == 0)
        return CL_INVALID_BUFFER_SIZE;
    for (cl_uint i = 0; i < parent->context->device_count; i++) {
        if (region->origin % parent->context->devices[i]->buffer_alignment == 0)
            return CL_SUCCESS;
    }
    return CL_MISALIGNED_SUB_BUFFER_OFFSET;
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *info, cl_int *errcode)
{
    if (!memory_is_buffer(buffer) || buffer->associated)
        return api_result(NULL, CL_INVALID_MEM_OBJECT, errcode);
    if (!memory_inherit_flags(buffer, &flags) || type != CL_BUFFER_CREATE_TYPE_REGION || !info)
        return api_result(NULL, CL_INVALID_VALUE, errcode);
    const cl_buffer_region *region = info;
    cl_int status = check_region(buffer, region);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);

    cl_mem part = memory_create(buffer->context, CL_MEM_OBJECT_BUFFER, flags, region->size);
    if (!part)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    memory_derive(part, buffer, region->origin);
    return api_result(part, CL_SUCCESS, errcode);
}
