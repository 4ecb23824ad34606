/* Asks the driver what the calls themselves do not show, such as a device's name or the types of a
 * kernel's arguments. */
#include "tools/trace/layer/layer.h"

#include <pthread.h>
#include <stdlib.h>

static const cl_uint platform_queries[] = {CL_PLATFORM_NAME, CL_PLATFORM_VENDOR,
                                           CL_PLATFORM_VERSION};
static const cl_uint device_queries[] = {
    CL_DEVICE_PLATFORM,
    CL_DEVICE_NAME,
    CL_DEVICE_VENDOR,
    CL_DEVICE_TYPE,
    CL_DEVICE_VERSION,
    CL_DRIVER_VERSION,
    CL_DEVICE_MAX_COMPUTE_UNITS,
    CL_DEVICE_MAX_WORK_GROUP_SIZE,
    CL_DEVICE_GLOBAL_MEM_SIZE,
    CL_DEVICE_LOCAL_MEM_SIZE,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct table described; /* platforms and devices */

/* Returns the answer's size, or 0 if there is none. */
static size_t ask(enum api_id function, const struct fact *fact, void *answer, size_t room)
{
    uintptr_t args[6] = {fact->handle, fact->detail};
    uintptr_t *rest = &args[api_functions[function].query_at];
    size_t size = 0;

    rest[0] = fact->query;
    rest[1] = room;
    rest[2] = (uintptr_t)answer;
    rest[3] = (uintptr_t)&size;
    return (cl_int)layer_forwarders[function](args) == CL_SUCCESS ? size : 0;
}

/* Returns the answer, which the caller frees. It is empty if the driver has none. */
static struct piece fetch(enum api_id function, const void *handle, uintptr_t detail, cl_uint query)
{
    struct fact fact = {(uintptr_t)handle, query, detail};
    size_t size = ask(function, &fact, NULL, 0);
    void *answer = size ? malloc(size) : NULL;

    if (!answer || !ask(function, &fact, answer, size))
        return (struct piece){answer, 0};
    struct piece pieces[] = {{&fact, sizeof fact}, {answer, size}};
    log_write((struct record){.type = RECORD_FACT, .function = function}, pieces, 2);
    return pieces[1];
}

/* Returns whether there was an answer. */
static bool record(enum api_id function, const void *handle, uintptr_t detail, cl_uint query)
{
    struct piece answer = fetch(function, handle, detail, query);
    free((void *)answer.bytes);
    return answer.size;
}

static bool is_new(const void *handle)
{
    pthread_mutex_lock(&lock);
    bool unseen = !table_get(&described, handle);
    if (unseen)
        table_put(&described, handle, malloc(1));
    pthread_mutex_unlock(&lock);
    return unseen;
}

static void describe_platform(cl_platform_id platform)
{
    if (is_new(platform))
        for (size_t i = 0; i < sizeof platform_queries / sizeof *platform_queries; i++)
            record(API_clGetPlatformInfo, platform, 0, platform_queries[i]);
}

static void describe_device(cl_device_id device, bool created)
{
    cl_platform_id platform = NULL;

    if (!is_new(device) && !created)
        return;
    for (size_t i = 0; i < sizeof device_queries / sizeof *device_queries; i++)
        record(API_clGetDeviceInfo, device, 0, device_queries[i]);
    driver.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform,
                           NULL);
    if (platform)
        describe_platform(platform);
}

static void describe_context(cl_context context)
{
    struct piece answer = fetch(API_clGetContextInfo, context, 0, CL_CONTEXT_DEVICES);
    const cl_device_id *devices = (const cl_device_id *)answer.bytes;

    for (size_t i = 0; i < answer.size / sizeof(cl_device_id); i++)
        describe_device(devices[i], false);
    free((void *)devices);
}

static void describe_kernel(cl_kernel kernel)
{
    cl_uint count = 0;

    record(API_clGetKernelInfo, kernel, 0, CL_KERNEL_FUNCTION_NAME);
    driver.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    /* Drivers from before OpenCL 1.2 lack the function, and the loader does not check. */
    if (!(*(const cl_icd_dispatch **)kernel)->clGetKernelArgInfo)
        return;
    for (cl_uint i = 0; i < count && record(API_clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_NAME);
         i++)
        record(API_clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME);
}

static void describe_build(cl_program program)
{
    struct piece answer = fetch(API_clGetProgramInfo, program, 0, CL_PROGRAM_DEVICES);
    const uintptr_t *devices = answer.bytes;

    for (size_t i = 0; i < answer.size / sizeof *devices; i++) {
        record(API_clGetProgramBuildInfo, program, devices[i], CL_PROGRAM_BUILD_STATUS);
        record(API_clGetProgramBuildInfo, program, devices[i], CL_PROGRAM_BUILD_LOG);
    }
    free((void *)devices);
}

static void describe(const struct call *call, const struct api_type *type, void *handle)
{
    if (type->form != API_HANDLE || !handle)
        return;
    if (type->kind == KIND_PLATFORM)
        describe_platform(handle);
    else if (type->kind == KIND_DEVICE)
        describe_device(handle, call->function->role == API_CREATE);
    else if (type->kind == KIND_CONTEXT)
        describe_context(handle);
    else if (type->kind == KIND_KERNEL)
        describe_kernel(handle);
}

/* With a callback, the build may still be running, and a query might wait for it. */
static cl_program built_program(const struct call *call)
{
    bool ran = call->status == CL_SUCCESS || call->status == CL_BUILD_PROGRAM_FAILURE ||
               call->status == CL_COMPILE_PROGRAM_FAILURE;

    switch (call->id) {
    case API_clBuildProgram:
        return ran && !call->args[4] ? as_pointer(call->args[0]) : NULL;
    case API_clCompileProgram:
        return ran && !call->args[7] ? as_pointer(call->args[0]) : NULL;
    case API_clLinkProgram:
        return call->args[6] ? NULL : as_pointer(call->result);
    default:
        return NULL;
    }
}

void facts_record(const struct call *call)
{
    const struct api_function *function = call->function;
    cl_program program = built_program(call);

    if (program)
        describe_build(program);
    if (call->status == CL_SUCCESS)
        describe(call, function->result, as_pointer(call->result));

    int array_at = function->filled_at - 1;
    if (array_at < 0 || function->parameters[array_at].type->form != API_HANDLE)
        return;
    struct piece handles = capture_output(call, array_at);
    for (size_t i = 0; i < handles.size / sizeof(void *); i++)
        describe(call, function->parameters[array_at].type, ((void *const *)handles.bytes)[i]);
}

void facts_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
    described = (struct table){0};
}
