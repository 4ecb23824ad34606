/* Sharing with OpenGL through EGL, with no window. Mesa's llvmpipe is enough. */
#include "tests/runtime/gpu_harness.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

enum {
    WIDTH = 256, /* the runtime pads such rows */
    HEIGHT = 4,
    DEPTH = 3,
    TEXELS = WIDTH * HEIGHT * DEPTH
};

static cl_uint from_gl[TEXELS], from_cl[TEXELS], seen[TEXELS];
static const size_t corner[3];

static void open_shared(cl_device_type type)
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        skip("EGL has no display without a surface");
    EGLContext own = eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, NULL);
    CHECK(own && eglMakeCurrent(display, NULL, NULL, own));

    open_device();
    REFUSED(CL_INVALID_CONTEXT, clCreateFromGLBuffer(context, 0, 1, &error));
    close_device();
    OK(clGetDeviceIDs(platform, type, 1, &device, NULL));
    cl_context_properties list[] = {CL_GL_CONTEXT_KHR, 1, CL_EGL_DISPLAY_KHR, (intptr_t)display, 0};
    REFUSED(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
            clCreateContext(list, 1, &device, NULL, NULL, &error));
    list[1] = (intptr_t)own;
    context = clCreateContext(list, 1, &device, NULL, NULL, &error);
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

static void test_sharing(void)
{
    uint64_t seed = 1;
    for (int i = 0; i < TEXELS; i++) {
        from_gl[i] = next_random(&seed);
        from_cl[i] = next_random(&seed);
    }
    open_shared(CL_DEVICE_TYPE_CPU);
    check_buffers();
    check_texture(GL_TEXTURE_1D, 1, 1);
    check_texture(GL_TEXTURE_1D_ARRAY, HEIGHT, 1);
    check_texture(GL_TEXTURE_2D, HEIGHT, 1);
    check_texture(GL_TEXTURE_2D_ARRAY, HEIGHT, DEPTH);
    check_texture(GL_TEXTURE_3D, HEIGHT, DEPTH);
    check_renderbuffer();
    check_fence();
    EXPECT(GL_NO_ERROR, glGetError());
    close_device();
}

/* The second round must not find the first one's bytes still on the GPU. */
static void test_gpu(void)
{
    register_oclgrind();
    /* Loaded after Mesa, Oclgrind's LLVM 14 would bind to symbols of Mesa's LLVM 15. */
    OK(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    open_shared(CL_DEVICE_TYPE_GPU);
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, WIDTH * sizeof *seen, NULL, GL_DYNAMIC_DRAW);
    cl_mem shared = clCreateFromGLBuffer(context, 0, buffer, &error);
    cl_kernel mix = take_kernel(source_program(mix_source), "", "mix_in");
    for (cl_uint round = 1; round <= 2; round++) {
        for (cl_uint i = 0; i < WIDTH; i++)
            from_gl[i] = i * round;
        glNamedBufferSubData(buffer, 0, WIDTH * sizeof *seen, from_gl);
        OK(clEnqueueAcquireGLObjects(queue, 1, &shared, 0, NULL, NULL));
        enqueue_mix(queue, mix, shared, shared, 5, WIDTH, NULL, NULL);
        OK(clEnqueueReleaseGLObjects(queue, 1, &shared, 0, NULL, NULL));
        glGetNamedBufferSubData(buffer, 0, WIDTH * sizeof *seen, seen);
        for (cl_uint i = 0; i < WIDTH; i++)
            EXPECT(mixed(from_gl[i], from_gl[i], 5), seen[i]);
    }
    glDeleteBuffers(1, &buffer);
    OK(clEnqueueAcquireGLObjects(queue, 1, &shared, 0, NULL, NULL));
    EXPECT(CL_INVALID_GL_OBJECT, clFinish(queue));
    OK(clReleaseKernel(mix));
    OK(clReleaseMemObject(shared));
    close_device();
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv, (struct suite[]){{"sharing", test_sharing}, {"gpu", test_gpu}}, 2);
}
