/* Pipes. Only kernels use their contents: see container/cpu_pipe.h. */
#include "container/cpu_pipe.h"
#include "runtime-loader/api/memory.h"
#include "runtime-loader/core/device_limits.h"

enum {
    PIPE_FLAGS = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS
};

static cl_int check_pipe(cl_context context, cl_mem_flags flags, cl_uint packet_size,
                         cl_uint capacity, const cl_pipe_properties *properties)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    cl_device_id cpu = memory_cpu_of(context);
    if (!cpu)
        return CL_INVALID_OPERATION;
    if ((flags & ~(cl_mem_flags)PIPE_FLAGS) || (properties && properties[0]))
        return CL_INVALID_VALUE;
    if (packet_size == 0 || packet_size > PIPE_MAX_PACKET_SIZE || capacity == 0)
        return CL_INVALID_PIPE_SIZE;
    return capacity > INT32_MAX || (cl_ulong)capacity * packet_size > cpu->max_buffer_size
               ? CL_MEM_OBJECT_ALLOCATION_FAILURE
               : CL_SUCCESS;
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size,
                    cl_uint pipe_max_packets, const cl_pipe_properties *properties, cl_int *errcode)
{
    cl_int status = check_pipe(context, flags, pipe_packet_size, pipe_max_packets, properties);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);
    size_t slots = 1;
    while (slots < pipe_max_packets)
        slots *= 2;
    cl_mem pipe = memory_create(context, CL_MEM_OBJECT_PIPE, flags ? flags : PIPE_FLAGS,
                                sizeof(struct cpu_pipe) + slots * pipe_packet_size);
    status = pipe ? memory_allocate(pipe) : CL_OUT_OF_HOST_MEMORY;
    if (status == CL_SUCCESS) {
        pipe->has_properties = properties;
        *(struct cpu_pipe *)pipe->data = (struct cpu_pipe){.writers.allowance = pipe_max_packets,
                                                           .packet_size = pipe_packet_size,
                                                           .capacity = pipe_max_packets,
                                                           .mask = (uint32_t)slots - 1};
    }
    return memory_result(pipe, status, errcode);
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info name, size_t size, void *value, size_t *size_ret)
{
    if (!memory_is_pipe(pipe))
        return CL_INVALID_MEM_OBJECT;
    const struct cpu_pipe *head = (const struct cpu_pipe *)pipe->data;
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_PIPE_PACKET_SIZE:
        return answer_uint(query, head->packet_size);
    case CL_PIPE_MAX_PACKETS:
        return answer_uint(query, head->capacity);
    case CL_PIPE_PROPERTIES:
        return answer_bytes(query, &(cl_pipe_properties){0},
                            pipe->has_properties ? sizeof(cl_pipe_properties) : 0);
    default:
        return CL_INVALID_VALUE;
    }
}
