#include "runtime-loader/gpu/opengl.h"

#include "runtime-loader/gpu/query.h"
#include "runtime-loader/gpu/replicas.h"

#include <stdio.h>
#include <stdlib.h>

struct properties {
    cl_context_properties list[7];
};

static struct properties properties_for(const struct gpu *gpu, struct gl_origin origin)
{
    return (struct properties){
        {CL_CONTEXT_PLATFORM, (cl_context_properties)gpu->platform, CL_GL_CONTEXT_KHR,
         (cl_context_properties)origin.context,
         origin.egl_display ? CL_EGL_DISPLAY_KHR : CL_GLX_DISPLAY_KHR,
         (cl_context_properties)(origin.egl_display ? origin.egl_display : origin.glx_display)}};
}

static bool can_share(const struct gpu *gpu)
{
    const cl_icd_dispatch *driver = gpu->driver;
    return driver_has_extension(gpu->handle, "cl_khr_gl_sharing") && driver->clCreateFromGLBuffer &&
           driver->clCreateFromGLRenderbuffer && driver->clCreateFromGLTexture &&
           driver->clEnqueueAcquireGLObjects && driver->clEnqueueReleaseGLObjects &&
           driver->clGetImageInfo;
}

bool gpu_gl_is_home(cl_device_id device, struct gl_origin origin)
{
    struct gpu *gpu = gpu_of(device);
    if (!can_share(gpu) || !gpu->driver->clGetGLContextInfoKHR)
        return false;
    struct properties properties = properties_for(gpu, origin);
    cl_device_id home = NULL;
    gpu_enter(gpu);
    gpu->driver->clGetGLContextInfoKHR(properties.list, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR,
                                       sizeof(cl_device_id), (void *)&home, NULL);
    gpu_leave(gpu);
    return home == gpu->handle;
}

static void log_outcome(const char *what, cl_int status)
{
    if (gpu_log_is_on() && status == CL_SUCCESS)
        (void)fprintf(stderr, "ioc: the GPU's driver shares an OpenGL %s\n", what);
    else if (gpu_log_is_on())
        (void)fprintf(stderr, "ioc: the GPU's driver refuses an OpenGL %s: error %d\n", what,
                      status);
}

struct opening {
    struct gpu_link *link;
    struct properties properties;
};

static cl_int open_link(const struct gl *gl, void *data)
{
    (void)gl;
    const struct opening *opening = data;
    return gpu_link_open_with(opening->link, opening->properties.list);
}

void gpu_gl_open(cl_context context)
{
    for (cl_uint i = 0; context->links && !context->gl_link && i < context->device_count; i++) {
        struct gpu_link *link = &context->links[i];
        if (!link->gpu || !can_share(link->gpu))
            continue;
        struct opening opening = {link, properties_for(link->gpu, gl_share_own(context->gl))};
        log_outcome("context", gl_share_run(context->gl, open_link, &opening));
        if (link->context)
            context->gl_link = link;
    }
}

/* The application's flags bind only its kernels: commands may still read and write the object. */
static cl_mem create_handle(const struct gpu_link *link, const struct gl_object *object,
                            cl_int *status)
{
    const cl_icd_dispatch *driver = link->gpu->driver;
    if (object->kind == CL_GL_OBJECT_BUFFER)
        return driver->clCreateFromGLBuffer(link->context, CL_MEM_READ_WRITE, object->name, status);
    if (object->kind == CL_GL_OBJECT_RENDERBUFFER)
        return driver->clCreateFromGLRenderbuffer(link->context, CL_MEM_READ_WRITE, object->name,
                                                  status);
    return driver->clCreateFromGLTexture(link->context, CL_MEM_READ_WRITE, object->target,
                                         object->level, object->name, status);
}

/* A driver may choose BGRA for GL_RGBA8, and the application has been told otherwise. */
static bool has_our_format(const cl_icd_dispatch *driver, cl_mem handle, cl_mem image)
{
    const struct cpu_image_format *ours = &image->image.descriptor.format;
    cl_image_format format = {0};
    driver->clGetImageInfo(handle, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    return format.image_channel_order == ours->channel_order &&
           format.image_channel_data_type == ours->channel_type;
}

static cl_int adopt(const struct gl *gl, void *data)
{
    (void)gl;
    cl_mem memory = data;
    const struct gpu_link *link = memory->context->gl_link;
    cl_int status = CL_OUT_OF_RESOURCES;
    gpu_enter(link->gpu);
    cl_mem handle = create_handle(link, &memory->gl, &status);
    if (handle && memory_is_image(memory) && !has_our_format(link->gpu->driver, handle, memory)) {
        link->gpu->driver->clReleaseMemObject(handle);
        handle = NULL;
        status = CL_IMAGE_FORMAT_MISMATCH;
    }
    gpu_leave(link->gpu);
    replicas_set_handle(memory, link, handle);
    memory->gl.is_in_driver = handle;
    return status;
}

/* A buffer texture's bytes belong to a buffer of ours, which the driver knows nothing of. */
void gpu_gl_adopt(cl_mem memory)
{
    if (memory->context->gl_link && !memory->parent)
        log_outcome("object", gl_share_run(memory->context->gl, adopt, memory));
}

/* With no cl_khr_gl_event in the driver, OpenGL may use an object only after clFinish. */
static cl_int pass(const struct gpu_link *link, const cl_mem *handles, cl_uint count, bool is_to_gl)
{
    const cl_icd_dispatch *driver = link->gpu->driver;
    gpu_enter(link->gpu);
    cl_int status =
        (is_to_gl ? driver->clEnqueueReleaseGLObjects
                  : driver->clEnqueueAcquireGLObjects)(link->queue, count, handles, 0, NULL, NULL);
    status = gpu_link_await(link, link->queue, status, NULL, NULL);
    gpu_leave(link->gpu);
    return status;
}

static cl_int forget(const struct gl *gl, void *data)
{
    (void)gl;
    cl_mem memory = data;
    const struct gpu_link *link = memory->context->gl_link;
    cl_mem handle = replicas_handle(memory, link);
    if (memory->gl.is_acquired)
        (void)pass(link, &handle, 1, true);
    gpu_enter(link->gpu);
    link->gpu->driver->clReleaseMemObject(handle);
    gpu_leave(link->gpu);
    replicas_set_handle(memory, link, NULL);
    return CL_SUCCESS;
}

/* If the display has been closed, the handle goes with the other replicas. */
void gpu_gl_forget(cl_mem memory)
{
    if (memory->gl.is_in_driver)
        (void)gl_share_run(memory->context->gl, forget, memory);
}

/* To release brings back what other devices wrote, and to acquire makes their copies stale. */
static cl_int prepare(const struct gl *gl, cl_mem memory, bool is_to_gl)
{
    if (!is_to_gl && !gl_is_intact(gl, memory))
        return CL_INVALID_GL_OBJECT;
    struct use use = {memory, 0, memory->size, is_to_gl ? ACCESS_READ : ACCESS_OVERWRITE};
    return replicas_acquire(&use, memory->context->gl_link);
}

/* A driver refuses to acquire or release an object twice, and an application may ask for that. */
cl_int gpu_gl_transfer(const struct gl *gl, const struct gl_transfer *transfer)
{
    const struct gpu_link *link = transfer->count ? transfer->objects[0]->context->gl_link : NULL;
    if (!link)
        return CL_SUCCESS;
    cl_mem *changed = calloc(transfer->count, 2 * sizeof(cl_mem));
    if (!changed)
        return CL_OUT_OF_HOST_MEMORY;
    cl_mem *handles = changed + transfer->count;
    cl_uint count = 0;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < transfer->count && status == CL_SUCCESS; i++) {
        cl_mem memory = transfer->objects[i];
        if (!memory->gl.is_in_driver || memory->gl.is_acquired != transfer->is_to_gl)
            continue;
        status = prepare(gl, memory, transfer->is_to_gl);
        memory->gl.is_acquired = !transfer->is_to_gl;
        changed[count] = memory;
        handles[count++] = replicas_handle(memory, link);
    }
    if (status == CL_SUCCESS && count)
        status = pass(link, handles, count, transfer->is_to_gl);
    for (cl_uint i = 0; status != CL_SUCCESS && i < count; i++)
        changed[i]->gl.is_acquired = transfer->is_to_gl;
    free((void *)changed);
    return status;
}
