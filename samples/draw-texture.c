/* A kernel paints an OpenGL texture, and OpenGL draws that at twice its size. EGL needs no window,
 * so the frame goes to a file. */
#include "samples/host.h"
#include "samples/image.h"

#define GL_GLEXT_PROTOTYPES
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SIDE = 256,
    FRAME = 2 * SIDE
};

static struct host open_shared(void)
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLContext own = eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API)
                         ? eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, NULL)
                         : NULL;
    if (!own || !eglMakeCurrent(display, NULL, NULL, own))
        host_fail("EGL cannot make an OpenGL context with no surface");

    struct host host = {0};
    host_need_device(&host, "ioc", CL_DEVICE_TYPE_CPU);
    const cl_context_properties list[] = {CL_GL_CONTEXT_KHR, (cl_context_properties)own,
                                          CL_EGL_DISPLAY_KHR, (cl_context_properties)display, 0};
    cl_int status;
    host.context = clCreateContext(list, 1, &host.device, NULL, NULL, &status);
    host_check(status, "clCreateContext");
    host.queue = clCreateCommandQueue(host.context, host.device, 0, &status);
    host_check(status, "clCreateCommandQueue");
    return host;
}

/* With cl_khr_gl_event, neither side has to be waited for. */
static void paint(const struct host *host, GLuint texture)
{
    cl_int status;
    cl_mem image =
        clCreateFromGLTexture(host->context, CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, texture, &status);
    host_check(status, "clCreateFromGLTexture");
    cl_program program = host_load_binary(host, BINARY);
    cl_kernel kernel = host_create_kernel(program, "paint");
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&image));
    CHECK(clEnqueueAcquireGLObjects(host->queue, 1, &image, 0, NULL, NULL));
    CHECK(clEnqueueNDRangeKernel(host->queue, kernel, 2, NULL, (size_t[]){SIDE, SIDE}, NULL, 0,
                                 NULL, NULL));
    CHECK(clEnqueueReleaseGLObjects(host->queue, 1, &image, 0, NULL, NULL));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(program));
    CHECK(clReleaseMemObject(image));
}

static void draw(GLuint texture, uint8_t *pixels)
{
    GLuint frames[2], screen;
    glCreateFramebuffers(2, frames);
    glCreateRenderbuffers(1, &screen);
    glNamedRenderbufferStorage(screen, GL_RGBA8, FRAME, FRAME);
    glNamedFramebufferTexture(frames[0], GL_COLOR_ATTACHMENT0, texture, 0);
    glNamedFramebufferRenderbuffer(frames[1], GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, screen);
    glBlitNamedFramebuffer(frames[0], frames[1], 0, 0, SIDE, SIDE, 0, 0, FRAME, FRAME,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, frames[1]);
    glReadPixels(0, 0, FRAME, FRAME, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void check(const uint8_t *pixel)
{
    for (int i = 0; i < FRAME * FRAME; i++, pixel += 4) {
        int x = i % FRAME / 2 - SIDE / 2, y = i / FRAME / 2 - SIDE / 2;
        if (pixel[0] != (x * x + y * y) / 64 % 256 || pixel[2] != y + SIDE / 2)
            host_fail("pixel %d of the frame is wrong", i);
    }
}

int main(int argc, char **argv)
{
    if (argc != 2 || argv[1][0] == '-')
        host_fail("usage: draw-texture OUTPUT.png");
    struct host host = open_shared();
    GLuint texture;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, SIDE, SIDE);
    uint8_t *pixels = host_allocate((size_t)4 * FRAME * FRAME);
    paint(&host, texture);
    draw(texture, pixels);
    check(pixels);
    image_write_srgb(argv[1], FRAME, FRAME, pixels);
    printf("Drew with %s, and wrote %s\n", (const char *)glGetString(GL_RENDERER), argv[1]);
    free(pixels);
    host_close(&host);
    return 0;
}
