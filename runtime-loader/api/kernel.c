#include "runtime-loader/api/kernel.h"

#include "runtime-loader/api/buffer.h"

#include <stdlib.h>
#include <string.h>

static const struct container_kernel *find_kernel(const struct container_slice *slice,
                                                  const char *name)
{
    for (uint32_t i = 0; i < slice->kernel_count; i++) {
        if (strcmp(slice->kernels[i].name, name) == 0)
            return &slice->kernels[i];
    }
    return NULL;
}

static bool may_be_equal(uint32_t a, uint32_t b)
{
    return a == b || a == 0 || b == 0;
}

static bool have_same_arguments(const struct container_kernel *a, const struct container_kernel *b)
{
    if (a->arg_count != b->arg_count)
        return false;
    for (uint32_t i = 0; i < a->arg_count; i++) {
        if (!may_be_equal(a->args[i].kind, b->args[i].kind) ||
            !may_be_equal(a->args[i].size, b->args[i].size))
            return false;
    }
    return true;
}

static unsigned count_unknowns(const struct container_kernel *info)
{
    unsigned count = 0;
    for (uint32_t i = 0; i < info->arg_count; i++)
        count += (info->args[i].kind == ARG_UNKNOWN) + (info->args[i].size == 0);
    return count;
}

/* Needs the program's lock. */
static cl_int find_codes(cl_program program, const char *name, cl_kernel kernel)
{
    const struct container_slice *slice = program_executable(program);
    if (!slice)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    kernel->info = find_kernel(slice, name);
    if (!kernel->info)
        return CL_INVALID_KERNEL_NAME;

    for (cl_uint i = 0; i < program->device_count; i++) {
        const struct build *build = &program->builds[i];
        if (build->status != CL_BUILD_SUCCESS || !build->module)
            continue;
        const struct container_kernel *info = find_kernel(build->module->slice, name);
        if (!info || !have_same_arguments(info, kernel->info))
            return CL_INVALID_KERNEL_DEFINITION;
        kernel->codes[i] = (struct kernel_code){build->module, info};
        if (count_unknowns(info) < count_unknowns(kernel->info))
            kernel->info = info;
    }
    return CL_SUCCESS;
}

/* The values follow the array in the same allocation. One of unknown size gets its own later. */
static struct argument *create_arguments(const struct container_kernel *info)
{
    size_t size = info->arg_count * sizeof(struct argument);
    for (uint32_t i = 0; i < info->arg_count; i++)
        size += info->args[i].size;
    struct argument *arguments = calloc(1, size + 1);
    if (!arguments)
        return NULL;

    char *value = (char *)(arguments + info->arg_count);
    for (uint32_t i = 0; i < info->arg_count; i++) {
        arguments[i].value = info->args[i].size ? value : NULL;
        value += info->args[i].size;
    }
    return arguments;
}

/* While a program counts a kernel, it cannot be rebuilt. */
static void uncount_kernel(cl_program program)
{
    pthread_mutex_lock(&program->lock);
    program->kernel_count--;
    pthread_mutex_unlock(&program->lock);
}

static void destroy_kernel(void *self)
{
    cl_kernel kernel = self;
    for (uint32_t i = 0; kernel->arguments && i < kernel->info->arg_count; i++) {
        if (kernel->info->args[i].size == 0)
            free(kernel->arguments[i].value);
    }
    uncount_kernel(kernel->program);
    object_drop(kernel->program);
    free(kernel->arguments);
    free(kernel);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *errcode)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return api_result(NULL, CL_INVALID_PROGRAM, errcode);
    if (!name)
        return api_result(NULL, CL_INVALID_VALUE, errcode);
    cl_kernel kernel = calloc(1, sizeof *kernel + program->device_count * sizeof kernel->codes[0]);
    if (!kernel)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    object_init(&kernel->object, OBJECT_KERNEL, destroy_kernel);
    object_hold(program);
    kernel->program = program;

    pthread_mutex_lock(&program->lock);
    program->kernel_count++;
    cl_int status = find_codes(program, name, kernel);
    pthread_mutex_unlock(&program->lock);

    if (status == CL_SUCCESS) {
        kernel->arguments = create_arguments(kernel->info);
        if (kernel->arguments)
            return api_result(kernel, CL_SUCCESS, errcode);
        status = CL_OUT_OF_HOST_MEMORY;
    }
    clReleaseKernel(kernel);
    return api_result(NULL, status, errcode);
}

static cl_int create_all(cl_program program, const struct container_slice *slice,
                         cl_kernel *kernels)
{
    for (uint32_t i = 0; i < slice->kernel_count; i++) {
        cl_int status;
        kernels[i] = clCreateKernel(program, slice->kernels[i].name, &status);
        if (status != CL_SUCCESS) {
            while (i > 0)
                clReleaseKernel(kernels[--i]);
            return status;
        }
    }
    return CL_SUCCESS;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    pthread_mutex_lock(&program->lock);
    program->kernel_count++; /* keeps `slice` in place */
    const struct container_slice *slice = program_executable(program);
    pthread_mutex_unlock(&program->lock);

    cl_int status = slice ? CL_SUCCESS : CL_INVALID_PROGRAM_EXECUTABLE;
    if (slice && kernels)
        status = num_kernels < slice->kernel_count ? CL_INVALID_VALUE
                                                   : create_all(program, slice, kernels);
    if (status == CL_SUCCESS && num_kernels_ret)
        *num_kernels_ret = slice->kernel_count;
    uncount_kernel(program);
    return status;
}

cl_int clRetainKernel(cl_kernel kernel)
{
    return object_retain(kernel, OBJECT_KERNEL) ? CL_SUCCESS : CL_INVALID_KERNEL;
}

cl_int clReleaseKernel(cl_kernel kernel)
{
    return object_release(kernel, OBJECT_KERNEL) ? CL_SUCCESS : CL_INVALID_KERNEL;
}

static cl_int set_buffer(cl_kernel kernel, struct argument *argument, const void *value)
{
    cl_mem buffer = NULL;
    if (value)
        memcpy(&buffer, value, sizeof(cl_mem));
    if (buffer) {
        if (!buffer_hold_if_live(buffer))
            return CL_INVALID_MEM_OBJECT;
        bool is_foreign = buffer->context != kernel->program->context;
        object_drop(buffer);
        if (is_foreign)
            return CL_INVALID_MEM_OBJECT;
    }
    argument->buffer = buffer;
    return CL_SUCCESS;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    const struct container_arg *declared = &kernel->info->args[index];
    if (declared->kind == CONTAINER_ARG_LOCAL) {
        if (value)
            return CL_INVALID_ARG_VALUE;
        return size ? CL_SUCCESS : CL_INVALID_ARG_SIZE;
    }
    if (size != declared->size)
        return CL_INVALID_ARG_SIZE;
    if (declared->kind == CONTAINER_ARG_GLOBAL || declared->kind == CONTAINER_ARG_CONSTANT)
        return set_buffer(kernel, &kernel->arguments[index], value);
    if (!value)
        return CL_INVALID_ARG_VALUE;
    if (declared->kind == CONTAINER_ARG_VALUE) {
        memcpy(kernel->arguments[index].value, value, size);
        return CL_SUCCESS;
    }
    /* No image or sampler can be created. */
    return declared->kind == CONTAINER_ARG_SAMPLER ? CL_INVALID_SAMPLER : CL_INVALID_MEM_OBJECT;
}

/* With no declaration to go by, the value tells what it is. Local memory stands for any NULL. */
static uint32_t guess_kind(size_t size, const void *value)
{
    if (!value)
        return CONTAINER_ARG_LOCAL;
    cl_mem buffer = NULL;
    if (size == sizeof(cl_mem))
        memcpy(&buffer, value, size);
    if (!buffer || !buffer_hold_if_live(buffer))
        return CONTAINER_ARG_VALUE;
    object_drop(buffer);
    return CONTAINER_ARG_GLOBAL;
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
    if (kind == CONTAINER_ARG_GLOBAL)
        return set_buffer(kernel, argument, value);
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
    cl_int status = declared->size ? set_argument(kernel, index, size, value)
                                   : set_undescribed(kernel, index, kind, size, value);
    if (status == CL_SUCCESS) {
        kernel->arguments[index].size = size;
        kernel->arguments[index].kind = kind;
    }
    return status;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t size, void *value,
                       size_t *size_ret)
{
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME:
        return answer_string(query, kernel->info->name);
    case CL_KERNEL_NUM_ARGS:
        return answer_uint(query, kernel->info->arg_count);
    case CL_KERNEL_REFERENCE_COUNT:
        return answer_uint(query, object_reference_count(kernel));
    case CL_KERNEL_CONTEXT:
        return answer_pointer(query, kernel->program->context);
    case CL_KERNEL_PROGRAM:
        return answer_pointer(query, kernel->program);
    case CL_KERNEL_ATTRIBUTES:
        return answer_string(query, kernel->info->attributes);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_kernel_arg_address_qualifier address_of(const struct container_arg *arg)
{
    switch (arg->kind) {
    case CONTAINER_ARG_GLOBAL:
    case CONTAINER_ARG_IMAGE:
        return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case CONTAINER_ARG_CONSTANT:
        return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case CONTAINER_ARG_LOCAL:
        return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default:
        return CL_KERNEL_ARG_ADDRESS_PRIVATE;
    }
}

static cl_kernel_arg_access_qualifier access_of(const struct container_arg *arg)
{
    switch (arg->access) {
    case CONTAINER_ACCESS_READ:
        return CL_KERNEL_ARG_ACCESS_READ_ONLY;
    case CONTAINER_ACCESS_WRITE:
        return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    case CONTAINER_ACCESS_READ_WRITE:
        return CL_KERNEL_ARG_ACCESS_READ_WRITE;
    default:
        return CL_KERNEL_ARG_ACCESS_NONE;
    }
}

static cl_kernel_arg_type_qualifier qualifiers_of(const struct container_arg *arg)
{
    return (arg->qualifiers & CONTAINER_QUALIFIER_CONST ? CL_KERNEL_ARG_TYPE_CONST : 0) |
           (arg->qualifiers & CONTAINER_QUALIFIER_RESTRICT ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
           (arg->qualifiers & CONTAINER_QUALIFIER_VOLATILE ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
}

/* The specification offers it only after a build with this option. A binary has no other way to
 * say what its kernels take, so there it is always offered. */
static bool offers_argument_info(cl_kernel kernel)
{
    cl_program program = kernel->program;
    for (cl_uint i = 0; i < program->device_count; i++) {
        if (kernel->codes[i].module && strstr(program->builds[i].options, "-cl-kernel-arg-info"))
            return true;
    }
    return program->origin != FROM_SOURCE;
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint indx, cl_kernel_arg_info name, size_t size,
                          void *value, size_t *size_ret)
{
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (indx >= kernel->info->arg_count)
        return CL_INVALID_ARG_INDEX;
    if (!offers_argument_info(kernel) || kernel->info->args[indx].kind == ARG_UNKNOWN)
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    const struct container_arg *arg = &kernel->info->args[indx];
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return answer_uint(query, address_of(arg));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return answer_uint(query, access_of(arg));
    case CL_KERNEL_ARG_TYPE_NAME:
        return answer_string(query, arg->type_name);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return answer_ulong(query, qualifiers_of(arg));
    case CL_KERNEL_ARG_NAME:
        return answer_string(query, arg->name);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_ulong kernel_local_size(cl_kernel kernel, const struct container_kernel *info)
{
    cl_ulong total = info->local_size;
    for (uint32_t i = 0; i < info->arg_count; i++) {
        if (info->args[i].kind == CONTAINER_ARG_LOCAL &&
            __builtin_add_overflow(total, kernel->arguments[i].size, &total))
            return CL_ULONG_MAX;
    }
    return total;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t size, void *value,
                                size_t *size_ret)
{
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    cl_program program = kernel->program;
    if (!device && program->device_count == 1)
        device = program->devices[0];
    int index = device_index(program->devices, program->device_count, device);
    if (index < 0 || !kernel->codes[index].info)
        return CL_INVALID_DEVICE;

    const struct container_kernel *info = kernel->codes[index].info;
    const uint32_t *required = info->required_group_size;
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return answer_size(query, info->max_group_size);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return answer_bytes(query, (size_t[]){required[0], required[1], required[2]},
                            3 * sizeof(size_t));
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return answer_ulong(query, kernel_local_size(kernel, info));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return answer_size(query, info->simd_width);
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return answer_ulong(query, info->private_size);
    default:
        return CL_INVALID_VALUE;
    }
}
