#ifndef IOC_RUNTIME_CORE_CONTEXT_H
#define IOC_RUNTIME_CORE_CONTEXT_H

#include "runtime-loader/core/device.h"
#include "runtime-loader/core/in_turn.h"

#include <pthread.h>

typedef void CL_CALLBACK context_notify(const char *message, const void *private_info, size_t size,
                                        void *user_data);

typedef void CL_CALLBACK context_farewell(cl_context context, void *user_data);

struct context_destructor {
    struct context_destructor *next;
    context_farewell *notify;
    void *user_data;
};

enum {
    MOST_CONTEXT_PROPERTIES = 11 /* each of the five known ones with its value, and a zero */
};

struct _cl_context { // NOLINT(bugprone-reserved-identifier)
    struct object object;
    cl_device_id *devices;
    cl_uint device_count;
    cl_context_properties properties[MOST_CONTEXT_PROPERTIES];
    size_t property_count;
    context_notify *notify;
    void *user_data;
    struct gl_share *gl;      /* NULL unless it shares with OpenGL */
    struct gpu_link *links;   /* one for each device; NULL if none is a GPU */
    struct gpu_link *gl_link; /* the one whose driver shares with OpenGL, or NULL */
    /* With GPUs: brings a command's bytes to where it will run. */
    cl_int (*route)(struct command *command);

    /* Guards the order of commands in all the context's queues, and its buffers' lists. */
    pthread_mutex_t lock;
    pthread_cond_t event_ended;
    struct context_destructor *destructors; /* the latest first */
    cl_command_queue latest_queue;

    /* A kernel has been said to follow pointers into unified shared memory. */
    atomic_bool follows_pointers;

    struct turn destruction;
};

/* Returns the place in `devices` of the device, or -1. */
int device_exact_index(const cl_device_id *devices, cl_uint count, cl_device_id device);

/* Returns the place in `devices` of the device or else of its nearest ancestor, or -1. */
int device_index(const cl_device_id *devices, cl_uint count, cl_device_id device);

/* Tells the application what an error code alone cannot. */
void context_report(cl_context context, const char *message);

#endif
