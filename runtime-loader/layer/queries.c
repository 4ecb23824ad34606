/* Answering for a program that a pack served as if its driver had built it. */
#include "runtime-loader/base/argument_info.h"
#include "runtime-loader/layer/layer.h"

#include <string.h>

static cl_int program_info(cl_program handle, cl_program_info name, size_t size, void *value,
                           size_t *size_ret)
{
    struct program *program = program_of(handle);
    bool is_of_binary = name == CL_PROGRAM_BINARY_SIZES || name == CL_PROGRAM_BINARIES;
    bool is_of_code = is_of_binary || name == CL_PROGRAM_NUM_KERNELS ||
                      name == CL_PROGRAM_KERNEL_NAMES ||
                      name == CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT ||
                      name == CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT;
    if (program && is_of_binary)
        steps_catch_up(program);
    if (program && is_of_code && program->served.code)
        handle = program->served.code;
    cl_int status = below.clGetProgramInfo(handle, name, size, value, size_ret);
    if (program && name == CL_PROGRAM_REFERENCE_COUNT && status == CL_SUCCESS && value)
        --*(cl_uint *)value; /* ours */
    return status;
}

static cl_int build_info(cl_program handle, cl_device_id device, cl_program_build_info name,
                         size_t size, void *value, size_t *size_ret)
{
    const struct program *program = program_of(handle);
    if (!program || !program->served.container)
        return below.clGetProgramBuildInfo(handle, device, name, size, value, size_ret);
    cl_int status =
        below.clGetProgramBuildInfo(handle, device, CL_PROGRAM_BUILD_STATUS, 0, NULL, &(size_t){0});
    if (status != CL_SUCCESS)
        return status;
    const struct served *served = &program->served;
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return answer_uint(query, CL_BUILD_SUCCESS);
    case CL_PROGRAM_BUILD_OPTIONS:
        return answer_string(query, served->options);
    case CL_PROGRAM_BUILD_LOG:
        return answer_string(query, served->log.data);
    case CL_PROGRAM_BINARY_TYPE:
        return answer_uint(query, served->code ? CL_PROGRAM_BINARY_TYPE_EXECUTABLE
                                               : CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    default:
        return below.clGetProgramBuildInfo(served->code ? served->code : handle, device, name, size,
                                           value, size_ret);
    }
}

const struct container_kernel *queries_describe(cl_kernel kernel)
{
    const struct program *program = program_of_kernel(kernel);
    const struct container_slice *slice = program ? program->served.slice : NULL;
    char name[1024] = "";
    if (slice)
        below.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    for (uint32_t i = 0; slice && i < slice->kernel_count; i++)
        if (strcmp(slice->kernels[i].name, name) == 0)
            return &slice->kernels[i];
    return NULL;
}

static cl_int kernel_info(cl_kernel kernel, cl_kernel_info name, size_t size, void *value,
                          size_t *size_ret)
{
    const struct program *program = name == CL_KERNEL_PROGRAM ? program_of_kernel(kernel) : NULL;
    const struct container_kernel *info =
        name == CL_KERNEL_ATTRIBUTES ? queries_describe(kernel) : NULL;
    if (program)
        return answer_pointer(query_of(size, value, size_ret), program->handle);
    return info ? answer_string(query_of(size, value, size_ret), info->attributes)
                : below.clGetKernelInfo(kernel, name, size, value, size_ret);
}

/* A driver knows little of a binary's arguments, and some of Intel's crash if they are asked. */
static cl_int argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t size,
                            void *value, size_t *size_ret)
{
    const struct container_kernel *info = queries_describe(kernel);
    if (!info)
        return below.clGetKernelArgInfo(kernel, index, name, size, value, size_ret);
    if (index >= info->arg_count)
        return CL_INVALID_ARG_INDEX;
    return answer_about_argument(&info->args[index], name, query_of(size, value, size_ret));
}

void queries_install(cl_icd_dispatch *table)
{
    table->clGetProgramInfo = program_info;
    table->clGetProgramBuildInfo = build_info;
    table->clGetKernelInfo = kernel_info;
    table->clGetKernelArgInfo = argument_info;
}
