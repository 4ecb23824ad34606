/* cl_khr_command_buffer, at revision 0.9.8. The system's headers may declare the functions of an
 * earlier one, so these have names of their own. */
#ifndef IOC_RUNTIME_API_COMMAND_BUFFER_H
#define IOC_RUNTIME_API_COMMAND_BUFFER_H

#include "runtime-loader/api/platform.h"
#include "runtime-loader/core/event.h"

struct _cl_command_buffer_khr { // NOLINT(bugprone-reserved-identifier)
    struct object object;
    cl_command_queue queue;
    cl_command_queue recorder; /* for the same device; see `only_records` */
    cl_properties properties[3];
    size_t property_count;

    /* Under the context's lock, until it is final. A command's sync point is its place, from 1. */
    struct bytes commands; /* of cl_event */
    atomic_bool is_final;
};

static inline size_t command_buffer_count(cl_command_buffer_khr buffer)
{
    return buffer->commands.size / sizeof(cl_event);
}

cl_command_buffer_khr command_buffer_create(cl_uint num_queues, const cl_command_queue *queues,
                                            const cl_properties *properties, cl_int *errcode);
cl_int command_buffer_retain(cl_command_buffer_khr buffer);
cl_int command_buffer_release(cl_command_buffer_khr buffer);
cl_int command_buffer_finalize(cl_command_buffer_khr buffer);
cl_int command_buffer_enqueue(cl_uint num_queues, const cl_command_queue *queues,
                              cl_command_buffer_khr buffer, cl_uint num_events,
                              const cl_event *wait_list, cl_event *event);
cl_int command_buffer_get_info(cl_command_buffer_khr buffer, cl_command_buffer_info_khr name,
                               size_t size, void *value, size_t *size_ret);

/* The clCommand* functions. */
extern const struct extension_function command_buffer_recorders[];

#endif
