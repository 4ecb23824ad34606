#include "runtime-loader/gpu/link.h"

#include "runtime-loader/core/queue.h"

#include <stdio.h>
#include <stdlib.h>

bool gpu_links_create(cl_context context)
{
    for (cl_uint i = 0; i < context->device_count; i++) {
        if (context->devices[i]->type != CL_DEVICE_TYPE_GPU)
            continue;
        if (!context->links)
            context->links = calloc(context->device_count, sizeof *context->links);
        if (!context->links)
            return false;
        context->links[i].gpu = gpu_of(context->devices[i]);
        context->links[i].index = i;
        pthread_mutex_init(&context->links[i].lock, NULL);
    }
    return true;
}

void gpu_links_destroy(cl_context context)
{
    for (cl_uint i = 0; context->links && i < context->device_count; i++) {
        struct gpu_link *link = &context->links[i];
        if (!link->gpu)
            continue;
        if (link->context) {
            gpu_enter(link->gpu);
            for (int word = 0; word < GPU_SAMPLER_WORDS; word++)
                if (link->samplers[word])
                    link->gpu->driver->clReleaseSampler(link->samplers[word]);
            link->gpu->driver->clReleaseCommandQueue(link->queue);
            if (link->copy_queue)
                link->gpu->driver->clReleaseCommandQueue(link->copy_queue);
            link->gpu->driver->clReleaseContext(link->context);
            gpu_leave(link->gpu);
        }
        pthread_mutex_destroy(&link->lock);
    }
    free(context->links);
}

static cl_int create_handles(struct gpu_link *link, const cl_context_properties *properties)
{
    const struct gpu *gpu = link->gpu;
    cl_int status = CL_OUT_OF_RESOURCES;
    cl_context context =
        gpu->driver->clCreateContext(properties, 1, &gpu->handle, NULL, NULL, &status);
    if (!context)
        return status;
    link->queue =
        gpu->driver->clCreateCommandQueue(context, gpu->handle, CL_QUEUE_PROFILING_ENABLE, &status);
    if (link->queue)
        link->copy_queue = gpu->driver->clCreateCommandQueue(context, gpu->handle,
                                                             CL_QUEUE_PROFILING_ENABLE, NULL);
    if (link->queue)
        link->context = context;
    else
        gpu->driver->clReleaseContext(context);
    return status;
}

static struct gpu_link *find_link(cl_context context, cl_device_id device)
{
    return &context->links[device_index(context->devices, context->device_count, device)];
}

cl_int gpu_link_open_with(struct gpu_link *link, const cl_context_properties *properties)
{
    gpu_enter(link->gpu);
    pthread_mutex_lock(&link->lock);
    cl_int status = link->context ? CL_SUCCESS : create_handles(link, properties);
    bool is_open = link->context;
    pthread_mutex_unlock(&link->lock);
    gpu_leave(link->gpu);
    if (is_open)
        return CL_SUCCESS;
    return status == CL_SUCCESS ? CL_OUT_OF_RESOURCES : status;
}

cl_int gpu_link_open(cl_context context, cl_device_id device, struct gpu_link **result)
{
    struct gpu_link *link = *result = find_link(context, device);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)link->gpu->platform, 0};
    cl_int status = gpu_link_open_with(link, properties);
    if (status == CL_SUCCESS)
        return CL_SUCCESS;
    char message[96];
    (void)snprintf(message, sizeof message, "the GPU's driver cannot make a context: error %d",
                   status);
    context_report(context, message);
    return CL_OUT_OF_RESOURCES;
}

struct gpu_link *gpu_link_of(cl_command_queue queue)
{
    return find_link(queue->context, queue->device);
}

static cl_ulong duration_of(const cl_icd_dispatch *driver, cl_event event)
{
    cl_ulong start = 0, end = 0;
    driver->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    driver->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    return end > start ? end - start : 0;
}

/* A launch that was left running is ordered only by the driver's queue. */
cl_command_queue gpu_link_copy_queue(const struct gpu_link *link)
{
    return link->copy_queue && link->known_ended == link->left_running ? link->copy_queue
                                                                       : link->queue;
}

cl_int gpu_link_await(const struct gpu_link *link, cl_command_queue queue, cl_int status,
                      cl_event event, cl_ulong *duration)
{
    if (status != CL_SUCCESS)
        return status;
    /* clFinish, unlike a wait for the event, is sure to write out what the kernel printed. */
    const cl_icd_dispatch *driver = link->gpu->driver;
    uint64_t running = link->left_running;
    status = driver->clFinish(queue);
    if (queue == link->queue)
        ((struct gpu_link *)link)->known_ended = running;
    if (!event)
        return status;
    cl_int ended = CL_COMPLETE;
    driver->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof ended, &ended, NULL);
    if (duration)
        *duration = duration_of(driver, event);
    driver->clReleaseEvent(event);
    return status == CL_SUCCESS && ended < 0 ? ended : status;
}
