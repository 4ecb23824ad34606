/* A process whose address space is limited gets error codes, and can go on. */
#include "tests/memory/memory.h"

#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MIB = 1 << 20,
    ROOM = 48 * MIB
};

/* Workers start in the background, and the stack of a late one would take a third of the room. */
static void await_workers(void)
{
    cl_uint units;
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    while (count_entries("/proc/self/task") <= (int)units)
        usleep(1000);
}

static void limit_address_space(void)
{
    char line[128];
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fgets(line, sizeof line, file) && fclose(file) == 0);
    struct rlimit limit;
    OK(getrlimit(RLIMIT_AS, &limit));
    limit.rlim_cur = strtoul(line, NULL, 10) * sysconf(_SC_PAGESIZE) + ROOM;
    OK(setrlimit(RLIMIT_AS, &limit));
}

static cl_mem create_of_size(size_t size)
{
    return create_2d(0, rgba_bytes, 4096, size / 4096 / 4);
}

void test_no_memory(void)
{
    open_device();
    await_workers();
    limit_address_space();
    const size_t too_much = (size_t)2 * ROOM, most = (size_t)32 * MIB;
    REFUSED(CL_MEM_OBJECT_ALLOCATION_FAILURE, create_of_size(too_much));
    REFUSED(CL_MEM_OBJECT_ALLOCATION_FAILURE, clCreateBuffer(context, 0, too_much, NULL, &error));
    CHECK(!clSVMAlloc(context, 0, too_much, 0));

    /* The memory that is kept from an image gives way to a buffer. */
    OK(clReleaseMemObject(create_of_size(most)));
    OK(clReleaseMemObject(create_buffer(most, NULL)));
}
