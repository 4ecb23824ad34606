#include "runtime-loader/api/device_program.h"

#include "runtime-loader/source/forms.h"
#include "runtime-loader/source/packs.h"

#include <stdlib.h>
#include <string.h>

static void unload(struct build *build, cl_device_id device)
{
    if (build->module)
        device->ops->unload(build->module);
    container_destroy(build->container);
    bytes_free(&build->binary);
    build->type = CL_PROGRAM_BINARY_TYPE_NONE;
    build->module = NULL;
    build->container = NULL;
}

void build_clear(struct build *build, cl_device_id device)
{
    unload(build, device);
    free(build->options);
    free(build->log);
}

bool build_has_ioc(cl_device_id device)
{
    const char *options[TARGET_OPTION_COUNT];
    return (compiler_is_available() || packs_are_given()) &&
           (device->ops->compiler_target(device, TARGET_ISA, options) ||
            device->ops->compiler_target(device, TARGET_PORTABLE, options));
}

static cl_int load_container(struct build *build, cl_context context, cl_device_id device,
                             char **why)
{
    switch (build->container->binary_type) {
    case CONTAINER_EXECUTABLE:
        return device->ops->load(context, device, build->container, &build->module, why);
    case CONTAINER_OBJECT:
        build->type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
        return CL_SUCCESS;
    case CONTAINER_LIBRARY:
        build->type = CL_PROGRAM_BINARY_TYPE_LIBRARY;
        return CL_SUCCESS;
    default:
        *why = strdup("its type is not one that this release knows");
        return CL_INVALID_BINARY;
    }
}

static cl_int load_other(struct build *build, cl_context context, cl_device_id device, char **why)
{
    if ((form_is_bitcode(&build->binary) || form_is_spirv(&build->binary)) &&
        build_has_ioc(device)) {
        build->type = CL_PROGRAM_BINARY_TYPE_INTERMEDIATE;
        return CL_SUCCESS;
    }
    if (device->ops->load_native)
        return device->ops->load_native(context, device, &build->binary, &build->module, why);
    *why = strdup(container_status_text(CONTAINER_NOT_OURS));
    return CL_INVALID_BINARY;
}

cl_int build_load(struct build *build, cl_context context, cl_device_id device, char **why)
{
    enum container_status parsed =
        container_read(build->binary.data, build->binary.size, &build->container);
    cl_int status = CL_INVALID_BINARY;
    build->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    if (parsed == CONTAINER_OK)
        status = load_container(build, context, device, why);
    else if (parsed == CONTAINER_NOT_OURS)
        status = load_other(build, context, device, why);
    else if (parsed == CONTAINER_NO_MEMORY)
        status = CL_OUT_OF_HOST_MEMORY;
    else
        *why = strdup(container_status_text(parsed));

    if (status != CL_SUCCESS)
        unload(build, device);
    return status;
}

struct attempt {
    struct build *build;
    cl_context context;
    cl_device_id device;
    struct compilation *job;
    struct bytes *miss; /* why no pack served */
};

static void log_refusal(struct compilation *job, char *why)
{
    if (!why)
        return;
    bytes_append_text(&job->log, "cannot load the compiled program: ");
    bytes_append_text(&job->log, why);
    bytes_append_text(&job->log, "\n");
    free(why);
}

static cl_int take_binary(const struct attempt *attempt, cl_int status)
{
    struct compilation *job = attempt->job;
    attempt->build->binary = job->binary;
    job->binary = (struct bytes){0};

    char *why = NULL;
    if (status == CL_SUCCESS)
        status = build_load(attempt->build, attempt->context, attempt->device, &why);
    log_refusal(job, why);
    const struct device_ops *ops = attempt->device->ops;
    if (attempt->build->module && job->step == STEP_BUILD && ops->note_origin)
        ops->note_origin(attempt->build->module, job, &attempt->build->binary);
    return status;
}

static cl_int try_packs(const struct attempt *attempt)
{
    cl_device_id device = attempt->device;
    if (!packs_serve(attempt->job, (struct pack_taker){device->ops->rank, device}, attempt->miss))
        return CL_COMPILER_NOT_AVAILABLE;
    attempt->build->identity = attempt->job->identity;
    (void)device->ops->compiler_target(device, TARGET_ISA, attempt->job->target);
    return take_binary(attempt, CL_SUCCESS);
}

static cl_int try_ioc(const struct attempt *attempt, enum target_level level)
{
    if (!attempt->device->ops->compiler_target(attempt->device, level, attempt->job->target))
        return CL_COMPILER_NOT_AVAILABLE;
    return take_binary(attempt, compiler_run(attempt->job));
}

static cl_int try_isa(const struct attempt *attempt)
{
    return try_ioc(attempt, TARGET_ISA);
}

static cl_int try_portable(const struct attempt *attempt)
{
    return try_ioc(attempt, TARGET_PORTABLE);
}

/* The driver gets the input as it is. */
static cl_int try_driver(const struct attempt *attempt)
{
    struct compilation *job = attempt->job;
    struct build *build = attempt->build;
    cl_device_id device = attempt->device;
    bool is_portable = job->step == STEP_BUILD && !job->is_source && !job->constants &&
                       (form_is_bitcode(job->input) || form_is_spirv(job->input));
    cl_int status = CL_COMPILER_NOT_AVAILABLE;
    if (job->step == STEP_BUILD && job->is_source && device->has_own_compiler) {
        if (job->log.size)
            bytes_append_text(&job->log, "note: the GPU's driver builds the source instead\n");
        status = device->ops->build_native(attempt->context, device, job, &build->module);
        build->binary = job->binary;
    } else if (is_portable && device->ops->load_native) {
        char *why = NULL;
        status =
            device->ops->load_native(attempt->context, device, job->input, &build->module, &why);
        log_refusal(job, why);
        if (status == CL_SUCCESS)
            bytes_append(&build->binary, job->input->data, job->input->size);
    }
    if (status == CL_SUCCESS)
        build->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    return status;
}

/* Neither is the program's fault, so another way may work. */
static bool is_dead_end(cl_int status)
{
    return status == CL_COMPILER_NOT_AVAILABLE || status == CL_INVALID_BINARY;
}

static cl_int log_miss(struct compilation *job, const struct bytes *why)
{
    bytes_append_text(&job->log, "error: this program is not prebuilt: ");
    bytes_append(&job->log, why->data, why->size);
    bytes_append_text(
        &job->log, "\nnote: to add it, run the application under 'ioc-trace -record=FOLDER' where "
                   "ioc is installed, then 'ioc -cmd=pack -input=FOLDER' for this device\n");
    return CL_BUILD_PROGRAM_FAILURE;
}

cl_int build_run(struct build *build, cl_context context, cl_device_id device,
                 struct compilation job)
{
    static cl_int (*const ways[])(const struct attempt *) = {try_packs, try_isa, try_driver,
                                                             try_portable};
    struct bytes miss = {0};
    const struct attempt attempt = {build, context, device, &job, &miss};
    cl_int status = CL_COMPILER_NOT_AVAILABLE;
    for (size_t i = 0; i < sizeof ways / sizeof ways[0] && is_dead_end(status); i++) {
        cl_int outcome = ways[i](&attempt);
        if (outcome != CL_COMPILER_NOT_AVAILABLE)
            status = outcome;
    }
    if (status == CL_COMPILER_NOT_AVAILABLE)
        compiler_explain_absence(&job);
    if (status == CL_COMPILER_NOT_AVAILABLE && packs_are_given())
        status = log_miss(&job, &miss);
    bytes_free(&miss);
    build->log = job.log.data;
    bool is_for_application = status == CL_SUCCESS || status == CL_INVALID_BUILD_OPTIONS ||
                              status == CL_COMPILER_NOT_AVAILABLE ||
                              status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY;
    return is_for_application ? status : CL_BUILD_PROGRAM_FAILURE;
}
