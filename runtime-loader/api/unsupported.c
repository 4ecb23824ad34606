/* The entry points of features that no device advertises. The ICD loader calls through the
 * dispatch table without looking, so each must exist and return its proper error. */
#include "runtime-loader/core/context.h"

/* The API fixes these signatures. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)

/* Returns `error`, unless the handle itself is wrong. */
static cl_int refuse(const void *handle, enum object_kind kind, cl_int error)
{
    if (object_is(handle, kind))
        return error;
    switch (kind) {
    case OBJECT_QUEUE:
        return CL_INVALID_COMMAND_QUEUE;
    case OBJECT_PROGRAM:
        return CL_INVALID_PROGRAM;
    default:
        return CL_INVALID_CONTEXT;
    }
}

/* Built-in kernels. */

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                             const cl_device_id *device_list,
                                             const char *kernel_names, cl_int *errcode)
{
    cl_int status = refuse(context, OBJECT_CONTEXT, CL_INVALID_VALUE);
    for (cl_uint i = 0; status == CL_INVALID_VALUE && device_list && i < num_devices; i++) {
        if (device_index(context->devices, context->device_count, device_list[i]) < 0)
            status = CL_INVALID_DEVICE;
    }
    return api_result(NULL, status, errcode);
}

/* The destructors of a program's variables. */

cl_int clSetProgramReleaseCallback(cl_program program,
                                   void(CL_CALLBACK *pfn_notify)(cl_program program,
                                                                 void *user_data),
                                   void *user_data)
{
    return refuse(program, OBJECT_PROGRAM, CL_INVALID_OPERATION);
}

/* EGL's own images and fences. */

cl_mem clCreateFromEGLImageKHR(cl_context context, CLeglDisplayKHR egldisplay,
                               CLeglImageKHR eglimage, cl_mem_flags flags,
                               const cl_egl_image_properties_khr *properties, cl_int *errcode)
{
    return api_result(NULL, refuse(context, OBJECT_CONTEXT, CL_INVALID_OPERATION), errcode);
}

cl_int clEnqueueAcquireEGLObjectsKHR(cl_command_queue queue, cl_uint num_objects,
                                     const cl_mem *mem_objects, cl_uint num_events,
                                     const cl_event *wait_list, cl_event *event)
{
    return refuse(queue, OBJECT_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueReleaseEGLObjectsKHR(cl_command_queue queue, cl_uint num_objects,
                                     const cl_mem *mem_objects, cl_uint num_events,
                                     const cl_event *wait_list, cl_event *event)
{
    return refuse(queue, OBJECT_QUEUE, CL_INVALID_OPERATION);
}

cl_event clCreateEventFromEGLSyncKHR(cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display,
                                     cl_int *errcode)
{
    return api_result(NULL, refuse(context, OBJECT_CONTEXT, CL_INVALID_OPERATION), errcode);
}

// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
