#include "tests/runtime/gpu_harness.h"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const char oclgrind[] = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
static char reports[8192];

cl_device_id devices[2];
cl_command_queue queues[2];

const char mix_source[] = "kernel void mix_in(global uint *out, global const uint *in, uint k)\n"
                          "{\n"
                          "    size_t i = get_global_id(0);\n"
                          "    out[i] = out[i] * 31 + (in[i] ^ k);\n"
                          "}\n";

cl_uint mixed(cl_uint old, cl_uint in, cl_uint k)
{
    return old * 31 + (in ^ k);
}

void register_oclgrind(void)
{
    if (access(oclgrind, R_OK) != 0)
        skip("Oclgrind is not installed");
    CHECK(mkdir("gpus", 0700) == 0);
    write_text("gpus/oclgrind.icd", oclgrind);
    setenv("IOC_GPU_VENDORS", "gpus", 1);
}

cl_icd_dispatch *intercept_oclgrind(void)
{
    register_oclgrind();
    void *library = dlopen(oclgrind, RTLD_NOW);
    CHECK(library);
    clIcdGetPlatformIDsKHR_fn list = dlsym(library, "clIcdGetPlatformIDsKHR");
    cl_platform_id own;
    OK(list(1, &own, NULL));
    return *(cl_icd_dispatch **)own;
}

static void CL_CALLBACK note_report(const char *message, const void *data, size_t size, void *user)
{
    (void)data;
    (void)size;
    (void)user;
    size_t used = strlen(reports);
    (void)snprintf(reports + used, sizeof reports - used, "%s\n", message);
}

const char *take_reports(void)
{
    static char taken[sizeof reports];
    memcpy(taken, reports, sizeof taken);
    reports[0] = '\0';
    return taken;
}

static void open_context(void)
{
    context = clCreateContext(NULL, 2, devices, note_report, NULL, &error);
    OK(error);
    for (int i = CPU; i <= GPU; i++) {
        device = devices[i];
        queue = queues[i] = create_queue(CL_QUEUE_PROFILING_ENABLE);
    }
}

void open_both(void)
{
    const char *real = getenv("IOC_TEST_GPU_VENDORS");
    if (access("gpus", F_OK) != 0 && real)
        setenv("IOC_GPU_VENDORS", real, 1);
    else if (access("gpus", F_OK) != 0)
        register_oclgrind();
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &devices[CPU], NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &devices[GPU], NULL));
    open_context();
}

void open_two_gpus(void)
{
    register_oclgrind();
    size_t size;
    void *library = read_file(oclgrind, &size);
    write_file("second.so", library, size);
    free(library);
    write_text("gpus/second.icd", "./second.so");
    cl_uint count;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 2, devices, &count));
    EXPECT(2, count);
    open_context();
}

const char *build_log(cl_program program)
{
    static char log[16384];
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    return log;
}

void *last_binary(cl_program program, size_t *size)
{
    size_t sizes[2], filled;
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &filled));
    size_t last = filled / sizeof sizes[0] - 1;
    void *binaries[2] = {NULL, NULL};
    *size = sizes[last];
    binaries[last] = allocate(*size);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL));
    return binaries[last];
}

void enqueue_mix(cl_command_queue on, cl_kernel mix, cl_mem out, cl_mem in, cl_uint k, size_t count,
                 cl_event after, cl_event *event)
{
    set_buffer(mix, 0, out);
    set_buffer(mix, 1, in);
    OK(clSetKernelArg(mix, 2, sizeof k, &k));
    OK(clEnqueueNDRangeKernel(on, mix, 1, NULL, &count, NULL, after != NULL, after ? &after : NULL,
                              event));
}
