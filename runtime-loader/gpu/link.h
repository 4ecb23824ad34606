/* What stands for one of our contexts in one GPU's driver. */
#ifndef IOC_RUNTIME_GPU_LINK_H
#define IOC_RUNTIME_GPU_LINK_H

#include "runtime-loader/core/context.h"
#include "runtime-loader/gpu/device.h"

enum {
    GPU_SAMPLER_WORDS = 64
};

struct gpu_link {
    struct gpu *gpu;
    unsigned index;       /* of the device in our context */
    pthread_mutex_t lock; /* for opening, and for the arguments of the driver's kernels */
    cl_context context;   /* the driver's handles; NULL until the link is opened */
    cl_command_queue queue;
    cl_command_queue copy_queue; /* so that copies overlap kernels */
    /* The launches that were left running, and how many of those are known to have ended. */
    _Atomic uint64_t left_running, known_ended;
    cl_sampler samplers[GPU_SAMPLER_WORDS]; /* likewise, by our word for each */
};

/* Sets context->links if any of its devices is a GPU. */
bool gpu_links_create(cl_context context);
void gpu_links_destroy(cl_context context);

/* A driver's context is slow to make and holds GPU memory, so it waits for the first queue or
 * program. */
cl_int gpu_link_open(cl_context context, cl_device_id device, struct gpu_link **result);

/* The same with properties for the driver. It reports nothing, and the link can be opened later. */
cl_int gpu_link_open_with(struct gpu_link *link, const cl_context_properties *properties);

struct gpu_link *gpu_link_of(cl_command_queue queue);

/* The queue for a copy or a fill. */
cl_command_queue gpu_link_copy_queue(const struct gpu_link *link);

/* Takes the result of an enqueue and its event, waits for the command and releases the event.
 * Returns how the command ended. `event` and `duration` may be NULL. Needs gpu_enter(). */
cl_int gpu_link_await(const struct gpu_link *link, cl_command_queue queue, cl_int status,
                      cl_event event, cl_ulong *duration);

#endif
