/* Intel's unified shared memory. */
#include "tests/memory/memory.h"

#include <pthread.h>
#include <unistd.h>

enum {
    ITEMS = 1000,
    SIZE = ITEMS * sizeof(cl_int)
};

static const char source[] = "typedef struct { global int *p; } box;\n"
                             "kernel void add(global int *out, global const int *in, box b)\n"
                             "{\n"
                             "    size_t i = get_global_id(0);\n"
                             "    out[i] += in[i] + b.p[i];\n"
                             "}\n";

static size_t info(const void *pointer, cl_mem_info_intel name)
{
    USE(clGetMemAllocInfoINTEL);
    size_t value = 0;
    OK(clGetMemAllocInfoINTEL(context, pointer, name, sizeof value, &value, NULL));
    return value;
}

static void check_refusals(void)
{
    USE(clHostMemAllocINTEL);
    USE(clDeviceMemAllocINTEL);
    USE(clSharedMemAllocINTEL);
    USE(clMemFreeINTEL);
    cl_mem_properties_intel list[] = {CL_MEM_ALLOC_FLAGS_INTEL,
                                      CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
    REFUSED(CL_INVALID_CONTEXT, clHostMemAllocINTEL(NULL, NULL, 4, 0, &error));
    REFUSED(CL_INVALID_DEVICE, clDeviceMemAllocINTEL(context, NULL, NULL, 4, 0, &error));
    REFUSED(CL_INVALID_BUFFER_SIZE, clHostMemAllocINTEL(context, NULL, 0, 0, &error));
    REFUSED(CL_INVALID_BUFFER_SIZE, clHostMemAllocINTEL(context, NULL, SIZE_MAX, 0, &error));
    REFUSED(CL_INVALID_VALUE, clHostMemAllocINTEL(context, NULL, 4, 24, &error));
    REFUSED(CL_INVALID_PROPERTY, clHostMemAllocINTEL(context, list, 4, 0, &error));

    char *shared = clSharedMemAllocINTEL(context, NULL, list, 8, 0, &error);
    EXPECT(list[1], info(shared, CL_MEM_ALLOC_FLAGS_INTEL));
    EXPECT(CL_INVALID_VALUE, clMemFreeINTEL(context, shared + 1));
    OK(clMemFreeINTEL(context, shared));
    EXPECT(CL_INVALID_VALUE, clMemFreeINTEL(context, shared));
    OK(clMemFreeINTEL(context, NULL));

    void *svm = clSVMAlloc(context, 0, 4, 0);
    EXPECT(CL_MEM_TYPE_UNKNOWN_INTEL, info(svm, CL_MEM_ALLOC_TYPE_INTEL));
    EXPECT(CL_INVALID_VALUE, clMemFreeINTEL(context, svm));
    clSVMFree(context, svm);
}

static void *open_gate_later(void *gate)
{
    usleep(20000);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    return NULL;
}

/* The kernel finds `hidden` through a structure, so only the free's wait keeps it alive. */
static void free_while_in_use(cl_kernel kernel, void *hidden)
{
    USE(clMemBlockingFreeINTEL);
    cl_event gate = create_user_event(), done;
    cl_command_queue other = create_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    OK(clEnqueueNDRangeKernel(other, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 1, &gate, &done));
    OK(clReleaseCommandQueue(other));
    pthread_t thread;
    OK(pthread_create(&thread, NULL, open_gate_later, gate));
    OK(clMemBlockingFreeINTEL(context, hidden));
    EXPECT(CL_COMPLETE, status_of(done));
    OK(pthread_join(thread, NULL));
    release_events((cl_event[]){gate, done}, 2);
}

static void check_kinds(void)
{
    USE(clHostMemAllocINTEL);
    USE(clDeviceMemAllocINTEL);
    USE(clSharedMemAllocINTEL);
    USE(clMemFreeINTEL);
    USE(clEnqueueMemFillINTEL);
    USE(clEnqueueMemcpyINTEL);
    USE(clEnqueueMigrateMemINTEL);
    USE(clSetKernelArgMemPointerINTEL);
    cl_int *host = clHostMemAllocINTEL(context, NULL, SIZE, 0, &error);
    cl_int *own = clDeviceMemAllocINTEL(context, device, NULL, SIZE, 128, &error);
    cl_int *shared = clSharedMemAllocINTEL(context, device, NULL, SIZE, 0, &error);
    EXPECT(CL_MEM_TYPE_HOST_INTEL, info(host, CL_MEM_ALLOC_TYPE_INTEL));
    EXPECT(CL_MEM_TYPE_SHARED_INTEL, info(shared + 5, CL_MEM_ALLOC_TYPE_INTEL));
    EXPECT(CL_MEM_TYPE_UNKNOWN_INTEL, info(shared + ITEMS, CL_MEM_ALLOC_TYPE_INTEL));
    EXPECT((uintptr_t)own, info(own + 5, CL_MEM_ALLOC_BASE_PTR_INTEL));
    EXPECT((uintptr_t)device, info(own, CL_MEM_ALLOC_DEVICE_INTEL));
    EXPECT(SIZE, info(own, CL_MEM_ALLOC_SIZE_INTEL));

    cl_int plain[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        plain[i] = host[i] = i;
    OK(clEnqueueMemcpyINTEL(queue, CL_FALSE, own, plain, SIZE, 0, NULL, NULL));
    OK(clEnqueueMemFillINTEL(queue, shared, &(cl_int){7}, sizeof(cl_int), SIZE, 0, NULL, NULL));
    OK(clEnqueueMigrateMemINTEL(queue, shared, SIZE, 0, 0, NULL, NULL));
    cl_kernel kernel = take_kernel(source_program(source), "", "add");
    OK(clSetKernelArgMemPointerINTEL(kernel, 0, shared));
    OK(clSetKernelArgMemPointerINTEL(kernel, 1, host));
    OK(clSetKernelArg(kernel, 2, sizeof own, (void *)&own));
    OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                           sizeof(cl_bool), &(cl_bool){CL_TRUE}));
    OK(launch(kernel, ITEMS, 0));
    OK(clFinish(queue));
    OK(clSetKernelArgMemPointerINTEL(kernel, 1, plain));
    free_while_in_use(kernel, own);
    for (int i = 0; i < ITEMS; i++)
        EXPECT(7 + 4 * i, shared[i]);
    OK(clReleaseKernel(kernel));
    OK(clMemFreeINTEL(context, host));
    OK(clMemFreeINTEL(context, shared));
}

void test_usm(void)
{
    open_device();
    check_refusals();
    check_kinds();
    close_device();
}
