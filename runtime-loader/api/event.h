/* Checking a request, and making its command. */
#ifndef IOC_RUNTIME_API_EVENT_H
#define IOC_RUNTIME_API_EVENT_H

#include "runtime-loader/core/event.h"

static inline struct request request_of(cl_command_queue queue, cl_command_type type, bool blocking,
                                        cl_uint wait_count, const cl_event *wait_list,
                                        cl_event *event)
{
    return (struct request){queue, type, blocking, wait_count, wait_list, event};
}

cl_int request_check(const struct request *request);

/* Returns a command for schedule_submit(), or NULL if memory ran out. It has room for its
 * details and for `max_held` objects. */
cl_event event_create(const struct request *request, enum command_kind kind, size_t details_size,
                      size_t max_held);

/* Destroys a command that was not submitted. */
void event_discard(cl_event event);

/* Checks a list as clWaitForEvents must. */
cl_int events_check(cl_uint count, const cl_event *events);

#endif
