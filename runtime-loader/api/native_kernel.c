/* A native kernel is a function of the application's that runs as a command. */
#include "container/cpu_abi.h"
#include "runtime-loader/api/memory.h"
#include "runtime-loader/api/transfer.h"
#include "runtime-loader/sched/schedule.h"

#include <string.h>

typedef void CL_CALLBACK native_function(void *args);

/* The block of arguments, and the places in it where the address of a buffer belongs. */
struct native_args {
    const char *bytes;
    size_t size;
    cl_uint buffer_count;
    const cl_mem *buffers;
    const void **places;
};

/* The copy of the block follows it. */
struct native_call {
    struct call call;
    native_function *function;
    char *args;
};

static size_t offset_of_place(const struct native_args *args, cl_uint index)
{
    return (uintptr_t)args->places[index] - (uintptr_t)args->bytes;
}

static cl_int check_args(const struct request *request, const struct native_args *args)
{
    if (!args->bytes != !args->size || !args->buffers != !args->buffer_count ||
        !args->places != !args->buffer_count)
        return CL_INVALID_VALUE;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < args->buffer_count && status == CL_SUCCESS; i++) {
        cl_mem buffer = args->buffers[i];
        if (args->size < sizeof(void *) || offset_of_place(args, i) > args->size - sizeof(void *))
            status = CL_INVALID_VALUE;
        else if (buffer)
            status = transfer_check_memory(request, buffer, memory_is_buffer(buffer));
    }
    return status;
}

static cl_int run_native(struct call *call, cl_command_queue queue)
{
    (void)queue;
    const struct native_call *self = (struct native_call *)call;
    self->function(self->args);
    return CL_SUCCESS;
}

static void copy_args(cl_event event, const struct native_args *args, char *copy)
{
    memcpy(copy, args->bytes, args->size);
    for (cl_uint i = 0; i < args->buffer_count; i++) {
        cl_mem buffer = args->buffers[i];
        void *address = buffer ? buffer->data : NULL;
        memcpy(copy + offset_of_place(args, i), &address, sizeof address);
        if (buffer) {
            event_hold(event, buffer);
            event_note_use(event, (struct use){buffer, 0, buffer->size, ACCESS_MODIFY});
        }
    }
}

static cl_int submit(const struct request *request, native_function *function,
                     const struct native_args *args)
{
    size_t size = sizeof(struct native_call) + CPU_ALIGNMENT + args->size;
    cl_event event = args->size < PTRDIFF_MAX
                         ? event_create(request, COMMAND_CALL, size, args->buffer_count)
                         : NULL;
    if (!event)
        return CL_OUT_OF_HOST_MEMORY;
    struct native_call *call = event->command.details;
    *call = (struct native_call){{run_native}, function, NULL};
    if (args->bytes) {
        call->args = (char *)(call + 1);
        call->args += -(uintptr_t)call->args % CPU_ALIGNMENT;
        copy_args(event, args, call->args);
    }
    return schedule_submit(request, event);
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, native_function *user_func, void *args,
                             size_t cb_args, cl_uint num_mem_objects, const cl_mem *mem_list,
                             const void **args_mem_loc, cl_uint num_events,
                             const cl_event *wait_list, cl_event *event)
{
    struct request request =
        request_of(queue, CL_COMMAND_NATIVE_KERNEL, false, num_events, wait_list, event);
    const struct native_args block = {args, cb_args, num_mem_objects, mem_list, args_mem_loc};
    cl_int status = request_check(&request);
    if (status == CL_SUCCESS)
        status = memory_require_cpu(queue, "native kernels");
    if (status == CL_SUCCESS)
        status = user_func ? check_args(&request, &block) : CL_INVALID_VALUE;
    return status == CL_SUCCESS ? submit(&request, user_func, &block) : status;
}
