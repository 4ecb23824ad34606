#ifndef IOC_RUNTIME_API_PROGRAM_H
#define IOC_RUNTIME_API_PROGRAM_H

#include "runtime-loader/api/device_program.h"
#include "runtime-loader/source/constants.h"

enum origin {
    FROM_SOURCE,
    FROM_IL,
    FROM_BINARIES,
    FROM_LINK
};

struct _cl_program { // NOLINT(bugprone-reserved-identifier)
    struct object object;
    cl_context context;
    enum origin origin;
    cl_device_id *devices;
    cl_uint device_count;
    struct bytes text;    /* the source, or the SPIR-V */
    struct bytes *inputs; /* for each device, the binary given, if it is not an executable */

    pthread_mutex_t lock;
    struct build *builds; /* one for each device; fixed while the application has kernels */
    struct bytes retired; /* earlier builds, which kernels that only commands hold still use */
    struct spec_constant *constants;
    cl_uint kernel_count;
    _Atomic uint64_t kernel_references; /* the application's, to all its kernels */
    bool is_building;
};

/* Returns NULL if memory ran out. */
cl_program program_create(cl_context context, enum origin origin, const cl_device_id *devices,
                          cl_uint count);

/* Ends a function that creates a program, which it releases if `status` is an error. */
cl_program program_result(cl_program program, cl_int status, cl_int *errcode);

/* The device's build or, if it has none, its nearest ancestor's. NULL if the program is not for the
 * device. Needs the program's lock. */
const struct build *program_build_for(cl_program program, cl_device_id device);

/* Puts a new build in place. Returns false if memory ran out. Needs the program's lock. */
bool program_replace_build(cl_program program, cl_uint index, const struct build *fresh);

/* The kernels of the first device that has an executable, or NULL. Needs the program's lock. */
const struct container_slice *program_executable(cl_program program);

#endif
