#include "runtime-loader/gpu/describe.h"

#include "runtime-loader/gpu/query.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct note {
    struct note *next;
    max_align_t data[];
};

void *notes_allocate(struct notes *notes, size_t size)
{
    struct note *note = calloc(1, sizeof *note + size);
    if (!note) {
        notes->failed = true;
        return NULL;
    }
    note->next = notes->first;
    notes->first = note;
    return note->data;
}

void notes_free(struct notes *notes)
{
    for (struct note *next, *note = notes->first; note; note = next) {
        next = note->next;
        free(note);
    }
}

struct container_kernel *describe_names(cl_program program, struct notes *notes, uint32_t *count)
{
    const cl_icd_dispatch *driver = driver_of(program);
    size_t most = 0, size = 0;
    *count = 0;
    if (driver->clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof most, &most, NULL) !=
        CL_SUCCESS)
        return NULL;
    struct container_kernel *kernels = notes_allocate(notes, most * sizeof *kernels);
    /* NVIDIA's driver crashes if it is asked for the names of no kernels. */
    if (!kernels || most == 0)
        return kernels;

    driver->clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    char *names = notes_allocate(notes, size + 1), *rest = NULL;
    if (!names ||
        driver->clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL) != CL_SUCCESS)
        return NULL;
    for (char *name = strtok_r(names, ";", &rest); name && *count < most;
         name = strtok_r(NULL, ";", &rest))
        kernels[(*count)++].name = name;
    return kernels;
}

static const char *read_attributes(cl_kernel kernel, struct notes *notes)
{
    size_t size = 0;
    driver_of(kernel)->clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, 0, NULL, &size);
    char *text = notes_allocate(notes, size + 1);
    if (text && size)
        driver_of(kernel)->clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, size, text, NULL);
    return text;
}

static const char *argument_text(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name,
                                 struct notes *notes)
{
    size_t size = 0;
    driver_of(kernel)->clGetKernelArgInfo(kernel, index, name, 0, NULL, &size);
    char *text = notes_allocate(notes, size + 1);
    if (text && size)
        driver_of(kernel)->clGetKernelArgInfo(kernel, index, name, size, text, NULL);
    return text ? text : "";
}

static cl_ulong argument_number(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name)
{
    cl_ulong value = 0;
    driver_of(kernel)->clGetKernelArgInfo(kernel, index, name, sizeof value, &value, NULL);
    return value;
}

static uint32_t access_of(cl_ulong qualifier)
{
    switch (qualifier) {
    case CL_KERNEL_ARG_ACCESS_READ_ONLY:
        return CONTAINER_ACCESS_READ;
    case CL_KERNEL_ARG_ACCESS_WRITE_ONLY:
        return CONTAINER_ACCESS_WRITE;
    case CL_KERNEL_ARG_ACCESS_READ_WRITE:
        return CONTAINER_ACCESS_READ_WRITE;
    default:
        return CONTAINER_ACCESS_NONE;
    }
}

static uint32_t kind_of(cl_ulong address, const struct container_arg *arg)
{
    switch (address) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL:
        return arg->access == CONTAINER_ACCESS_NONE ? CONTAINER_ARG_GLOBAL : CONTAINER_ARG_IMAGE;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT:
        return CONTAINER_ARG_CONSTANT;
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
        return CONTAINER_ARG_LOCAL;
    case CL_KERNEL_ARG_ADDRESS_PRIVATE:
        return strcmp(arg->type_name, "sampler_t") == 0 ? CONTAINER_ARG_SAMPLER
                                                        : CONTAINER_ARG_VALUE;
    default:
        return ARG_UNKNOWN;
    }
}

static void describe_argument(cl_kernel kernel, cl_uint index, bool has_names, struct notes *notes,
                              struct container_arg *arg)
{
    cl_ulong address = argument_number(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    cl_ulong access = argument_number(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    /* For a zebin, Intel's driver gives buffers an access too, so only a value tells them apart. */
    if (!address || (!has_names && access_of(access) != CONTAINER_ACCESS_NONE))
        return;
    cl_ulong qualifiers = argument_number(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
    arg->name = has_names ? argument_text(kernel, index, CL_KERNEL_ARG_NAME, notes) : "";
    arg->type_name = has_names ? argument_text(kernel, index, CL_KERNEL_ARG_TYPE_NAME, notes) : "";
    arg->access = access_of(access);
    arg->qualifiers =
        (qualifiers & CL_KERNEL_ARG_TYPE_CONST ? CONTAINER_QUALIFIER_CONST : 0) |
        (qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT ? CONTAINER_QUALIFIER_RESTRICT : 0) |
        (qualifiers & CL_KERNEL_ARG_TYPE_VOLATILE ? CONTAINER_QUALIFIER_VOLATILE : 0);
    arg->kind = kind_of(address, arg);
    if (arg->kind != CONTAINER_ARG_VALUE && arg->kind != ARG_UNKNOWN)
        arg->size = sizeof(cl_mem);
}

void describe_interface(const struct gpu *gpu, cl_kernel kernel, bool has_names,
                        struct notes *notes, struct container_kernel *info)
{
    size_t required[3] = {0};
    gpu->driver->clGetKernelWorkGroupInfo(kernel, gpu->handle, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                          sizeof required, required, NULL);
    for (int i = 0; i < 3; i++)
        info->required_group_size[i] = required[i];
    info->attributes = read_attributes(kernel, notes);

    gpu->driver->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof info->arg_count,
                                 &info->arg_count, NULL);
    struct container_arg *args = notes_allocate(notes, info->arg_count * sizeof *args);
    for (uint32_t i = 0; args && i < info->arg_count; i++)
        describe_argument(kernel, i, has_names, notes, &args[i]);
    info->args = args;
}

static cl_ulong limit(const struct gpu *gpu, cl_kernel kernel, cl_kernel_work_group_info name,
                      cl_ulong otherwise)
{
    cl_ulong value = 0;
    gpu->driver->clGetKernelWorkGroupInfo(kernel, gpu->handle, name, sizeof value, &value, NULL);
    return value ? value : otherwise;
}

void describe_limits(const struct gpu *gpu, cl_kernel kernel, struct container_kernel *info)
{
    info->max_group_size = limit(gpu, kernel, CL_KERNEL_WORK_GROUP_SIZE, gpu->base.max_group_size);
    info->simd_width = limit(gpu, kernel, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 1);
    info->local_size = limit(gpu, kernel, CL_KERNEL_LOCAL_MEM_SIZE, info->local_size);
    info->private_size = limit(gpu, kernel, CL_KERNEL_PRIVATE_MEM_SIZE, info->private_size);
}
