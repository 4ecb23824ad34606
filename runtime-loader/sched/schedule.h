/* Running commands and waiting for them. One thread at a time runs a stream's commands: by
 * preference an application thread that is waiting for them, and otherwise a worker or a GPU's
 * runner. */
#ifndef IOC_RUNTIME_SCHED_SCHEDULE_H
#define IOC_RUNTIME_SCHED_SCHEDULE_H

#include "runtime-loader/core/event.h"

void schedule_init_stream(struct stream *stream, cl_command_queue queue);

/* Puts the command on its queue, waits for it if the request is blocking, and hands its event to
 * the application if that was asked for. */
cl_int schedule_submit(const struct request *request, cl_event event);

/* Returns the status with which the event ended. */
cl_int schedule_wait(cl_event event);

/* Waits for every command. Returns the error of any that the device failed to run. */
cl_int schedule_finish(cl_command_queue queue);

/* Waits for the commands of all the context's queues. */
void schedule_await_context(cl_context context);

/* Returns false if the event had already ended. */
bool schedule_end_user_event(cl_event event, cl_int status);

#endif
