/* cl_khr_gl_sharing and cl_khr_gl_event. Unless a GPU's driver shares an object, it has bytes of
 * its own: to acquire it copies OpenGL's into them, and to release it copies them back. */
#include "runtime-loader/api/context.h"
#include "runtime-loader/api/event.h"
#include "runtime-loader/api/memory.h"
#include "runtime-loader/cpu/device.h"
#include "runtime-loader/gl/objects.h"
#include "runtime-loader/gpu/drivers.h"
#include "runtime-loader/gpu/opengl.h"
#include "runtime-loader/sched/schedule.h"

struct transfer_call {
    struct call call;
    struct gl_transfer transfer;
};

static bool is_shared(cl_context context)
{
    return object_is(context, OBJECT_CONTEXT) && context->gl;
}

/* Every device can share. */
static cl_int answer_devices(struct query query)
{
    cl_device_id devices[MAX_GPUS + 1];
    cl_uint count = 0;
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, MAX_GPUS + 1, devices, &count);
    return answer_bytes(query, (const void *)devices, count * sizeof(cl_device_id));
}

/* After the GPU that draws, the CPU shares with the fewest copies. */
static cl_int answer_current_device(struct query query, struct gl_origin origin)
{
    cl_uint count = 0;
    const cl_device_id *gpus = gpu_devices(&count);
    for (cl_uint i = 0; i < count; i++) {
        if (gpu_gl_is_home(gpus[i], origin))
            return answer_pointer(query, gpus[i]);
    }
    cl_device_id cpu = cpu_device();
    return answer_bytes(query, (const void *)&cpu, cpu ? sizeof(cl_device_id) : 0);
}

cl_int clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info name,
                             size_t size, void *value, size_t *size_ret)
{
    size_t count;
    struct gl_origin origin;
    cl_int status = context_read_properties(properties, &count, &origin);
    if (status != CL_SUCCESS)
        return status == CL_INVALID_PROPERTY ? CL_INVALID_VALUE : status;
    if (!origin.context)
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    struct query query = query_of(size, value, size_ret);
    if (name == CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR)
        return answer_current_device(query, origin);
    return name == CL_DEVICES_FOR_GL_CONTEXT_KHR ? answer_devices(query) : CL_INVALID_VALUE;
}

static cl_mem create_copy(cl_context context, cl_mem_flags flags, struct gl_description *found,
                          cl_int *errcode)
{
    cl_mem buffer = found->size ? clCreateBuffer(context, flags, found->size, NULL, errcode) : NULL;
    if (found->size && (!buffer || found->object.kind == CL_GL_OBJECT_BUFFER))
        return buffer;
    found->desc.mem_object = buffer;
    cl_mem image = clCreateImage(context, flags, &found->format, &found->desc, NULL, errcode);
    if (buffer)
        clReleaseMemObject(buffer);
    return image;
}

static cl_mem share_object(cl_context context, cl_mem_flags flags, struct gl_object object,
                           cl_int *errcode)
{
    if (!is_shared(context))
        return api_result(NULL, CL_INVALID_CONTEXT, errcode);
    if (flags & ~(cl_mem_flags)KERNEL_ACCESS_FLAGS)
        return api_result(NULL, CL_INVALID_VALUE, errcode);
    struct gl_description found = {.object = object};
    gl_share_finish_current(context->gl);
    cl_int status = gl_share_run(context->gl, gl_describe, &found);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);
    cl_mem memory = create_copy(context, flags, &found, errcode);
    if (memory) {
        memory->gl = found.object;
        gpu_gl_adopt(memory);
    }
    return memory;
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint bufobj,
                            cl_int *errcode)
{
    return share_object(context, flags,
                        (struct gl_object){.target = GL_ARRAY_BUFFER, .name = bufobj}, errcode);
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint renderbuffer,
                                  cl_int *errcode)
{
    return share_object(context, flags,
                        (struct gl_object){.target = GL_RENDERBUFFER, .name = renderbuffer},
                        errcode);
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                             cl_GLint miplevel, cl_GLuint texture, cl_int *errcode)
{
    bool is_texture = target != GL_ARRAY_BUFFER && target != GL_RENDERBUFFER;
    return share_object(
        context, flags,
        (struct gl_object){.target = is_texture ? target : 0, .name = texture, .level = miplevel},
        errcode);
}

cl_mem clCreateFromGLTexture2D(cl_context context, cl_mem_flags flags, cl_GLenum target,
                               cl_GLint miplevel, cl_GLuint texture, cl_int *errcode)
{
    return clCreateFromGLTexture(context, flags, target, miplevel, texture, errcode);
}

cl_mem clCreateFromGLTexture3D(cl_context context, cl_mem_flags flags, cl_GLenum target,
                               cl_GLint miplevel, cl_GLuint texture, cl_int *errcode)
{
    return clCreateFromGLTexture(context, flags, target, miplevel, texture, errcode);
}

static cl_int check_object(cl_mem memory)
{
    if (!object_is(memory, OBJECT_BUFFER))
        return CL_INVALID_MEM_OBJECT;
    return memory->gl.kind ? CL_SUCCESS : CL_INVALID_GL_OBJECT;
}

cl_int clGetGLObjectInfo(cl_mem memobj, cl_gl_object_type *gl_object_type,
                         cl_GLuint *gl_object_name)
{
    cl_int status = check_object(memobj);
    if (status == CL_SUCCESS && gl_object_type)
        *gl_object_type = memobj->gl.kind;
    if (status == CL_SUCCESS && gl_object_name)
        *gl_object_name = memobj->gl.name;
    return status;
}

cl_int clGetGLTextureInfo(cl_mem memobj, cl_gl_texture_info name, size_t size, void *value,
                          size_t *size_ret)
{
    cl_int status = check_object(memobj);
    if (status != CL_SUCCESS)
        return status;
    if (memobj->gl.target == GL_ARRAY_BUFFER || memobj->gl.target == GL_RENDERBUFFER)
        return CL_INVALID_GL_OBJECT;
    if (name != CL_GL_TEXTURE_TARGET && name != CL_GL_MIPMAP_LEVEL)
        return CL_INVALID_VALUE;
    return answer_uint(query_of(size, value, size_ret), name == CL_GL_TEXTURE_TARGET
                                                            ? memobj->gl.target
                                                            : (cl_uint)memobj->gl.level);
}

static cl_int transfer_all(const struct gl *gl, void *transfer)
{
    cl_int shared = gpu_gl_transfer(gl, transfer), copied = gl_transfer(gl, transfer);
    return shared == CL_SUCCESS ? copied : shared;
}

static cl_int run_transfer(struct call *call, cl_command_queue queue)
{
    return gl_share_run(queue->context->gl, transfer_all,
                        &((struct transfer_call *)call)->transfer);
}

static cl_int check_transfer(const struct request *request, cl_uint count, const cl_mem *objects)
{
    cl_int status = request_check(request);
    if (status == CL_SUCCESS && !is_shared(request->queue->context))
        status = CL_INVALID_CONTEXT;
    if (status == CL_SUCCESS && !count != !objects)
        status = CL_INVALID_VALUE;
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++) {
        status = check_object(objects[i]);
        if (status == CL_SUCCESS && objects[i]->context != request->queue->context)
            status = CL_INVALID_MEM_OBJECT;
    }
    return status;
}

/* With cl_khr_gl_event, a thread that has a context current need not synchronise the two itself. */
static cl_int enqueue_transfer(struct request request, cl_uint count, const cl_mem *objects)
{
    cl_int status = check_transfer(&request, count, objects);
    if (status != CL_SUCCESS)
        return status;
    bool is_to_gl = request.type == CL_COMMAND_RELEASE_GL_OBJECTS;
    cl_event event = event_create(&request, COMMAND_CALL, sizeof(struct transfer_call), count);
    if (!event)
        return CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; i < count; i++) {
        event_hold(event, objects[i]);
        if (!objects[i]->gl.is_in_driver)
            event_note_use(event, (struct use){objects[i], 0, objects[i]->size,
                                               is_to_gl ? ACCESS_READ : ACCESS_OVERWRITE});
    }
    *(struct transfer_call *)event->command.details =
        (struct transfer_call){{run_transfer}, {(const cl_mem *)event->held, count, is_to_gl}};
    const struct gl_share *share = request.queue->context->gl;
    if (is_to_gl)
        request.blocking = gl_share_has_current(share);
    else
        gl_share_finish_current(share);
    return schedule_submit(&request, event);
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint num_objects,
                                 const cl_mem *mem_objects, cl_uint num_events,
                                 const cl_event *wait_list, cl_event *event)
{
    return enqueue_transfer(
        request_of(queue, CL_COMMAND_ACQUIRE_GL_OBJECTS, false, num_events, wait_list, event),
        num_objects, mem_objects);
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint num_objects,
                                 const cl_mem *mem_objects, cl_uint num_events,
                                 const cl_event *wait_list, cl_event *event)
{
    return enqueue_transfer(
        request_of(queue, CL_COMMAND_RELEASE_GL_OBJECTS, false, num_events, wait_list, event),
        num_objects, mem_objects);
}

/* The event is complete when it is returned. */
cl_event clCreateEventFromGLsyncKHR(cl_context context, cl_GLsync sync, cl_int *errcode)
{
    if (!is_shared(context))
        return api_result(NULL, CL_INVALID_CONTEXT, errcode);
    gl_share_finish_current(context->gl);
    cl_int status = gl_share_run(context->gl, gl_await_fence, sync);
    cl_event event = status == CL_SUCCESS ? clCreateUserEvent(context, &status) : NULL;
    if (event) {
        clSetUserEventStatus(event, CL_COMPLETE);
        event->type = CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR;
    }
    return api_result(event, status, errcode);
}
