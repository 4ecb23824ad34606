#include "runtime-loader/core/context.h"

#include "runtime-loader/api/context.h"
#include "runtime-loader/api/platform.h"
#include "runtime-loader/gpu/link.h"
#include "runtime-loader/gpu/opengl.h"
#include "runtime-loader/gpu/route.h"
#include "runtime-loader/sched/pool.h"
#include "runtime-loader/system/thread.h"

#include <stdlib.h>
#include <string.h>

/* Returns false unless the property is one of OpenGL's, and has not been given yet. */
static bool read_gl_property(cl_context_properties name, cl_context_properties value,
                             struct gl_origin *origin)
{
    void **field = name == CL_GL_CONTEXT_KHR ? &origin->context : NULL;
    if (name == CL_EGL_DISPLAY_KHR || name == CL_GLX_DISPLAY_KHR)
        field = name == CL_EGL_DISPLAY_KHR ? &origin->egl_display : &origin->glx_display;
    if (!field || *field)
        return false;
    *field = (void *)value; // NOLINT(performance-no-int-to-ptr)
    return true;
}

cl_int context_read_properties(const cl_context_properties *properties, size_t *count,
                               struct gl_origin *origin)
{
    *origin = (struct gl_origin){0};
    bool has_platform = false, has_sync = false;
    size_t i = 0;
    for (; properties && properties[i]; i += 2) {
        cl_context_properties value = properties[i + 1];
        if (properties[i] == CL_CONTEXT_PLATFORM && !has_platform) {
            has_platform = true;
            if (value != (cl_context_properties)platform_get())
                return CL_INVALID_PLATFORM;
        } else if (properties[i] == CL_CONTEXT_INTEROP_USER_SYNC && !has_sync &&
                   (value == CL_TRUE || value == CL_FALSE)) {
            has_sync = true;
        } else if (!read_gl_property(properties[i], value, origin)) {
            return CL_INVALID_PROPERTY;
        }
    }
    *count = properties ? i + 1 : 0;
    if (*count > MOST_CONTEXT_PROPERTIES || (origin->egl_display && origin->glx_display))
        return CL_INVALID_OPERATION;
    return origin->context && !origin->egl_display && !origin->glx_display
               ? CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR
               : CL_SUCCESS;
}

/* The specification has a device that is listed twice count once. */
static cl_uint hold_distinct(cl_device_id *to, const cl_device_id *from, cl_uint count)
{
    cl_uint copied = 0;
    for (cl_uint i = 0; i < count; i++) {
        if (device_exact_index(from, i, from[i]) >= 0)
            continue;
        object_hold(from[i]);
        to[copied++] = from[i];
    }
    return copied;
}

static void free_context(void *self)
{
    cl_context context = self;
    gpu_links_destroy(context);
    if (context->gl)
        gl_share_destroy(context->gl);
    for (struct context_destructor *next, *each = context->destructors; each; each = next) {
        next = each->next;
        each->notify(context, each->user_data);
        free(each);
    }
    pthread_cond_destroy(&context->event_ended);
    pthread_mutex_destroy(&context->lock);
    for (cl_uint i = 0; i < context->device_count; i++)
        object_drop(context->devices[i]);
    free(context->devices);
    free(context);
}

static void destroy_context(void *self)
{
    cl_context context = self;
    call_in_turn(TURN_DESTRUCTOR, &context->destruction, free_context, context);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices, context_notify *notify, void *user_data,
                           cl_int *errcode)
{
    size_t property_count;
    struct gl_origin origin;
    cl_int status = context_read_properties(properties, &property_count, &origin);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);
    if (!devices || num_devices == 0 || (!notify && user_data))
        return api_result(NULL, CL_INVALID_VALUE, errcode);
    for (cl_uint i = 0; i < num_devices; i++) {
        if (!object_is(devices[i], OBJECT_DEVICE))
            return api_result(NULL, CL_INVALID_DEVICE, errcode);
    }
    if (!pool_start())
        return api_result(NULL, CL_OUT_OF_RESOURCES, errcode);

    cl_context context = calloc(1, sizeof *context);
    cl_device_id *distinct = calloc(num_devices, sizeof(cl_device_id));
    if (!context || !distinct) {
        free(context);
        free(distinct);
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    }
    object_init(&context->object, OBJECT_CONTEXT, destroy_context);
    context->devices = distinct;
    context->device_count = hold_distinct(distinct, devices, num_devices);
    if (properties)
        memcpy(context->properties, properties, property_count * sizeof *properties);
    context->property_count = property_count;
    context->notify = notify;
    context->user_data = user_data;
    context->route = gpu_route;
    brief_mutex_init(&context->lock);
    pthread_cond_init(&context->event_ended, NULL);
    status = gpu_links_create(context) ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    if (status == CL_SUCCESS && origin.context)
        status = gl_share_create(origin, &context->gl);
    if (context->gl)
        gpu_gl_open(context);
    if (status != CL_SUCCESS)
        clReleaseContext(context);
    return api_result(context, status, errcode);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   context_notify *notify, void *user_data, cl_int *errcode)
{
    size_t property_count;
    struct gl_origin origin;
    cl_uint count = 0;
    cl_int status = context_read_properties(properties, &property_count, &origin);
    if (status == CL_SUCCESS && !notify && user_data)
        status = CL_INVALID_VALUE;
    if (status == CL_SUCCESS)
        status = clGetDeviceIDs(NULL, type, 0, NULL, &count);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);

    cl_device_id *devices = calloc(count, sizeof(cl_device_id));
    if (!devices)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    clGetDeviceIDs(NULL, type, count, devices, NULL);
    cl_context context = clCreateContext(properties, count, devices, notify, user_data, errcode);
    free(devices);
    return context;
}

cl_int clRetainContext(cl_context context)
{
    return object_retain(context, OBJECT_CONTEXT) ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

cl_int clReleaseContext(cl_context context)
{
    return object_release(context, OBJECT_CONTEXT) ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

cl_int clSetContextDestructorCallback(cl_context context, context_farewell *notify, void *user_data)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (!notify)
        return CL_INVALID_VALUE;
    struct context_destructor *destructor = malloc(sizeof *destructor);
    if (!destructor)
        return CL_OUT_OF_HOST_MEMORY;
    pthread_mutex_lock(&context->lock);
    *destructor = (struct context_destructor){context->destructors, notify, user_data};
    context->destructors = destructor;
    pthread_mutex_unlock(&context->lock);
    return CL_SUCCESS;
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t size, void *value,
                        size_t *size_ret)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return answer_uint(query, object_reference_count(context));
    case CL_CONTEXT_NUM_DEVICES:
        return answer_uint(query, context->device_count);
    case CL_CONTEXT_DEVICES:
        return answer_bytes(query, context->devices, context->device_count * sizeof(cl_device_id));
    case CL_CONTEXT_PROPERTIES:
        return answer_bytes(query, context->properties,
                            context->property_count * sizeof context->properties[0]);
    default:
        return CL_INVALID_VALUE;
    }
}
