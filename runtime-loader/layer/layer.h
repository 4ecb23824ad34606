/* libioc-pack-layer.so, a layer of the ICD loader. It serves packs on other vendors' platforms, and
 * under ioc-trace it records builds on any.
 *
 * The application keeps the driver's own handles. Behind a program that a pack serves stands a
 * second one, made from our code, to which its kernels belong.
 */
#ifndef IOC_RUNTIME_LAYER_LAYER_H
#define IOC_RUNTIME_LAYER_LAYER_H

#include "container/container.h"
#include "runtime-loader/gpu/forms.h"
#include "runtime-loader/layer/handles.h"
#include "runtime-loader/source/compiler.h"
#include "runtime-loader/source/constants.h"

#include <stdatomic.h>

extern cl_icd_dispatch below;

/* What a pack gave for the last step. */
struct served {
    struct container *container;         /* NULL unless one did */
    const struct container_slice *slice; /* the one that the driver took; NULL for an object */
    cl_program code;                     /* the driver's program for that */
    struct gpu_forms *forms;
    struct digest identity;
    char *options;
    struct bytes log;

    /* An object is no use to the driver. It compiles these only if the link misses. */
    cl_program *headers;
    char **header_names;
    cl_uint header_count;
};

struct program {
    cl_program handle;               /* the application's, which we hold too */
    atomic_uint references, kernels; /* the first counts the second */
    struct bytes input;              /* source or a module; empty for anything else */
    bool is_source;
    struct spec_constant *constants;
    struct served served;
    char *manifest;     /* of the last step, if that was recorded */
    struct fact *facts; /* of its launches */
};

/* programs.c. Each returns NULL for what is not followed. */
struct program *program_follow(cl_program handle);
struct program *program_of(cl_program handle);
struct program *program_of_kernel(cl_kernel kernel);
cl_int program_retain(cl_program handle);
cl_int program_release(cl_program handle);
bool program_adopt_code(struct program *program, cl_program code);
void program_forget_step(struct program *program);

/* launches.c. It takes any kernel that has just been made; either may be NULL. */
void launches_follow(cl_kernel handle, const struct program *program);

/* queries.c. Returns NULL unless a pack served it. */
const struct container_kernel *queries_describe(cl_kernel kernel);

/* record.c. `inputs` are those of a link, for which `program` may be NULL. */
void record_step(struct program *program, const struct compilation *job, const cl_program *inputs);
void record_binary(void);
void record_forget(struct program *program);

/* steps.c: has the driver compile what a pack had stood in for. */
cl_int steps_catch_up(struct program *program);

/* Each file puts its own functions in the layer's table. */
void launches_install(cl_icd_dispatch *table);
void programs_install(cl_icd_dispatch *table);
void queries_install(cl_icd_dispatch *table);
void record_install(cl_icd_dispatch *table);
void steps_install(cl_icd_dispatch *table);

#endif
