/* Setting a kernel's arguments. */
#include "runtime-loader/api/kernel.h"
#include "runtime-loader/api/memory.h"
#include "runtime-loader/api/sampler.h"
#include "runtime-loader/core/platform.h"
#include "runtime-loader/core/queue.h"
#include "runtime-loader/core/svm.h"

#include <stdlib.h>
#include <string.h>

static void *handle_in(const void *value)
{
    void *handle = NULL;
    if (value)
        memcpy(&handle, value, sizeof handle);
    return handle;
}

/* The name of a typedef tells nothing, so any image suits it. */
static bool has_type(const struct image *image, const char *name)
{
    bool is_depth = image->descriptor.format.channel_order == CL_DEPTH;
    return strcmp(name, image->type->in_kernel) == 0 ||
           (is_depth && strcmp(name, image->type->depth_variant) == 0) ||
           !image_type_is_built_in(name);
}

static cl_int check_image(cl_mem memory, const struct container_arg *declared)
{
    if (!memory_is_image(memory) || !has_type(&memory->image, declared->type_name))
        return CL_INVALID_MEM_OBJECT;
    cl_mem_flags forbidding = (declared->access & CONTAINER_ACCESS_READ ? CL_MEM_WRITE_ONLY : 0) |
                              (declared->access & CONTAINER_ACCESS_WRITE ? CL_MEM_READ_ONLY : 0);
    return memory->flags & forbidding ? CL_INVALID_ARG_VALUE : CL_SUCCESS;
}

static cl_int check_memory(cl_kernel kernel, const struct container_arg *declared, cl_mem memory)
{
    if (memory->context != kernel->program->context)
        return CL_INVALID_CONTEXT;
    if (declared->kind == CONTAINER_ARG_IMAGE)
        return check_image(memory, declared);
    if (declared->kind == CONTAINER_ARG_PIPE)
        return memory_is_pipe(memory) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
    return memory_is_buffer(memory) || declared->kind == ARG_UNKNOWN ? CL_SUCCESS
                                                                     : CL_INVALID_MEM_OBJECT;
}

static cl_int set_memory(cl_kernel kernel, cl_uint index, cl_mem memory)
{
    const struct container_arg *declared = &kernel->info->args[index];
    if (memory || declared->kind == CONTAINER_ARG_IMAGE || declared->kind == CONTAINER_ARG_PIPE) {
        if (!memory || !live_hold(memory, OBJECT_BUFFER))
            return CL_INVALID_MEM_OBJECT;
        cl_int status = check_memory(kernel, declared, memory);
        object_drop(memory);
        if (status != CL_SUCCESS)
            return status;
    }
    kernel->arguments[index].buffer = memory;
    kernel->arguments[index].word = 0;
    return CL_SUCCESS;
}

static cl_int set_sampler(cl_kernel kernel, struct argument *argument, cl_sampler sampler)
{
    if (!live_hold(sampler, OBJECT_SAMPLER))
        return CL_INVALID_SAMPLER;
    bool is_foreign = sampler->context != kernel->program->context;
    if (!is_foreign) {
        argument->buffer = NULL;
        argument->word = sampler->word;
    }
    object_drop(sampler);
    return is_foreign ? CL_INVALID_CONTEXT : CL_SUCCESS;
}

static cl_int set_queue(cl_kernel kernel, struct argument *argument, cl_command_queue queue)
{
    if (!live_hold(queue, OBJECT_QUEUE))
        return CL_INVALID_DEVICE_QUEUE;
    bool is_foreign = queue->context != kernel->program->context;
    if (!is_foreign)
        argument->queue = queue;
    object_drop(queue);
    return is_foreign ? CL_INVALID_CONTEXT : CL_SUCCESS;
}

static cl_int set_handle(cl_kernel kernel, cl_uint index, uint32_t kind, size_t size,
                         const void *value)
{
    if (size != sizeof(void *))
        return CL_INVALID_ARG_SIZE;
    if (kind == CONTAINER_ARG_SAMPLER)
        return set_sampler(kernel, &kernel->arguments[index], handle_in(value));
    if (kind == CONTAINER_ARG_QUEUE)
        return set_queue(kernel, &kernel->arguments[index], handle_in(value));
    return set_memory(kernel, index, handle_in(value));
}

/* For a value or local memory. */
static cl_int set_described(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    const struct container_arg *declared = &kernel->info->args[index];
    if (declared->kind == CONTAINER_ARG_LOCAL) {
        if (value)
            return CL_INVALID_ARG_VALUE;
        return size ? CL_SUCCESS : CL_INVALID_ARG_SIZE;
    }
    if (size != declared->size)
        return CL_INVALID_ARG_SIZE;
    if (!value)
        return CL_INVALID_ARG_VALUE;
    memcpy(kernel->arguments[index].value, value, size);
    return CL_SUCCESS;
}

static bool is_live(void *handle, enum object_kind kind)
{
    if (!live_hold(handle, kind))
        return false;
    object_drop(handle);
    return true;
}

/* With no declaration to go by, the value tells what it is. Local memory stands for any NULL. */
static uint32_t guess_kind(size_t size, const void *value)
{
    if (!value)
        return CONTAINER_ARG_LOCAL;
    void *handle = size == sizeof handle ? handle_in(value) : NULL;
    if (is_live(handle, OBJECT_BUFFER))
        return memory_is_image(handle) ? CONTAINER_ARG_IMAGE : CONTAINER_ARG_GLOBAL;
    return is_live(handle, OBJECT_SAMPLER) ? CONTAINER_ARG_SAMPLER : CONTAINER_ARG_VALUE;
}

static cl_int ask_drivers(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    cl_int status = size ? CL_SUCCESS : CL_INVALID_ARG_SIZE;
    for (cl_uint i = 0; i < kernel->program->device_count && status == CL_SUCCESS; i++) {
        const struct device_ops *ops = kernel->program->devices[i]->ops;
        if (kernel->codes[i].module)
            status = ops->check_argument ? ops->check_argument(kernel->codes[i], index, size, value)
                                         : CL_INVALID_ARG_SIZE;
    }
    return status;
}

/* For an argument that only a GPU's driver knows all about. */
static cl_int set_undescribed(cl_kernel kernel, cl_uint index, uint32_t kind, size_t size,
                              const void *value)
{
    struct argument *argument = &kernel->arguments[index];
    if (kind == CONTAINER_ARG_VALUE && !value)
        return CL_INVALID_ARG_VALUE;
    cl_int status = ask_drivers(kernel, index, size, value);
    if (status != CL_SUCCESS)
        return status;
    if (value) {
        void *room = realloc(argument->value, size);
        if (!room)
            return CL_OUT_OF_HOST_MEMORY;
        argument->value = memcpy(room, value, size);
    }
    argument->buffer = NULL;
    argument->word = 0;
    return CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (index >= kernel->info->arg_count)
        return CL_INVALID_ARG_INDEX;
    const struct container_arg *declared = &kernel->info->args[index];
    uint32_t kind = declared->kind == ARG_UNKNOWN ? guess_kind(size, value) : declared->kind;
    /* A driver that gives no type names cannot tell a sampler from a value. */
    if (kind == CONTAINER_ARG_VALUE && !declared->size &&
        guess_kind(size, value) == CONTAINER_ARG_SAMPLER)
        kind = CONTAINER_ARG_SAMPLER;
    /* OpenCL 3.1 lets local memory be empty, which a GPU's driver may not. */
    if (kind == CONTAINER_ARG_LOCAL && size == 0 && platform_is_3_1())
        size = 1;
    cl_int status;
    if (kind != CONTAINER_ARG_VALUE && kind != CONTAINER_ARG_LOCAL)
        status = set_handle(kernel, index, kind, size, value);
    else if (declared->size)
        status = set_described(kernel, index, size, value);
    else
        status = set_undescribed(kernel, index, kind, size, value);
    if (status == CL_SUCCESS) {
        kernel->arguments[index].size = size;
        kernel->arguments[index].kind = kind;
    }
    return status;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *value)
{
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (!memory_largest_svm(kernel->program->context))
        return CL_INVALID_OPERATION;
    if (index >= kernel->info->arg_count)
        return CL_INVALID_ARG_INDEX;
    uint32_t kind = kernel->info->args[index].kind;
    if (kind != CONTAINER_ARG_GLOBAL && kind != CONTAINER_ARG_CONSTANT)
        return CL_INVALID_ARG_VALUE;

    size_t offset;
    struct argument *argument = &kernel->arguments[index];
    argument->kind = kind;
    argument->buffer = svm_hold(kernel->program->context, value, &offset);
    argument->word = argument->buffer ? offset : (uintptr_t)value;
    argument->may_be_bare = false;
    if (argument->buffer)
        object_drop(argument->buffer);
    return CL_SUCCESS;
}

cl_int clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint index, const void *value)
{
    cl_int status = clSetKernelArgSVMPointer(kernel, index, value);
    if (status == CL_SUCCESS)
        kernel->arguments[index].may_be_bare = true;
    return status;
}

/* The CPU reaches every allocation, so this matters only to one that is being freed. */
static cl_int note_indirect_access(cl_context context, bool has_valid_size)
{
    if (!memory_cpu_of(context))
        return CL_INVALID_OPERATION;
    if (!has_valid_size)
        return CL_INVALID_VALUE;
    atomic_store_explicit(&context->follows_pointers, true, memory_order_relaxed);
    return CL_SUCCESS;
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                           const void *value)
{
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (!memory_largest_svm(kernel->program->context))
        return CL_INVALID_OPERATION;
    if (size > 0 && !value)
        return CL_INVALID_VALUE;
    if (name == CL_KERNEL_EXEC_INFO_SVM_PTRS && size % sizeof(void *) == 0)
        return kernel_set_reached(kernel, value, size / sizeof(void *));
    if (name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && size == sizeof(cl_bool))
        return *(const cl_bool *)value ? CL_INVALID_OPERATION : CL_SUCCESS;
    if (name == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL)
        return note_indirect_access(kernel->program->context, size % sizeof(void *) == 0);
    if (name == CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL ||
        name == CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL ||
        name == CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL)
        return note_indirect_access(kernel->program->context, size == sizeof(cl_bool));
    return CL_INVALID_VALUE;
}
