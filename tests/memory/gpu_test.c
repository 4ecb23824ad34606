/* In a context with a GPU, memory of each kind follows the work, or is refused where it cannot.
 */
#include "tests/memory/memory.h"
#include "tests/runtime/gpu_harness.h"

static const size_t square[3] = {2, 2, 1};

static cl_device_svm_capabilities has_svm;

static void check_refusal(cl_int status, const char *what)
{
    EXPECT(CL_INVALID_OPERATION, status);
    CHECK(strstr(take_reports(), what));
}

static void CL_CALLBACK double_first(void *args)
{
    **(cl_uint **)args *= 2;
}

static cl_int enqueue_native(cl_command_queue on, cl_mem buffer)
{
    void *address = NULL;
    return clEnqueueNativeKernel(on, double_first, &address, sizeof address, 1, &buffer,
                                 (const void *[]){&address}, 0, NULL, NULL);
}

/* The bytes under an image follow its buffer between the devices. */
static void check_image_on_buffer(cl_kernel mix)
{
    cl_uint pixels[4] = {1, 2, 3, 4};
    cl_mem buffer = create_buffer(sizeof pixels, pixels);
    cl_mem image = create_image(0, rgba_bytes, desc_2d(2, 2, buffer), NULL);
    queue = queues[GPU];
    check_refusal(enqueue_native(queue, buffer), "native kernels");
    enqueue_mix(queue, mix, buffer, buffer, 5, 4, NULL, NULL);
    OK(clFinish(queue));

    queue = queues[CPU];
    OK(fill_image(image, (cl_uint[]){9, 0, 0, 0}, (size_t[]){1, 2, 1}));
    OK(enqueue_native(queue, buffer));
    OK(clFinish(queue));
    enqueue_mix(queues[GPU], mix, buffer, buffer, 0, 4, NULL, NULL);
    OK(clFinish(queues[GPU]));
    OK(read_image(image, corner, square, pixels));
    const cl_uint before[4] = {18, mixed(2, 2, 5), 9, mixed(4, 4, 5)};
    for (size_t i = 0; i < COUNT(pixels); i++)
        EXPECT(mixed(before[i], before[i], 0), pixels[i]);
    OK(clReleaseMemObject(image));
    OK(clReleaseMemObject(buffer));
}

/* An image is written on one device, sampled on the other, and read back in three ways. */
static void check_images(unsigned writer, unsigned runner)
{
    static const char source[] =
        "kernel void shift(read_only image2d_t in, sampler_t how, write_only image2d_t out) {\n"
        "    int2 p = {get_global_id(0), get_global_id(1)};\n"
        "    write_imageui(out, p, read_imageui(in, how, p + (int2)(1, 0)));\n"
        "}";
    const cl_uint pixels[4] = {0x01020304, 0x05060708, 0x090a0b0c, 0x0d0e0f10};
    const cl_uint shifted[4] = {pixels[1], pixels[1], pixels[3], pixels[3]};
    cl_kernel shift = take_kernel(source_program(source), "", "shift");
    cl_mem in = create_2d(0, rgba_bytes, 2, 2), out = create_2d(0, rgba_bytes, 2, 2);
    cl_mem buffer = create_buffer(sizeof pixels, pixels);
    cl_sampler how =
        clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, &error);
    OK(clEnqueueWriteImage(queues[writer], in, CL_TRUE, corner, square, 0, 0, pixels, 0, NULL,
                           NULL));
    set_buffer(shift, 0, in);
    OK(clSetKernelArg(shift, 1, sizeof(cl_sampler), &how));
    set_buffer(shift, 2, out);
    OK(clEnqueueNDRangeKernel(queues[runner], shift, 2, NULL, square, NULL, 0, NULL, NULL));
    OK(clEnqueueCopyImageToBuffer(queues[runner], out, buffer, corner, square, 0, 0, NULL, NULL));
    OK(clFinish(queues[runner]));

    queue = queues[writer];
    cl_uint read[4] = {0}, copied[4] = {0};
    size_t pitch;
    OK(read_image(out, corner, square, read));
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof copied, copied, 0, NULL, NULL));
    char *mapped = clEnqueueMapImage(queue, out, CL_TRUE, CL_MAP_READ, corner, square, &pitch, NULL,
                                     0, NULL, NULL, &error);
    CHECK(memcmp(read, shifted, sizeof read) == 0 && memcmp(copied, shifted, sizeof copied) == 0);
    CHECK(mapped && memcmp(mapped + pitch, shifted + 2, 2 * sizeof *shifted) == 0);
    OK(clEnqueueUnmapMemObject(queue, out, mapped, 0, NULL, NULL));
    OK(clFinish(queue));
    OK(clReleaseSampler(how) | clReleaseKernel(shift) | clReleaseMemObject(buffer));
    OK(clReleaseMemObject(in) | clReleaseMemObject(out));
}

/* Each device in turn follows a pointer that is in memory. Oclgrind has no such memory. */
static void check_coarse_svm(void)
{
    cl_kernel triple = take_kernel(
        source_program("kernel void triple(global ulong *p) { *(global uint *)*p *= 3; }"), "",
        "triple");
    cl_uint **link = clSVMAlloc(context, 0, 2 * sizeof *link, 0);
    cl_uint *value = clSVMAlloc(context, 0, sizeof *value, 0), read = 0;
    CHECK(link && value);
    queue = queues[GPU];
    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, link + 1, &value, sizeof value, 0, NULL, NULL));
    OK(clEnqueueSVMMemFill(queue, value, &(cl_uint){5}, sizeof *value, sizeof *value, 0, NULL,
                           NULL));
    OK(clFinish(queue));
    OK(clSetKernelArgSVMPointer(triple, 0, link + 1));
    OK(clSetKernelExecInfo(triple, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof value, &value));
    for (int turn = 0; turn < 3; turn++) {
        queue = queues[turn == 1 ? CPU : GPU];
        OK(launch(triple, 1, 1));
        OK(clFinish(queue));
    }
    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, value, sizeof *value, 0, NULL, NULL));
    read = *value;
    OK(clEnqueueSVMUnmap(queue, value, 0, NULL, NULL));
    OK(clEnqueueSVMFree(queue, 2, (void *[]){link, value}, NULL, NULL, 0, NULL, NULL));
    OK(clFinish(queue) | clReleaseKernel(triple));
    EXPECT(135, read);
}

static void check_svm(cl_kernel mix)
{
    cl_uint *value = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof *value, 0);
    CHECK(value);
    *value = 3;
    OK(clSetKernelArgSVMPointer(mix, 0, value));
    OK(clSetKernelArgSVMPointer(mix, 1, value));
    queue = queues[GPU];
    check_refusal(launch(mix, 1, 1), "shared virtual memory");
    if (!has_svm)
        check_refusal(clEnqueueSVMUnmap(queue, value, 0, NULL, NULL), "shared virtual memory");
    queue = queues[CPU];
    OK(launch(mix, 1, 1));
    OK(clFinish(queue));
    EXPECT(mixed(3, 3, 0), *value);
    clSVMFree(context, value);
}

static void check_without_cpu(void)
{
    cl_uint count = 1;
    context = clCreateContext(NULL, 1, &devices[GPU], NULL, NULL, &error);
    OK(clReleaseMemObject(create_2d(0, rgba_bytes, 2, 2)));
    OK(clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_IMAGE2D, 0, NULL, &count));
    CHECK(count > 0 && !clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 4, 0));
    OK(clReleaseContext(context));
}

void test_gpu(void)
{
    open_both();
    cl_kernel mix = take_kernel(source_program(mix_source), "", "mix_in");
    check_image_on_buffer(mix);
    check_images(CPU, GPU);
    check_images(GPU, CPU);
    check_images(GPU, GPU);
    OK(clGetDeviceInfo(devices[GPU], CL_DEVICE_SVM_CAPABILITIES, sizeof has_svm, &has_svm, NULL));
    check_svm(mix);
    if (has_svm)
        check_coarse_svm();
    cl_uint sub_groups;
    OK(clGetDeviceInfo(devices[GPU], CL_DEVICE_MAX_NUM_SUB_GROUPS, sizeof sub_groups, &sub_groups,
                       NULL));
    EXPECT(sub_groups ? CL_SUCCESS : CL_INVALID_OPERATION,
           clGetKernelSubGroupInfo(mix, devices[GPU], CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, NULL, 0,
                                   NULL, NULL));
    OK(clReleaseKernel(mix));
    OK(clReleaseCommandQueue(queues[CPU]));
    OK(clReleaseCommandQueue(queues[GPU]));
    OK(clReleaseContext(context));
    check_without_cpu();
}
