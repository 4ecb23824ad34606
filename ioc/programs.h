/* The inputs as one checked module of portable IR for each device. The source is compiled once for
 * each, since it may test the device's macros. */
#ifndef IOC_IOC_PROGRAMS_H
#define IOC_IOC_PROGRAMS_H

#include "ioc/input.h"
#include "ioc/request.h"

struct program {
    const struct target_device *device;
    const char *name; /* of its slice in an object */
    const char *option_text;
    struct build_options *options; /* those of all the programs, unless its target has more */
    LLVMModuleRef module;
    struct text bitcode; /* of `module`, for back ends that have a context of their own */
};

enum completeness {
    MAY_HAVE_IMPORTS,
    COMPLETE,          /* but a back end will look for undefined built-ins */
    COMPLETE_UNCHECKED /* and no back end will run */
};

struct programs {
    const struct request *request;
    const struct input *inputs;    /* as many as the request names */
    struct build_options *options; /* gains what objects were compiled with */
    enum completeness completeness;
    bool are_objects; /* they are written out for a later link */
    LLVMContextRef context;
    struct arena *arena;
    struct frontend_files *read;
    struct diag *diag;

    LIST(struct program *) list;
    struct diag said; /* the diagnostics of the last device */
};

/* Returns NULL after reporting. A second call for a device gives the same program. */
struct program *programs_get(struct programs *programs, const struct target_device *device);
/* The same, with the options of -bo:TARGET. */
struct program *programs_for_target(struct programs *programs, const struct target *target);

/* Gives `program` its bitcode as an object's, which records how it was compiled. */
void program_make_object(struct program *program);

#endif
