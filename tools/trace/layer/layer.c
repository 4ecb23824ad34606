/* The layer's interface to the loader, and the path of one call. */
#include "tools/trace/layer/layer.h"

#include <CL/cl_layer.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))

cl_icd_dispatch driver;

/* Calls that cannot simply be passed on, mostly to hide what we changed. */
static void (*const stand_ins[API_COUNT])(struct call *call) = {
    [API_clCreateCommandQueue] = profiling_create_queue,
    [API_clCreateCommandQueueWithProperties] = profiling_create_queue_with_properties,
    [API_clSetCommandQueueProperty] = profiling_set_queue_property,
    [API_clGetCommandQueueInfo] = profiling_get_queue_info,
    [API_clGetEventProfilingInfo] = profiling_get_times,
    [API_clGetEventInfo] = commands_get_event_info,
    [API_clSetEventCallback] = contents_set_callback,
};

/* Room for outputs that we need and the program did not ask for. */
struct spares {
    cl_int error;
    cl_event event;
    size_t filled;
};

static void add_outputs(struct call *call, struct spares *spares)
{
    const struct api_function *function = call->function;
    uintptr_t *args = call->args;

    if (function->error_at >= 0 && !args[function->error_at])
        args[function->error_at] = (uintptr_t)&spares->error;
    /* Leaving out the event of clEnqueueMarker is an error, and must stay one. */
    if (function->role == API_ENQUEUE && call->id != API_clEnqueueMarker &&
        !args[function->event_at])
        args[function->event_at] = (uintptr_t)&spares->event;
    /* So is leaving out both an array and the length that follows it. */
    if (function->filled_at >= 0 && !args[function->filled_at] && args[function->filled_at - 1])
        args[function->filled_at] = (uintptr_t)&spares->filled;
}

void layer_forward(struct call *call)
{
    const struct api_function *function = call->function;

    call->result = layer_forwarders[call->id](call->args);
    if (function->error_at >= 0)
        call->status = *(cl_int *)as_pointer(call->args[function->error_at]);
    else if (function->result->form == API_ERROR)
        call->status = (cl_int)call->result;
}

static bool has_waited(const struct call *call)
{
    int blocking_at = call->function->blocking_at;
    return call->id == API_clFinish || call->id == API_clWaitForEvents ||
           (blocking_at >= 0 && call->args[blocking_at]);
}

static void follow_success(const struct call *call)
{
    const struct api_function *function = call->function;
    cl_event event = NULL;

    if (function->role == API_ENQUEUE)
        event = *(cl_event *)as_pointer(call->args[function->event_at]);
    contents_follow(call, event);
    if (!event)
        return;
    if (call->given[function->event_at])
        driver.clRetainEvent(event);
    commands_watch(call->number, event, NULL);
}

uintptr_t layer_call(enum api_id id, const uintptr_t *args)
{
    struct call call = {.id = id, .function = &api_functions[id], .given = args};
    struct spares spares = {0};
    int program_errno = errno;

    memcpy(call.args, args, call.function->parameter_count * sizeof *args);
    capture_inputs(&call);
    add_outputs(&call, &spares);

    errno = program_errno;
    call.started = trace_now();
    (stand_ins[id] ? stand_ins[id] : layer_forward)(&call);
    program_errno = errno;

    capture_outputs(&call, trace_now());
    facts_record(&call);
    if (call.status == CL_SUCCESS)
        follow_success(&call);
    if (has_waited(&call))
        commands_collect();
    errno = program_errno;
    return call.result;
}

/* The child has one thread, so a lock that another held would never be freed. */
static void after_fork(void)
{
    log_after_fork();
    facts_after_fork();
    profiling_after_fork();
    commands_after_fork();
    bindings_after_fork();
}

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;

    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

static cl_int start_layer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                          cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    const char *folder = getenv(TRACE_FOLDER);
    size_t count = smaller(num_entries, sizeof driver / sizeof(void *));
    bool first = !driver.clGetPlatformIDs;

    if (first && !(folder && log_start(folder)))
        return CL_INVALID_OPERATION;
    if (first) {
        contents_start();
        pthread_atfork(NULL, NULL, after_fork);
    }
    /* A loader that was closed and opened again may be at another address. */
    memcpy(&driver, target_dispatch, count * sizeof(void *));
    *num_entries_ret = count;
    *layer_dispatch_ret = &layer_entries;
    return CL_SUCCESS;
}

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    return start_layer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

/* Khronos's loader calls this in place of clInitLayer. No property is defined. */
// NOLINTNEXTLINE(misc-use-internal-linkage): older headers do not declare it
EXPORTED cl_int clInitLayerWithProperties(cl_uint num_entries,
                                          const cl_icd_dispatch *target_dispatch,
                                          cl_uint *num_entries_ret,
                                          const cl_icd_dispatch **layer_dispatch_ret,
                                          const cl_properties *properties)
{
    (void)properties;
    return start_layer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}
