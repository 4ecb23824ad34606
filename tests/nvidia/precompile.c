/* Preloaded into any OpenCL test, this makes it run ioc's binaries in NVIDIA's driver.
 *
 * Every device asked for is the GPU, and every program's source goes to the compiler that
 * IOC_UNDER_TEST names, for IOC_TEST_ARCH. The driver's own compiler never sees it.
 */
#include "samples/host.h"
#include "support/process.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* The driver's function that one of ours hides. */
#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

struct substitute {
    cl_program source, binary;
};

static struct arena arena;
static LIST(struct substitute) substitutes;

static struct text source_of(cl_program program)
{
    size_t size = 0;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size));
    char *source = ARENA_NEW(&arena, char, size + 1);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL));
    struct text text = {0};
    text_format(&text, "%s", source);
    return text;
}

static bool compile(cl_program program, const char *options, struct process_result *result)
{
    const char *compiler = getenv("IOC_UNDER_TEST"), *arch = getenv("IOC_TEST_ARCH");
    if (!compiler || !arch)
        host_fail("IOC_UNDER_TEST and IOC_TEST_ARCH must be set");
    struct text source = source_of(program);
    const char *args[] = {"ioc",
                          "-q",
                          "-device=gpu",
                          arena_format(&arena, "-arch=%s", arch),
                          arena_format(&arena, "-bo=%s ", options ? options : ""),
                          "-input=-",
                          "-ir=-",
                          NULL};
    struct diag diag = {0};
    if (!process_run(&(struct process){compiler, args, .input = &source}, result, &diag))
        host_fail("%s", diag_first_error(&diag)->text);
    text_free(&source);
    (void)fputs(result->errors.bytes, stderr);
    return result->status == 0;
}

static cl_program load(cl_program program, const struct text *binary)
{
    struct host host = {0};
    cl_int status = CL_SUCCESS;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof(cl_context), (void *)&host.context,
                           NULL));
    CHECK(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 1, &host.device, NULL));
    const unsigned char *bytes = (const unsigned char *)binary->bytes;
    cl_program loaded = clCreateProgramWithBinary(host.context, 1, &host.device, &binary->length,
                                                  &bytes, NULL, &status);
    host_check(status, "clCreateProgramWithBinary");
    if (REAL(clBuildProgram)(loaded, 1, &host.device, "", NULL, NULL) != CL_SUCCESS) {
        char log[4096] = "";
        clGetProgramBuildInfo(loaded, host.device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        host_fail("error: the driver refuses ioc's binary: %s", log);
    }
    return loaded;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices)
{
    (void)device_type;
    return REAL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_GPU, num_entries, devices, num_devices);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *), void *user_data)
{
    (void)num_devices;
    (void)device_list;
    struct process_result result = {0};
    bool built = compile(program, options, &result);
    if (built)
        LIST_PUSH(&arena, substitutes, (struct substitute){program, load(program, &result.output)});
    process_result_free(&result);
    if (pfn_notify)
        pfn_notify(program, user_data);
    return built ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
}

static cl_program substitute_for(cl_program program)
{
    /* The newest comes first, since a released program's address may be used again. */
    for (unsigned i = substitutes.count; i-- > 0;)
        if (substitutes.items[i].source == program)
            return substitutes.items[i].binary;
    host_fail("kernels are asked of a program that ioc did not build");
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    return REAL(clCreateKernel)(substitute_for(program), kernel_name, errcode_ret);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret)
{
    if (param_name == CL_PROGRAM_KERNEL_NAMES || param_name == CL_PROGRAM_NUM_KERNELS)
        program = substitute_for(program);
    return REAL(clGetProgramInfo)(program, param_name, param_value_size, param_value,
                                  param_value_size_ret);
}
