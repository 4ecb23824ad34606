/* Event callbacks. They run in order on a thread of their own, so that one that takes a lock or
 * blocks holds up neither the commands nor an application thread that is running them. */
#ifndef IOC_RUNTIME_SCHED_CALLBACKS_H
#define IOC_RUNTIME_SCHED_CALLBACKS_H

#include "runtime-loader/core/event.h"

typedef void CL_CALLBACK event_notify(cl_event event, cl_int status, void *user_data);

/* If the event has already reached `trigger`, the callback is posted at once. */
cl_int callbacks_add(cl_event event, cl_int trigger, event_notify *notify, void *user_data);

/* Sets the event's status and posts the callbacks that it triggers. Needs the context's lock. */
void callbacks_set_status(cl_event event, cl_int status);

/* Gives the posted callbacks a moment to finish. The specification does not promise that they
 * have run when a wait returns, but programs assume it. */
void callbacks_settle(void);

#endif
