/* A program on one device, and the ways of getting code for it. */
#ifndef IOC_RUNTIME_API_DEVICE_PROGRAM_H
#define IOC_RUNTIME_API_DEVICE_PROGRAM_H

#include "runtime-loader/core/context.h"

struct build {
    cl_build_status status;
    char *options;
    char *log;
    cl_program_binary_type type;
    struct bytes binary;
    struct digest identity;      /* of that in a pack, or zeros */
    struct container *container; /* `binary`, parsed, if it is one */
    struct module *module;       /* if `binary` is an executable */
};

/* Finds the type of build->binary, and loads it if it is an executable. On failure it drops the
 * binary, and may set `why`, which the caller frees. */
cl_int build_load(struct build *build, cl_context context, cl_device_id device, char **why);

/* Carries out the job, whose target it chooses, and fills in the type, binary, module and log.
 * Returns what clBuildProgram should. */
cl_int build_run(struct build *build, cl_context context, cl_device_id device,
                 struct compilation job);

void build_clear(struct build *build, cl_device_id device);

/* Whether ioc can make code for the device, as it must for a link, SPIR or SPIR-V. */
bool build_has_ioc(cl_device_id device);

#endif
