/* Running out of memory and of disk. This program replaces the C library's functions for both. */
#include "tests/runtime/harness.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    GROUPS = 64
};

static const char source[] = "kernel void k(global int *out) { out[get_global_id(0)] += 7; }";

static atomic_int countdown; /* if positive, the allocation that takes it to zero fails */
static bool stays_exhausted;
static bool spares_new_threads; /* AddressSanitizer must be able to start them */
static atomic_int *failures;    /* shared with the parent process */
static bool is_disk_full;

static bool must_fail(void)
{
    if (spares_new_threads && gettid() != getpid())
        return false;
    int left = countdown;
    while (left > stays_exhausted && !atomic_compare_exchange_weak(&countdown, &left, left - 1))
        continue;
    if (left != 1)
        return false;
    ++*failures;
    errno = ENOMEM;
    return true;
}

/* The next definition is the C library's, or AddressSanitizer's. */
#define REPLACE(name, parameters, arguments)                                                       \
    void *name parameters                                                                          \
    {                                                                                              \
        static __typeof__(name) *_Atomic next;                                                     \
        if (!next)                                                                                 \
            next = dlsym(RTLD_NEXT, #name);                                                        \
        return must_fail() ? NULL : next arguments;                                                \
    }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
REPLACE(malloc, (size_t size), (size))
REPLACE(calloc, (size_t count, size_t size), (count, size))
REPLACE(realloc, (void *old, size_t size), (old, size))
REPLACE(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

/* A full disk takes a little, and then no more. Files in memory have no links. */
ssize_t pwrite(int file, const void *data, size_t size, off_t offset)
{
    struct stat status;
    bool is_full = is_disk_full && fstat(file, &status) == 0 && status.st_nlink > 0;
    if (is_full && offset > 0) {
        errno = ENOSPC;
        return -1;
    }
    return syscall(SYS_pwrite64, file, data, is_full ? size / 2 : size, offset);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static bool went_well(cl_int status)
{
    if (status != CL_OUT_OF_HOST_MEMORY && status != CL_OUT_OF_RESOURCES &&
        status != CL_MEM_OBJECT_ALLOCATION_FAILURE)
        OK(status);
    return status == CL_SUCCESS;
}

static void CL_CALLBACK ignore_event(cl_event event, cl_int status, void *unused)
{
    (void)event;
    (void)status;
    (void)unused;
}

static void run_commands(cl_kernel kernel, cl_mem buffer)
{
    cl_int values[GROUPS] = {0};
    cl_event event = NULL;
    set_buffer(kernel, 0, buffer);
    bool has_run =
        went_well(clEnqueueFillBuffer(queue, buffer, values, 4, 0, sizeof values, 0, NULL, NULL)) &&
        went_well(clEnqueueBarrier(queue)) &&
        went_well(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){GROUPS}, &(size_t){1}, 0,
                                         NULL, &event)) &&
        went_well(clSetEventCallback(event, CL_COMPLETE, ignore_event, NULL)) &&
        went_well(clFinish(queue)) &&
        went_well(
            clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 1, &event, NULL));
    for (int i = 0; has_run && i < GROUPS; i++)
        EXPECT(7, values[i]);
    went_well(clFinish(queue));
    clReleaseEvent(event);
}

/* Stops at the first error, and releases what it has. */
static void use_device(cl_device_id chosen)
{
    cl_program program = NULL;
    cl_kernel kernel = NULL;
    cl_mem buffer = NULL;
    queue = NULL;
    context = clCreateContext(NULL, 1, &chosen, NULL, NULL, &error);
    if (went_well(error))
        queue =
            clCreateCommandQueue(context, chosen, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &error);
    if (went_well(error))
        program = clCreateProgramWithSource(context, 1, (const char *[]){source}, NULL, &error);
    if (went_well(error))
        error = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    if (went_well(error))
        kernel = clCreateKernel(program, "k", &error);
    if (went_well(error))
        buffer = clCreateBuffer(context, 0, sizeof(cl_int[GROUPS]), NULL, &error);
    if (went_well(error))
        run_commands(kernel, buffer);
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

static void run_with_failure(int nth)
{
    static const cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
    cl_device_id sub;
    size_t size;
    countdown = nth;
    went_well(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, 0, NULL, &size));
    if (went_well(clCreateSubDevices(device, one_unit, 1, &sub, NULL))) {
        use_device(sub);
        OK(clReleaseDevice(sub));
    }
    countdown = 0;

    /* With memory to spare, all is well again. */
    use_device(device);
    OK(error);
    exit(0); /* which has LeakSanitizer look */
}

/* Each round is a new process, so that what the runtime does only once can fail too. */
static void test_memory(void)
{
    failures =
        mmap(NULL, sizeof *failures, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(failures != MAP_FAILED);
    spares_new_threads = dlsym(RTLD_DEFAULT, "__asan_init");
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    await_child(start_child(run_with_failure, 0)); /* fills the cache */
    for (int mode = 0; mode < 2; mode++) {
        int nth = 0;
        stays_exhausted = mode;
        do {
            *failures = 0;
            printf("allocation %d fails%s\n", ++nth, mode ? ", and all after it" : "");
            await_child(start_child(run_with_failure, nth));
        } while (*failures > 0);
        CHECK(nth > 20);
    }
}

static void test_disk(void)
{
    open_device();
    for (int entries = 0; entries <= 1; entries++) {
        is_disk_full = entries == 0;
        EXPECT(6, kernel_result(take_kernel(source_program(source), NULL, "k")));
        EXPECT(entries, count_entries("ioc"));
    }
}

int main(int argc, char **argv)
{
    static const struct suite suites[] = {{"no-memory", test_memory}, {"full-disk", test_disk}};
    return run_suite(argc, argv, suites, COUNT(suites));
}
