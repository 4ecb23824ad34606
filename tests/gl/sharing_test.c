/* Sharing with OpenGL through EGL, with no window. Mesa's llvmpipe is enough. */
#include "tests/gl/mock_sharing.h"
#include "tests/runtime/gpu_harness.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdio.h>
#include <unistd.h>

enum {
    WIDTH = 256, /* the runtime pads such rows */
    HEIGHT = 4,
    DEPTH = 3,
    TEXELS = WIDTH * HEIGHT * DEPTH
};

static cl_uint from_gl[TEXELS], from_cl[TEXELS], seen[TEXELS];
static const size_t corner[3];

static cl_context_properties sharing[] = {
    CL_GL_CONTEXT_KHR, 0, CL_EGL_DISPLAY_KHR, 0, CL_CONTEXT_PLATFORM, 0, 0};

static bool open_display(EGLDisplay display)
{
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return false;
    EGLContext own = eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, NULL);
    sharing[1] = (intptr_t)own;
    sharing[3] = (intptr_t)display;
    return own && eglMakeCurrent(display, NULL, NULL, own);
}

static void open_surfaceless(void)
{
    if (!open_display(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL)))
        skip("EGL has no display without a surface");
}

static void open_shared(cl_device_type type)
{
    open_device();
    REFUSED(CL_INVALID_CONTEXT, clCreateFromGLBuffer(context, 0, 1, &error));
    close_device();
    OK(clGetDeviceIDs(platform, type, 1, &device, NULL));
    cl_context_properties wrong[] = {CL_GL_CONTEXT_KHR, 1, CL_EGL_DISPLAY_KHR, sharing[3], 0};
    REFUSED(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
            clCreateContext(wrong, 1, &device, NULL, NULL, &error));
    sharing[5] = (intptr_t)platform;
    context = clCreateContext(sharing, 1, &device, NULL, NULL, &error);
    OK(error);
    queue = create_queue(0);
}

/* OpenCL must see `from_gl`, and then puts `from_cl` in its place. Nothing waits explicitly. */
static void exchange(cl_mem memory, const size_t size[3])
{
    OK(error);
    size_t bytes = size[0] * size[1] * size[2] * sizeof *seen;
    cl_gl_object_type kind;
    OK(clGetGLObjectInfo(memory, &kind, NULL));
    OK(clEnqueueAcquireGLObjects(queue, 1, &memory, 0, NULL, NULL));
    if (kind == CL_GL_OBJECT_BUFFER) {
        OK(clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, bytes, seen, 0, NULL, NULL));
        OK(clEnqueueWriteBuffer(queue, memory, CL_FALSE, 0, bytes, from_cl, 0, NULL, NULL));
    } else {
        OK(clEnqueueReadImage(queue, memory, CL_FALSE, corner, size, 0, 0, seen, 0, NULL, NULL));
        OK(clEnqueueWriteImage(queue, memory, CL_FALSE, corner, size, 0, 0, from_cl, 0, NULL,
                               NULL));
    }
    OK(clEnqueueReleaseGLObjects(queue, 1, &memory, 0, NULL, NULL));
    CHECK(memcmp(seen, from_gl, bytes) == 0);
    OK(clReleaseMemObject(memory));
}

static void check_buffers(void)
{
    GLuint buffer, texture;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, sizeof from_gl, NULL, GL_DYNAMIC_DRAW);
    glCreateTextures(GL_TEXTURE_BUFFER, 1, &texture);
    glTextureBuffer(texture, GL_R32UI, buffer);
    for (int as_texture = 0; as_texture < 2; as_texture++) {
        glNamedBufferSubData(buffer, 0, sizeof from_gl, from_gl);
        exchange(as_texture
                     ? clCreateFromGLTexture(context, 0, GL_TEXTURE_BUFFER, 0, texture, &error)
                     : clCreateFromGLBuffer(context, 0, buffer, &error),
                 (size_t[]){TEXELS, 1, 1});
        glGetNamedBufferSubData(buffer, 0, sizeof seen, seen);
        CHECK(memcmp(seen, from_cl, sizeof seen) == 0);
    }
    REFUSED(CL_INVALID_GL_OBJECT, clCreateFromGLBuffer(context, 0, buffer + 100, &error));
    REFUSED(CL_INVALID_GL_OBJECT,
            clCreateFromGLTexture(context, 0, GL_TEXTURE_2D, 0, texture, &error));
    REFUSED(CL_INVALID_VALUE,
            clCreateFromGLTexture(context, 0, GL_ARRAY_BUFFER, 0, buffer, &error));

    cl_mem orphan = clCreateFromGLBuffer(context, 0, buffer, &error);
    glDeleteBuffers(1, &buffer);
    OK(clEnqueueAcquireGLObjects(queue, 1, &orphan, 0, NULL, NULL));
    EXPECT(CL_INVALID_GL_OBJECT, clFinish(queue));
    OK(clReleaseMemObject(orphan));
}

/* It shares level 1. */
static void check_texture(GLenum target, GLsizei height, GLsizei depth)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    if (depth > 1)
        glTexImage3D(target, 1, GL_RGBA8, WIDTH, height, depth, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     from_gl);
    else if (height > 1)
        glTexImage2D(target, 1, GL_RGBA8, WIDTH, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, from_gl);
    else
        glTexImage1D(target, 1, GL_RGBA8, WIDTH, 0, GL_RGBA, GL_UNSIGNED_BYTE, from_gl);
    REFUSED(CL_INVALID_MIP_LEVEL, clCreateFromGLTexture(context, 0, target, 2, texture, &error));
    exchange(clCreateFromGLTexture(context, 0, target, 1, texture, &error),
             (size_t[]){WIDTH, height, depth});
    glGetTexImage(target, 1, GL_RGBA, GL_UNSIGNED_BYTE, seen);
    CHECK(memcmp(seen, from_cl, sizeof *seen * WIDTH * height * depth) == 0);
}

static void check_renderbuffer(void)
{
    GLuint texture, renderbuffer, frame;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, WIDTH, HEIGHT);
    glTextureSubImage2D(texture, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, from_gl);
    glCreateRenderbuffers(1, &renderbuffer);
    glNamedRenderbufferStorage(renderbuffer, GL_RGBA8, WIDTH, HEIGHT);
    glCopyImageSubData(texture, GL_TEXTURE_2D, 0, 0, 0, 0, renderbuffer, GL_RENDERBUFFER, 0, 0, 0,
                       0, WIDTH, HEIGHT, 1);
    exchange(clCreateFromGLRenderbuffer(context, 0, renderbuffer, &error),
             (size_t[]){WIDTH, HEIGHT, 1});
    glGenFramebuffers(1, &frame);
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, seen);
    CHECK(memcmp(seen, from_cl, sizeof *seen * WIDTH * HEIGHT) == 0);
}

static void check_fence(void)
{
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    cl_event event = clCreateEventFromGLsyncKHR(context, fence, &error);
    OK(clWaitForEvents(1, &event));
    OK(clReleaseEvent(event));
    glDeleteSync(fence);
    REFUSED(CL_INVALID_GL_OBJECT, clCreateEventFromGLsyncKHR(context, fence, &error));
}

static void check_every_kind(void)
{
    uint64_t seed = 1;
    for (int i = 0; i < TEXELS; i++) {
        from_gl[i] = next_random(&seed);
        from_cl[i] = next_random(&seed);
    }
    check_buffers();
    check_texture(GL_TEXTURE_1D, 1, 1);
    check_texture(GL_TEXTURE_1D_ARRAY, HEIGHT, 1);
    check_texture(GL_TEXTURE_2D, HEIGHT, 1);
    check_texture(GL_TEXTURE_2D_ARRAY, HEIGHT, DEPTH);
    check_texture(GL_TEXTURE_3D, HEIGHT, DEPTH);
    check_renderbuffer();
    check_fence();
    EXPECT(GL_NO_ERROR, glGetError());
}

static void test_sharing(void)
{
    open_surfaceless();
    open_shared(CL_DEVICE_TYPE_CPU);
    check_every_kind();
    close_device();
}

/* A later round must not find an earlier one's bytes. The three queues acquire, run and release. */
static void check_kernel_on_buffer(cl_command_queue first, cl_command_queue on,
                                   cl_command_queue last)
{
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, WIDTH * sizeof *seen, NULL, GL_DYNAMIC_DRAW);
    cl_mem shared = clCreateFromGLBuffer(context, 0, buffer, &error);
    cl_kernel mix = take_kernel(source_program(mix_source), "", "mix_in");
    for (cl_uint round = 1; round <= 2; round++) {
        for (cl_uint i = 0; i < WIDTH; i++)
            from_gl[i] = i * round;
        glNamedBufferSubData(buffer, 0, WIDTH * sizeof *seen, from_gl);
        cl_event events[2];
        OK(clEnqueueAcquireGLObjects(first, 1, &shared, 0, NULL, &events[0]));
        enqueue_mix(on, mix, shared, shared, 5, WIDTH, events[0], &events[1]);
        OK(clEnqueueReleaseGLObjects(last, 1, &shared, 1, &events[1], NULL));
        release_events(events, 2);
        glGetNamedBufferSubData(buffer, 0, WIDTH * sizeof *seen, seen);
        for (cl_uint i = 0; i < WIDTH; i++)
            EXPECT(mixed(from_gl[i], from_gl[i], 5), seen[i]);
    }
    glDeleteBuffers(1, &buffer);
    OK(clEnqueueAcquireGLObjects(first, 1, &shared, 0, NULL, NULL));
    EXPECT(CL_INVALID_GL_OBJECT, clFinish(first));
    OK(clReleaseKernel(mix));
    OK(clReleaseMemObject(shared));
}

static void check_kernel_on_textures(void)
{
    static const char source[] =
        "kernel void turn(read_only image2d_t in, write_only image2d_t out) {\n"
        "    int2 p = {get_global_id(0), get_global_id(1)};\n"
        "    write_imageui(out, p, read_imageui(in, p).wxyz);\n"
        "}";
    cl_kernel turn = take_kernel(source_program(source), "", "turn");
    for (cl_uint i = 0; i < WIDTH * HEIGHT; i++)
        from_gl[i] = i * 2654435761u;
    GLuint textures[2];
    cl_mem images[2];
    glCreateTextures(GL_TEXTURE_2D, 2, textures);
    for (cl_uint i = 0; i < 2; i++) {
        glTextureStorage2D(textures[i], 1, GL_RGBA8UI, WIDTH, HEIGHT);
        glTextureParameteri(textures[i], GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTextureParameteri(textures[i], GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glTextureSubImage2D(textures[i], 0, 0, 0, WIDTH, HEIGHT, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE,
                            from_gl);
        images[i] = clCreateFromGLTexture(context, i ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY,
                                          GL_TEXTURE_2D, 0, textures[i], &error);
        set_buffer(turn, i, images[i]);
    }
    OK(clEnqueueAcquireGLObjects(queue, 2, images, 0, NULL, NULL));
    OK(clEnqueueNDRangeKernel(queue, turn, 2, NULL, (size_t[]){WIDTH, HEIGHT}, NULL, 0, NULL,
                              NULL));
    OK(clEnqueueReleaseGLObjects(queue, 2, images, 0, NULL, NULL));
    glGetTextureImage(textures[1], 0, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, sizeof seen, seen);
    for (cl_uint i = 0; i < WIDTH * HEIGHT; i++)
        EXPECT(from_gl[i] << 8 | from_gl[i] >> 24, seen[i]);
    OK(clReleaseKernel(turn));
    OK(clReleaseMemObject(images[0]));
    OK(clReleaseMemObject(images[1]));
}

static void check_kernels(void)
{
    check_kernel_on_buffer(queue, queue, queue);
    check_kernel_on_textures();
}

static cl_device_type current_device_type(void)
{
    cl_device_id current;
    cl_device_type type;
    OK(clGetGLContextInfoKHR(sharing, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof(cl_device_id),
                             (void *)&current, NULL));
    OK(clGetDeviceInfo(current, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    return type;
}

/* Loaded after Mesa, Oclgrind's LLVM 14 would bind to symbols of Mesa's LLVM 15. */
static void open_oclgrind(void)
{
    OK(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    open_surfaceless();
    open_shared(CL_DEVICE_TYPE_GPU);
}

static void test_gpu(void)
{
    register_oclgrind();
    open_oclgrind();
    EXPECT(CL_DEVICE_TYPE_CPU, current_device_type());
    check_kernels();
    close_device();
}

static void check_each_device_in_each_part(void)
{
    context = clCreateContextFromType(sharing, CL_DEVICE_TYPE_ALL, NULL, NULL, &error);
    OK(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, (void *)devices, NULL));
    for (int i = CPU; i <= GPU; i++) {
        device = devices[i];
        queue = queues[i] = create_queue(0);
    }
    for (int parts = 0; parts < 8; parts++)
        check_kernel_on_buffer(queues[parts & 1], queues[parts >> 1 & 1], queues[parts >> 2]);
    OK(clReleaseCommandQueue(queues[CPU]));
    close_device();
}

/* The mock fails the test if it is asked for anything twice, or keeps an acquired object. */
static void check_careless_application(void)
{
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, sizeof from_gl, from_gl, GL_DYNAMIC_DRAW);
    cl_mem shared = clCreateFromGLBuffer(context, 0, buffer, &error);
    OK(clEnqueueReleaseGLObjects(queue, 1, &shared, 0, NULL, NULL));
    OK(clEnqueueAcquireGLObjects(queue, 0, NULL, 0, NULL, NULL));
    mock.fails_next = true;
    OK(clEnqueueAcquireGLObjects(queue, 1, &shared, 0, NULL, NULL));
    EXPECT(CL_OUT_OF_RESOURCES, clFinish(queue));
    OK(clEnqueueAcquireGLObjects(queue, 2, (cl_mem[]){shared, shared}, 0, NULL, NULL));
    OK(clEnqueueAcquireGLObjects(queue, 1, &shared, 0, NULL, NULL));
    read_buffer(shared, sizeof seen, seen);
    CHECK(memcmp(seen, from_gl, sizeof seen) == 0);
    OK(clReleaseMemObject(shared));
}

static void test_driver(void)
{
    mock_install();
    open_oclgrind();
    EXPECT(CL_DEVICE_TYPE_GPU, current_device_type());
    check_kernels();
    EXPECT(3, mock.created);
    EXPECT(0, mock.host_transfers);
    check_careless_application();
    check_every_kind();
    close_device();
    check_each_device_in_each_part();

    for (mock.refuses = REFUSES_CONTEXT; mock.refuses <= SWAPS_CHANNELS; mock.refuses++) {
        mock.host_transfers = 0;
        open_shared(CL_DEVICE_TYPE_GPU);
        check_kernels();
        CHECK(mock.host_transfers > 0);
        close_device();
    }
    await_value(&mock.destroyed, mock.created);
}

static void open_first_egl_device(void)
{
    PFNEGLQUERYDEVICESEXTPROC list =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT found[16];
    EGLint count = 0;
    CHECK(list && list(COUNT(found), found, &count));
    for (EGLint i = 0; i < count; i++) {
        if (open_display(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, found[i], NULL)))
            return;
    }
    skip("EGL has no device with OpenGL");
}

/* The runtime's log tells whether the driver shared, so it is kept in a file for a while. */
static void test_real_gpu(void)
{
    const char *vendors = getenv("IOC_TEST_GPU_VENDORS");
    if (!vendors)
        skip("IOC_TEST_GPU_VENDORS is not set");
    setenv("IOC_GPU_VENDORS", vendors, 1);
    setenv("IOC_GPU_LOG", "1", 1);
    OK(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    open_first_egl_device();
    (void)fprintf(stderr, "OpenGL is %s\n", glGetString(GL_RENDERER));
    open_shared(CL_DEVICE_TYPE_GPU);
    check_kernels();
    check_every_kind();
    (void)fprintf(stderr, "the results are right\n");

    int own = dup(STDERR_FILENO);
    FILE *log = fopen("log", "we");
    CHECK(own >= 0 && log && dup2(fileno(log), STDERR_FILENO) >= 0);
    check_kernels();
    CHECK(dup2(own, STDERR_FILENO) >= 0 && fclose(log) == 0);
    size_t size;
    char *text = read_file("log", &size);
    CHECK(memmem(text, size, "shares", 6) && !memmem(text, size, "refuses", 7));
    free(text);
    EXPECT(CL_DEVICE_TYPE_GPU, current_device_type());
    close_device();
    check_each_device_in_each_part();
}

int main(int argc, char **argv)
{
    static const struct suite suites[] = {{"sharing", test_sharing},
                                          {"gpu", test_gpu},
                                          {"driver", test_driver},
                                          {"real-gpu", test_real_gpu}};
    return run_suite(argc, argv, suites, COUNT(suites));
}
