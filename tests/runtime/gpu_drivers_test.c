/* Finding GPUs among missing, broken and repeated drivers. */
#include "tests/runtime/gpu_harness.h"

#include <dlfcn.h>
#include <sys/stat.h>

static cl_uint count_devices(cl_device_type type)
{
    cl_uint count = 99;
    cl_int status = clGetDeviceIDs(platform, type, 0, NULL, &count);
    EXPECT(count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, status);
    return count;
}

static void register_useless_drivers(void)
{
    size_t size;
    void *runtime = read_file(runtime_path(), &size);
    write_file("copy.so", runtime, size);
    free(runtime);
    write_text("garbage.so", "no library");

    const char *const files[][2] = {
        {"gpus/broken.icd", BROKEN_DRIVER_PATH " \r\n"},
        {"gpus/copy.icd", "./copy.so"},
        {"gpus/empty.icd", ""},
        {"gpus/garbage.icd", "./garbage.so"},
        {"gpus/ioc.icd", runtime_path()},
        {"gpus/loader.icd", "libOpenCL.so.1"},
        {"gpus/missing.icd", "libno-such-driver.so"},
        {"gpus/no-entry-point.icd", PROBE_PATH},
    };
    for (size_t i = 0; i < COUNT(files); i++)
        write_text(files[i][0], files[i][1]);
    CHECK(mkdir("gpus/folder.icd", 0700) == 0 && mkfifo("gpus/pipe.icd", 0600) == 0);
}

static void check_drivers(cl_uint gpus)
{
    register_useless_drivers();
    open_device();
    EXPECT(1, kernel_result(probe_kernel("tag")) & 0xff);
    EXPECT(1, count_devices(CL_DEVICE_TYPE_DEFAULT));
    cl_device_id first;
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &first, NULL));
    CHECK(first == device);
    CHECK(!dlopen(BROKEN_DRIVER_PATH, RTLD_NOW | RTLD_NOLOAD));

    EXPECT(gpus, count_devices(CL_DEVICE_TYPE_GPU));
    EXPECT(gpus + 1, count_devices(CL_DEVICE_TYPE_ALL));
    EXPECT(1, count_devices(CL_DEVICE_TYPE_CPU));
    EXPECT(0, count_devices(CL_DEVICE_TYPE_ACCELERATOR));
    void *broken = dlopen(BROKEN_DRIVER_PATH, RTLD_NOW | RTLD_NOLOAD);
    CHECK(broken);
    EXPECT(1, *(int *)dlsym(broken, "broken_driver_reentries"));
    close_device();
}

void test_gpu_broken_drivers(void)
{
    CHECK(mkdir("gpus", 0700) == 0);
    setenv("IOC_GPU_VENDORS", "gpus", 1);
    check_drivers(0);
}

void test_gpu_tagged_driver(void)
{
    register_oclgrind();
    write_text("gpus/oclgrind.icd", TAGGED_DRIVER_PATH);
    open_both();
    cl_program program = source_program("kernel void k(global int *out) { *out = 42; }");
    EXPECT(42, kernel_result(take_kernel(program, "", "k")));
}

static cl_context refuse_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *list,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user_data, cl_int *errcode)
{
    (void)properties, (void)count, (void)list, (void)notify, (void)user_data;
    *errcode = CL_DEVICE_NOT_AVAILABLE;
    return NULL;
}

void test_gpu_drivers(void)
{
    register_oclgrind();
    size_t size;
    char *name = read_file("gpus/oclgrind.icd", &size);
    write_text("gpus/again.icd", name);
    check_drivers(1);

    /* A GPU that cannot be used leaves the CPU working in a context that has both. */
    cl_platform_id own;
    clIcdGetPlatformIDsKHR_fn list = dlsym(dlopen(name, RTLD_NOW), "clIcdGetPlatformIDsKHR");
    free(name);
    OK(list(1, &own, NULL));
    (*(cl_icd_dispatch **)own)->clCreateContext = refuse_context;
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL));
    context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, &error);
    OK(error);
    REFUSED(CL_OUT_OF_RESOURCES, clCreateCommandQueue(context, devices[GPU], 0, &error));
    queue = create_queue(0);
    EXPECT(1, kernel_result(probe_kernel("tag")) & 0xff);
}
