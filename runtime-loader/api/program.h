#ifndef IOC_RUNTIME_API_PROGRAM_H
#define IOC_RUNTIME_API_PROGRAM_H

#include "runtime-loader/api/context.h"
#include "runtime-loader/source/bytes.h"

/* The program on one device. */
struct build {
    cl_build_status status;
    char *options;
    char *log;
    struct bytes binary;
    struct container *container; /* `binary`, parsed */
    struct module *module;       /* a slice of `container`, loaded */
};

struct _cl_program { // NOLINT(bugprone-reserved-identifier)
    struct object object;
    cl_context context;
    struct bytes source; /* its data is NULL in a program made from binaries */
    cl_device_id *devices;
    cl_uint device_count;

    pthread_mutex_t lock;
    struct build *builds; /* one for each device; they do not change while there are kernels */
    cl_uint kernel_count;
    bool is_building;
};

/* The kernels of the first device that has an executable, or NULL. Needs the program's lock. */
const struct container_slice *program_executable(cl_program program);

#endif
