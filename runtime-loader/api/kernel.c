#include "runtime-loader/api/kernel.h"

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
        if (!build->module)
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

struct kernel_code kernel_code_for(cl_kernel kernel, cl_device_id device)
{
    cl_program program = kernel->program;
    /* A build for a device serves its sub-devices. */
    for (int index; (index = device_index(program->devices, program->device_count, device)) >= 0;) {
        if (kernel->codes[index].module)
            return kernel->codes[index];
        device = program->devices[index]->parent;
    }
    return (struct kernel_code){0};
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

/* While a program counts a kernel, it keeps the builds that it replaces. */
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
    free(kernel->reached);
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
    program->kernel_references++;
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
    if (!object_retain(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    kernel->program->kernel_references++;
    return CL_SUCCESS;
}

cl_int clReleaseKernel(cl_kernel kernel)
{
    if (!object_is(kernel, OBJECT_KERNEL) || !object_is_referenced(kernel))
        return CL_INVALID_KERNEL;
    kernel->program->kernel_references--;
    return object_release(kernel, OBJECT_KERNEL) ? CL_SUCCESS : CL_INVALID_KERNEL;
}

static bool copy_argument(struct argument *to, const struct argument *from,
                          const struct container_arg *declared)
{
    void *room = to->value;
    if (from->kind == CONTAINER_ARG_VALUE) {
        room = declared->size ? room : malloc(from->size);
        if (!room)
            return false;
        memcpy(room, from->value, from->size);
    }
    *to = *from;
    to->value = room;
    return true;
}

/* Without a GPU, a kernel can always reach every allocation. */
cl_int kernel_set_reached(cl_kernel kernel, void *const *pointers, size_t count)
{
    count = kernel->program->context->links ? count : 0;
    void **copy = count ? calloc(count, sizeof *copy) : NULL;
    if (count && !copy)
        return CL_OUT_OF_HOST_MEMORY;
    free(kernel->reached);
    kernel->reached = count ? memcpy(copy, pointers, count * sizeof *copy) : NULL;
    kernel->reached_count = count;
    return CL_SUCCESS;
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode)
{
    if (!object_is(source_kernel, OBJECT_KERNEL))
        return api_result(NULL, CL_INVALID_KERNEL, errcode);
    cl_kernel kernel = clCreateKernel(source_kernel->program, source_kernel->info->name, errcode);
    if (!kernel)
        return NULL;
    bool is_copied = kernel_set_reached(kernel, source_kernel->reached,
                                        source_kernel->reached_count) == CL_SUCCESS;
    for (uint32_t i = 0; is_copied && i < kernel->info->arg_count; i++)
        is_copied = copy_argument(&kernel->arguments[i], &source_kernel->arguments[i],
                                  &kernel->info->args[i]);
    if (!is_copied) {
        clReleaseKernel(kernel);
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    }
    return kernel;
}
