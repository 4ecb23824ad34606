/* Which version of OpenCL the platform reports, and what 3.1 changes. */
#include "tests/runtime/harness.h"

#include <unistd.h>

enum {
    SLOTS_IN_3_0 = 149
};

static const char source[] =
    "kernel void k(global int *p, local int *none)\n"
    "{\n"
    "    *p = __OPENCL_C_VERSION__ + CL_VERSION_3_1 + bit_reverse(1u << 31);\n"
    "}\n";

static bool says(cl_device_info name, const char *words)
{
    char text[4096];
    OK(clGetDeviceInfo(device, name, sizeof text, text, NULL));
    return strstr(text, words);
}

static void check_version(cl_uint minor)
{
    const char *words = minor ? "OpenCL 3.1 " : "OpenCL 3.0 ";
    char text[64];
    OK(clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof text, text, NULL));
    CHECK(strstr(text, words) == text && says(CL_DEVICE_VERSION, words));

    cl_version number;
    OK(clGetPlatformInfo(platform, CL_PLATFORM_NUMERIC_VERSION, sizeof number, &number, NULL));
    EXPECT(CL_MAKE_VERSION(3, minor, 0), number);
    OK(clGetDeviceInfo(device, CL_DEVICE_NUMERIC_VERSION, sizeof number, &number, NULL));
    EXPECT(CL_MAKE_VERSION(3, minor, 0), number);

    cl_name_version languages[8];
    size_t size;
    OK(clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS, sizeof languages, languages,
                       &size));
    EXPECT(number, languages[size / sizeof *languages - 1].version);
}

/* As a loader of OpenCL 3.1 calls it. */
static cl_int suggest(cl_kernel kernel, size_t global, size_t *local)
{
    clGetKernelSuggestedLocalWorkSizeKHR_fn function;
    memcpy((void *)&function, (const void *)(*(void *const *const *)queue + SLOTS_IN_3_0),
           sizeof function);
    return function(queue, kernel, 1, NULL, &global, local);
}

/* Only the size of local memory goes by the version. */
static void check_kernel(cl_uint minor)
{
    cl_kernel kernel = take_kernel(source_program(source), "-cl-std=CL3.1", "k");
    cl_mem buffer = create_buffer(sizeof(cl_int), NULL);
    set_buffer(kernel, 0, buffer);
    size_t local = 0;
    EXPECT(CL_INVALID_KERNEL_ARGS, suggest(kernel, 6, &local));
    EXPECT(minor ? CL_SUCCESS : CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 1, 0, NULL));
    if (!minor)
        OK(clSetKernelArg(kernel, 1, 4, NULL));
    OK(suggest(kernel, 6, &local));
    CHECK(local >= 1 && local <= 6);
    EXPECT(621, kernel_result(kernel));
    OK(clReleaseMemObject(buffer));
}

static void check_foreign_programs(void)
{
    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    const char *name = "a.h", *text = "";
    cl_program own = source_program(source);
    cl_program foreign = clCreateProgramWithSource(other, 1, &text, NULL, &error);
    EXPECT(CL_INVALID_CONTEXT, clCompileProgram(own, 0, NULL, "", 1, &foreign, &name, NULL, NULL));
    REFUSED(CL_INVALID_CONTEXT,
            clLinkProgram(context, 0, NULL, "", 1, &foreign, NULL, NULL, &error));
    OK(clReleaseProgram(own));
    OK(clReleaseProgram(foreign));
    OK(clReleaseContext(other));
}

static void with_everything(int minor)
{
    if (!minor)
        unsetenv("IOC_OPENCL_VERSION");
    open_device();
    CHECK(says(CL_DEVICE_IL_VERSION, "SPIR-V_1.4") && says(CL_DEVICE_EXTENSIONS, "spirv_queries"));
    check_version(minor);
    check_kernel(minor);
    check_foreign_programs();
    close_device();
}

static void with_a_part_missing(int is_compiler)
{
    if (is_compiler)
        use_copy_of_runtime();
    else
        setenv("PATH", "/nowhere", 1);
    open_device();
    check_version(0);
    CHECK(!says(CL_DEVICE_IL_VERSION, "SPIR-V") && !says(CL_DEVICE_EXTENSIONS, "spirv") &&
          !says(CL_DEVICE_EXTENSIONS, "il_program"));
    close_device();
}

/* Nothing here runs the translator. */
void test_version(void)
{
    OK(symlink("/bin/false", "llvm-spirv-17"));
    setenv("PATH", "/nowhere::.", 1);
    unsetenv("IOC_LLVM_SPIRV");
    setenv("IOC_OPENCL_VERSION", "3.1", 1);
    await_child(start_child(with_everything, 0));
    await_child(start_child(with_a_part_missing, true));
    await_child(start_child(with_a_part_missing, false));
    with_everything(1);
}
