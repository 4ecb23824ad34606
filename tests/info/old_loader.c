/* A loader that stops at OpenCL 1.1, and finds no platform. */
#include "runtime-loader/base/opencl.h"

/* Only its presence counts. */
cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags,
                         cl_buffer_create_type buffer_create_type, const void *buffer_create_info,
                         cl_int *errcode_ret)
{
    (void)flags;
    (void)buffer_create_type;
    (void)buffer_create_info;
    *errcode_ret = CL_INVALID_OPERATION;
    return buffer;
}
