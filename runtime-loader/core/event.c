#include "runtime-loader/core/event.h"

void event_hold(cl_event event, void *handle)
{
    object_hold(handle);
    event->held[event->held_count++] = handle;
}

void event_drop_held(cl_event event)
{
    while (event->held_count)
        object_drop(event->held[--event->held_count]);
}
