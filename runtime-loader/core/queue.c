#include "runtime-loader/core/queue.h"

/* Needs the context's lock. */
static cl_command_queue find_default(cl_context context, cl_device_id device)
{
    cl_command_queue queue = context->latest_queue;
    while (queue && !(queue->is_default && queue->device == device && object_is_alive(queue)))
        queue = queue->earlier;
    return queue;
}

cl_command_queue queue_hold_default(cl_context context, cl_device_id device)
{
    pthread_mutex_lock(&context->lock);
    cl_command_queue queue = find_default(context, device);
    if (queue && !object_try_hold(queue))
        queue = NULL;
    pthread_mutex_unlock(&context->lock);
    return queue;
}

bool queue_make_default(cl_command_queue queue, bool replaces)
{
    pthread_mutex_lock(&queue->context->lock);
    cl_command_queue old = find_default(queue->context, queue->device);
    if (old && replaces)
        old->is_default = false;
    queue->is_default = !old || replaces;
    pthread_mutex_unlock(&queue->context->lock);
    return !old || replaces;
}
