/* The queries about a kernel. */
#include "runtime-loader/api/kernel.h"
#include "runtime-loader/base/argument_info.h"
#include "runtime-loader/cpu/module.h"
#include "support/option_word.h"

#include <string.h>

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

/* The specification offers it only after a build with this option. A binary has no other way to
 * say what its kernels take, so there it is always offered. */
static bool offers_argument_info(cl_kernel kernel)
{
    cl_program program = kernel->program;
    if (program->origin != FROM_SOURCE)
        return true;
    for (cl_uint i = 0; i < program->device_count; i++) {
        if (kernel->codes[i].module &&
            option_word_is_in(program->builds[i].options, "-cl-kernel-arg-info"))
            return true;
    }
    return false;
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
    return answer_about_argument(&kernel->info->args[indx], name, query_of(size, value, size_ret));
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

/* The device may be left out if the program has only one. */
static const struct container_kernel *find_info(cl_kernel kernel, cl_device_id *device)
{
    cl_program program = kernel->program;
    if (!*device && program->device_count == 1)
        *device = program->devices[0];
    return kernel_code_for(kernel, *device).info;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t size, void *value,
                                size_t *size_ret)
{
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    const struct container_kernel *info = find_info(kernel, &device);
    if (!info)
        return CL_INVALID_DEVICE;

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
    case CL_KERNEL_SPILL_MEM_SIZE_INTEL: /* spills go on the thread's stack, and take no memory of
                                            their own */
        return device->type & CL_DEVICE_TYPE_CPU ? answer_ulong(query, 0) : CL_INVALID_VALUE;
    default:
        return CL_INVALID_VALUE;
    }
}

/* The number of dimensions in an array of `size` bytes, or zero if it is not such an array. */
static size_t dimensions_in(size_t size)
{
    return size % sizeof(size_t) == 0 && size <= 3 * sizeof(size_t) ? size / sizeof(size_t) : 0;
}

static size_t required_sub_group_size(cl_device_id device, struct kernel_code code)
{
    if (device->ops->sub_group_size)
        return device->ops->sub_group_size(code);
    return (uint8_t)(cpu_module_kernel(code)->flags >> CPU_KERNEL_SUB_GROUP_SHIFT);
}

static struct sub_groups divide_group(cl_device_id device, struct kernel_code code,
                                      const size_t *local, size_t dimensions)
{
    size_t size[3] = {1, 1, 1};
    for (size_t i = 0; i < dimensions; i++)
        size[i] = local[i];
    if (!device->ops->sub_group_size)
        return cpu_divide_group(code, size);
    size_t each = device->ops->sub_group_size(code);
    return (struct sub_groups){each, (size[0] * size[1] * size[2] + each - 1) / each};
}

/* Answers with zeros if no work-group has that many. */
static cl_int answer_local_size(struct query query, cl_device_id device, struct kernel_code code,
                                size_t count)
{
    size_t dimensions = query.size ? dimensions_in(query.size) : 1,
           most = code.info->max_group_size;
    if (dimensions == 0)
        return CL_INVALID_VALUE;
    const uint32_t *required = code.info->required_group_size;
    size_t each = required_sub_group_size(device, code);
    const size_t choices[][3] = {{required[0], required[1], required[2]},
                                 {count * (each ? each : CPU_MAX_SUB_GROUP_SIZE), 1, 1},
                                 {1, count, 1}};
    for (size_t i = 0; count <= most && i < (required[0] ? 1 : 3); i++) {
        const size_t *local = choices[i];
        if (local[0] && local[0] <= most && (dimensions > 1 || local[1] == 1) &&
            (dimensions > 2 || local[2] == 1) &&
            divide_group(device, code, local, 3).count == count)
            return answer_bytes(query, local, dimensions * sizeof(size_t));
    }
    return answer_bytes(query, (size_t[3]){0}, dimensions * sizeof(size_t));
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                               size_t input_value_size, const void *input_value, size_t size,
                               void *value, size_t *size_ret)
{
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    const struct container_kernel *info = find_info(kernel, &device);
    if (!info)
        return CL_INVALID_DEVICE;

    const size_t *input = input_value;
    size_t dimensions = input ? dimensions_in(input_value_size) : 0;
    struct kernel_code code = kernel_code_for(kernel, device);
    if (device->ops->sub_group_size && !device->ops->sub_group_size(code))
        return CL_INVALID_OPERATION;
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
        return dimensions ? answer_size(query, divide_group(device, code, input, dimensions).size)
                          : CL_INVALID_VALUE;
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return dimensions ? answer_size(query, divide_group(device, code, input, dimensions).count)
                          : CL_INVALID_VALUE;
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        return dimensions == 1 ? answer_local_size(query, device, code, *input) : CL_INVALID_VALUE;
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        return answer_size(
            query, divide_group(device, code, (size_t[]){1, info->max_group_size}, 2).count);
    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
        return answer_size(
            query, strstr(info->attributes ? info->attributes : "", "reqd_sub_group_size") ||
                           !device->ops->sub_group_size
                       ? required_sub_group_size(device, code)
                       : 0);
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
        return answer_size(query, 0);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clGetKernelSubGroupInfoKHR(cl_kernel in_kernel, cl_device_id in_device,
                                  cl_kernel_sub_group_info name, size_t input_value_size,
                                  const void *input_value, size_t size, void *value,
                                  size_t *size_ret)
{
    return clGetKernelSubGroupInfo(in_kernel, in_device, name, input_value_size, input_value, size,
                                   value, size_ret);
}
