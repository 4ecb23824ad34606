/* Shared virtual memory. */
#include "tests/memory/memory.h"
#include "tests/runtime/gpu_harness.h"
#include "tests/runtime/probe.h"

enum {
    FINE = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS
};

static const char source[] = "typedef struct node { global struct node *next; long value; } node;\n"
                             "kernel void total(global long *out, global node *list)\n"
                             "{\n"
                             "    for (*out = 0; list; list = list->next)\n"
                             "        *out += list->value;\n"
                             "}\n";

struct node {
    struct node *next;
    cl_long value;
};

static void *svm(size_t size)
{
    void *pointer = clSVMAlloc(context, FINE, size, 0);
    CHECK(pointer && (uintptr_t)pointer % sizeof(cl_long16) == 0);
    return pointer;
}

static void check_refused_allocations(void)
{
    CHECK(!clSVMAlloc(context, 0, 0, 0) && !clSVMAlloc(context, 0, SIZE_MAX, 0));
    CHECK(!clSVMAlloc(context, 0, 4, 24) && !clSVMAlloc(context, 0, 4, 256));
    CHECK(!clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 4, 0));
    CHECK(!clSVMAlloc(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, 0));
    CHECK(!clSVMAlloc(context, CL_MEM_ALLOC_HOST_PTR, 4, 0));
}

static void check_list(void)
{
    struct node *near = svm(3 * sizeof *near), *far = svm(sizeof *far), on_stack = {0};
    near[1] = (struct node){far, 1};
    *far = (struct node){&near[2], 20};
    near[2] = (struct node){NULL, 300};
    cl_kernel kernel = take_kernel(source_program(source), "", "total");
    OK(clSetKernelArgSVMPointer(kernel, 0, &near[0].value));
    OK(clSetKernelArgSVMPointer(kernel, 1, &near[1]));
    OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void *), &far));
    OK(launch(kernel, 1, 1));
    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, near, sizeof *near, 0, NULL, NULL));
    EXPECT(321, near[0].value);
    OK(clEnqueueSVMUnmap(queue, near, 0, NULL, NULL));

    OK(clSetKernelArgSVMPointer(kernel, 1, &on_stack));
    EXPECT(CL_INVALID_OPERATION, launch(kernel, 1, 1));
    OK(clSetKernelArgSVMPointer(kernel, 1, NULL));
    OK(launch(kernel, 1, 1));
    OK(clFinish(queue));
    EXPECT(0, near[0].value);
    EXPECT(CL_INVALID_ARG_INDEX, clSetKernelArgSVMPointer(kernel, 2, near));
    EXPECT(CL_INVALID_VALUE, clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 3, &far));
    EXPECT(CL_INVALID_OPERATION,
           clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof(cl_bool),
                               &(cl_bool){CL_TRUE}));
    OK(clReleaseKernel(kernel));
    OK(clEnqueueSVMFree(queue, 2, (void *[]){near, far}, NULL, NULL, 0, NULL, NULL));
    OK(clFinish(queue));
    EXPECT(CL_INVALID_VALUE,
           clEnqueueSVMMigrateMem(queue, 1, (const void *[]){far}, NULL, 0, 0, NULL, NULL));
}

static void CL_CALLBACK count_and_free(cl_command_queue on, cl_uint count, void *pointers[],
                                       void *freed)
{
    CHECK(on == queue);
    for (cl_uint i = 0; i < count; i++)
        clSVMFree(context, pointers[i]);
    *(cl_uint *)freed = count;
}

static void check_commands(void)
{
    char *bytes = svm(16), text[17] = "";
    OK(clEnqueueSVMMemFill(queue, bytes, "ab", 2, 16, 0, NULL, NULL));
    OK(clEnqueueSVMMemcpy(queue, CL_FALSE, bytes + 1, "xyz", 3, 0, NULL, NULL));
    OK(clEnqueueSVMMemcpy(queue, CL_FALSE, bytes + 12, bytes, 4, 0, NULL, NULL));
    OK(clEnqueueSVMMemcpy(queue, CL_FALSE, bytes, bytes, 0, 0, NULL, NULL));
    OK(clEnqueueSVMMigrateMem(queue, 1, (const void *[]){bytes + 8}, (size_t[]){8}, 0, 0, NULL,
                              NULL));
    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, text, bytes, 16, 0, NULL, NULL));
    CHECK(strcmp(text, "axyzababababaxyz") == 0);

    EXPECT(CL_MEM_COPY_OVERLAP, clEnqueueSVMMemcpy(queue, 1, bytes, bytes + 3, 4, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE, clEnqueueSVMMemcpy(queue, 1, text, bytes + 1, 16, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE, clEnqueueSVMMemFill(queue, bytes + 1, "ab", 2, 2, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE, clEnqueueSVMMemFill(queue, bytes, "ab", 2, 18, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE, clEnqueueSVMMap(queue, 1, CL_MAP_READ, bytes, 0, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE, clEnqueueSVMFree(queue, 1, NULL, NULL, NULL, 0, NULL, NULL));

    cl_uint freed = 0;
    cl_event gate = create_user_event();
    void *list[] = {bytes};
    OK(clEnqueueSVMFree(queue, 1, list, count_and_free, &freed, 1, &gate, NULL));
    EXPECT(0, freed);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    EXPECT(1, freed);
    OK(clReleaseEvent(gate));
}

static void check_buffers(void)
{
    char *bytes = svm(512);
    REFUSED(CL_INVALID_BUFFER_SIZE,
            clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 512, bytes + 1, &error));
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 256, bytes + 128, &error);
    cl_mem part = create_part(buffer, 128, 8), copy = create_buffer(8, bytes);
    CHECK(memory_info(part, CL_MEM_USES_SVM_POINTER) &&
          !memory_info(copy, CL_MEM_USES_SVM_POINTER));
    CHECK(!memory_info(buffer, CL_MEM_ASSOCIATED_MEMOBJECT) && !memory_info(buffer, CL_MEM_OFFSET));
    EXPECT(128, memory_info(part, CL_MEM_OFFSET));
    OK(clEnqueueWriteBuffer(queue, part, CL_TRUE, 0, 6, "hello", 0, NULL, NULL));
    CHECK(strcmp(bytes + 256, "hello") == 0);
    OK(clReleaseMemObject(copy));
    OK(clReleaseMemObject(part));
    OK(clReleaseMemObject(buffer));
    clSVMFree(context, bytes);
}

static bool uses_vector_entry(cl_kernel kernel, const struct report *report)
{
    OK(launch(kernel, 1, 1));
    OK(clFinish(queue));
    return report->used_vector_entry;
}

/* The kernel could be led to an allocation that is not among its arguments. */
static void check_entry_choice(void)
{
    struct report *report = svm(sizeof *report), zeros = {0};
    cl_kernel kernel = probe_kernel("report");
    OK(clSetKernelArgSVMPointer(kernel, 0, report));
    EXPECT(CL_INVALID_ARG_VALUE, clSetKernelArgSVMPointer(kernel, 1, report));
    OK(clSetKernelArg(kernel, 1, 1, &zeros));
    OK(clSetKernelArg(kernel, 2, 1, NULL));
    OK(clSetKernelArg(kernel, 3, sizeof zeros.args.wide, &zeros));
    OK(clSetKernelArg(kernel, 4, sizeof zeros.args.odd, &zeros));
    OK(clSetKernelArg(kernel, 5, 1, NULL));
    CHECK(uses_vector_entry(kernel, report));
    void *large = svm(64 << 20);
    CHECK(!uses_vector_entry(kernel, report));
    clSVMFree(context, large);
    CHECK(uses_vector_entry(kernel, report));
    OK(clReleaseKernel(kernel));
    clSVMFree(context, report);
}

/* The vector code makes a record's two stores as one, which must not show if `from` overlaps. */
static void check_close_pointers(void)
{
    enum {
        ITEMS = 64
    };
    static const char pairs[] = "kernel void pairs(global int *to, global int *from)\n"
                                "{\n"
                                "    int i = get_global_id(0);\n"
                                "    to[2 * i] = 5;\n"
                                "    to[2 * i + 1] = from[2 * i + FIELD] + 1;\n"
                                "}\n";
    cl_int *all = svm((2 * ITEMS + 1) * sizeof *all), *to = all + 1;
    for (int field = 0; field < 2; field++) {
        memset(to, 0, (size_t)2 * ITEMS * sizeof *to);
        cl_kernel kernel =
            take_kernel(source_program(pairs), field ? "-DFIELD=1" : "-DFIELD=0", "pairs");
        OK(clSetKernelArgSVMPointer(kernel, 0, to));
        OK(clSetKernelArgSVMPointer(kernel, 1, to - field));
        OK(launch(kernel, ITEMS, ITEMS));
        OK(clFinish(queue));
        for (int i = 0; i < 2 * ITEMS; i++)
            EXPECT(5 + (i % 2), to[i]);
        OK(clReleaseKernel(kernel));
    }
    clSVMFree(context, all);
}

void test_svm(void)
{
    open_device();
    check_refused_allocations();
    check_list();
    check_close_pointers();
    check_commands();
    check_buffers();
    check_entry_choice();
}
