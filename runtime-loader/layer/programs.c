/* Following each program from its creation until neither it nor a kernel of it is left. */
#include "runtime-loader/layer/layer.h"
#include "runtime-loader/source/forms.h"
#include "runtime-loader/source/packs.h"

#include <stdlib.h>
#include <string.h>

/* By the application's handles, and by those that stand behind them. */
static struct handles programs = HANDLES_EMPTY;

struct program *program_of(cl_program handle)
{
    return handles_find(&programs, handle);
}

struct program *program_of_kernel(cl_kernel kernel)
{
    cl_program handle = NULL;
    below.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), (void *)&handle, NULL);
    return program_of(handle);
}

struct program *program_follow(cl_program handle)
{
    struct program *program = handle ? calloc(1, sizeof *program) : NULL;
    if (!program || !handles_add(&programs, handle, program)) {
        free(program);
        return NULL;
    }
    program->handle = handle;
    program->references = 1;
    below.clRetainProgram(handle);
    return program;
}

bool program_adopt_code(struct program *program, cl_program code)
{
    if (code != program->handle && !handles_add(&programs, code, program))
        return false;
    program->served.code = code;
    return true;
}

void program_forget_step(struct program *program)
{
    struct served *served = &program->served;
    if (served->code && served->code != program->handle) {
        handles_remove(&programs, served->code);
        below.clReleaseProgram(served->code);
    }
    for (cl_uint i = 0; i < served->header_count; i++) {
        program_release(served->headers[i]);
        free(served->header_names[i]);
    }
    free((void *)served->headers);
    free((void *)served->header_names);
    free(served->options);
    bytes_free(&served->log);
    gpu_forms_destroy(served->forms);
    container_destroy(served->container);
    *served = (struct served){0};
    record_forget(program);
}

static void drop(struct program *program)
{
    if (!program || --program->references)
        return;
    program_forget_step(program);
    handles_remove(&programs, program->handle);
    below.clReleaseProgram(program->handle);
    constants_free(program->constants);
    bytes_free(&program->input);
    free(program);
}

cl_int program_retain(cl_program handle)
{
    struct program *program = program_of(handle);
    if (program)
        program->references++;
    return below.clRetainProgram(handle);
}

cl_int program_release(cl_program handle)
{
    struct program *program = program_of(handle);
    cl_int status = below.clReleaseProgram(handle);
    drop(status == CL_SUCCESS ? program : NULL);
    return status;
}

static cl_program create_with_source(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode)
{
    cl_program handle = below.clCreateProgramWithSource(context, count, strings, lengths, errcode);
    struct program *program = program_follow(handle);
    for (cl_uint i = 0; program && i < count; i++) {
        program->is_source = true;
        bytes_append(&program->input, strings[i],
                     lengths && lengths[i] ? lengths[i] : strlen(strings[i]));
    }
    return handle;
}

static cl_program follow_module(cl_program handle, const void *module, size_t size)
{
    struct program *program = program_follow(handle);
    if (program)
        bytes_append(&program->input, module, size);
    return handle;
}

static cl_program create_with_il(cl_context context, const void *il, size_t length, cl_int *errcode)
{
    return follow_module(below.clCreateProgramWithIL(context, il, length, errcode), il, length);
}

static cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *errcode)
{
    cl_program handle = below.clCreateProgramWithBinary(context, count, devices, lengths, binaries,
                                                        statuses, errcode);
    if (!handle)
        return NULL;
    const struct bytes first = {.data = (char *)binaries[0], .size = lengths[0]};
    bool is_module = form_is_bitcode(&first) || form_is_spirv(&first);
    for (cl_uint i = 1; i < count && is_module; i++)
        is_module = lengths[i] == first.size && memcmp(binaries[i], first.data, first.size) == 0;
    if (!is_module)
        record_binary();
    return follow_module(handle, first.data, is_module ? first.size : 0);
}

static cl_int set_constant(cl_program handle, cl_uint id, size_t size, const void *value)
{
    cl_int status = below.clSetProgramSpecializationConstant(handle, id, size, value);
    struct program *program = status == CL_SUCCESS ? program_of(handle) : NULL;
    uint64_t bits = 0;
    if (!program)
        return status;
    memcpy(&bits, value, size < sizeof bits ? size : sizeof bits);
    return constants_set(&program->constants, id, bits) ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

static cl_program code_of(const struct program *program, cl_program handle)
{
    return program && program->served.code ? program->served.code : handle;
}

static void count_kernels(struct program *program, cl_uint count)
{
    if (program) {
        program->references += count;
        program->kernels += count;
    }
}

static cl_kernel create_kernel(cl_program handle, const char *name, cl_int *errcode)
{
    struct program *program = program_of(handle);
    cl_kernel kernel = below.clCreateKernel(code_of(program, handle), name, errcode);
    count_kernels(program, kernel != NULL);
    launches_follow(kernel, program);
    return kernel;
}

static cl_int create_kernels(cl_program handle, cl_uint room, cl_kernel *kernels,
                             cl_uint *count_ret)
{
    struct program *program = program_of(handle);
    cl_uint own = 0, *count = count_ret ? count_ret : &own;
    cl_int status = below.clCreateKernelsInProgram(code_of(program, handle), room, kernels, count);
    count_kernels(program, status == CL_SUCCESS && kernels ? *count : 0);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels && i < *count; i++)
        launches_follow(kernels[i], program);
    return status;
}

static cl_kernel clone_kernel(cl_kernel original, cl_int *errcode)
{
    cl_kernel kernel = below.clCloneKernel(original, errcode);
    count_kernels(kernel ? program_of_kernel(kernel) : NULL, 1);
    return kernel;
}

static cl_int retain_kernel(cl_kernel kernel)
{
    cl_int status = below.clRetainKernel(kernel);
    count_kernels(status == CL_SUCCESS ? program_of_kernel(kernel) : NULL, 1);
    return status;
}

static cl_int release_kernel(cl_kernel kernel)
{
    struct program *program = program_of_kernel(kernel);
    cl_int status = below.clReleaseKernel(kernel);
    if (program && status == CL_SUCCESS) {
        program->kernels--;
        drop(program);
    }
    return status;
}

static cl_program create_with_il_khr(cl_context context, const void *il, size_t length,
                                     cl_int *errcode)
{
    cl_device_id device = NULL;
    cl_platform_id platform = NULL;
    size_t size = 0;
    below.clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &size);
    cl_device_id *devices = calloc(1, size + sizeof(cl_device_id));
    if (devices && below.clGetContextInfo(context, CL_CONTEXT_DEVICES, size, (void *)devices,
                                          NULL) == CL_SUCCESS)
        device = devices[0];
    free((void *)devices);
    below.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform,
                          NULL);
    cl_api_clCreateProgramWithIL create =
        platform
            ? below.clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR")
            : NULL;
    return follow_module(
        (create ? create : below.clCreateProgramWithIL)(context, il, length, errcode), il, length);
}

static void *find_function(cl_platform_id platform, const char *name)
{
    void *function = below.clGetExtensionFunctionAddressForPlatform(platform, name);
    if (function && strcmp(name, "clCreateProgramWithILKHR") == 0)
        return (void *)create_with_il_khr;
    return !function && name && strcmp(name, PACKS_REGISTER_NAME) == 0 ? (void *)packs_register
                                                                       : function;
}

void programs_install(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = create_with_source;
    table->clCreateProgramWithIL = create_with_il;
    table->clCreateProgramWithBinary = create_with_binary;
    table->clSetProgramSpecializationConstant = set_constant;
    table->clRetainProgram = program_retain;
    table->clReleaseProgram = program_release;
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCloneKernel = clone_kernel;
    table->clRetainKernel = retain_kernel;
    table->clReleaseKernel = release_kernel;
    table->clGetExtensionFunctionAddressForPlatform = find_function;
}
