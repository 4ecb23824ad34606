/* Which commands may run. A command is on a stream, whose commands run one after another, and is
 * held back by its blockers. An in-order queue is one stream. In an out-of-order queue each
 * command is a stream by itself, and markers and barriers add blockers.
 */
#ifndef IOC_RUNTIME_SCHED_ORDER_H
#define IOC_RUNTIME_SCHED_ORDER_H

#include "runtime-loader/core/event.h"

static inline bool event_has_ended(cl_event event)
{
    return atomic_load_explicit(&event->status, memory_order_acquire) <= CL_COMPLETE;
}

/* Notes the time at which the command reaches a status, if its queue profiles. */
void event_stamp(cl_event event, cl_int status);

/* Gives an active stream to the device's threads, and takes it back if none has started on it. */
void stream_offer(struct stream *stream);
bool stream_withdraw(struct stream *stream);

/* The rest need the context's lock. */

static inline bool stream_is_ready(const struct stream *stream)
{
    return stream->first && stream->first->blockers == 0;
}

/* Returns true if the command's stream became active: the caller must then run or offer it. */
bool order_append(const struct request *request, cl_event event);

/* Ends a user event or the first command of a stream, and offers what that sets free. */
void order_end(cl_event event, cl_int status);

#endif
