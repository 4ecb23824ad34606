/* The OpenCL calls around kernels, each timed as a program would make it. */
#ifndef IOC_BENCH_CALLS_CALLS_H
#define IOC_BENCH_CALLS_CALLS_H

#include "samples/host.h"

enum {
    ROW_PIXELS = 1024, /* of four bytes, so the smallest rig is one row */
    FILLING = 0x7b7b7b7b
};

enum place {
    IN_HOST,
    IN_BUFFER,
    IN_IMAGE
};

/* Memory of each kind. Word i of each `from` holds i, and each `to` starts as zeros. */
struct rig {
    const struct host *host;
    const char *spirv_path;
    size_t size, region[3];
    cl_uint *from_host, *to_host;
    cl_mem from_buffer, to_buffer, from_image, to_image;
    cl_program program;
    cl_kernel number; /* writes i to word i of its argument, which is `to_buffer` */
    cl_command_queue other_queue;
};

struct call {
    const char *name; /* NULL ends a table */
    void (*make)(const struct rig *rig);
    enum place result; /* where word i then holds i */
    bool fills;        /* or else FILLING */
};

extern const struct call transfer_calls[], object_calls[];

/* Runs `kernel` over the whole of the rig's size. */
void rig_launch(const struct rig *rig, cl_command_queue queue, cl_kernel kernel,
                const cl_event *after, cl_event *event);
cl_program rig_program(cl_context context);

/* Prints the name of each call and the sizes that it is timed at. */
void calls_list(void);

/* Makes the call once and checks its result, and then times it on each request. */
void calls_time(const char *name, size_t size, const struct host *host, const char *spirv_path);

#endif
