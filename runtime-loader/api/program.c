#include "runtime-loader/api/program.h"

#include "runtime-loader/source/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void CL_CALLBACK program_notify(cl_program program, void *user_data);

static void unload_build(struct build *build, cl_device_id device)
{
    if (build->module)
        device->ops->unload(build->module);
    container_destroy(build->container);
    bytes_free(&build->binary);
    build->module = NULL;
    build->container = NULL;
}

static void clear_build(struct build *build, cl_device_id device)
{
    unload_build(build, device);
    free(build->options);
    free(build->log);
}

/* Parses and loads `build->binary`. On failure it may set `why`, which the caller frees. */
static cl_int load_build(struct build *build, cl_context context, cl_device_id device, char **why)
{
    enum container_status parsed =
        container_read(build->binary.data, build->binary.size, &build->container);
    cl_int status = CL_INVALID_BINARY;
    if (parsed == CONTAINER_NO_MEMORY)
        status = CL_OUT_OF_HOST_MEMORY;
    else if (parsed == CONTAINER_NOT_OURS && device->ops->load_native)
        status = device->ops->load_native(context, device, &build->binary, &build->module, why);
    else if (parsed != CONTAINER_OK)
        *why = strdup(container_status_text(parsed));
    else if (build->container->binary_type != CONTAINER_EXECUTABLE)
        *why = strdup("not an executable");
    else
        status = device->ops->load(context, device, build->container, &build->module, why);

    if (status != CL_SUCCESS)
        unload_build(build, device);
    return status;
}

static void destroy_program(void *self)
{
    cl_program program = self;
    for (cl_uint i = 0; i < program->device_count; i++)
        clear_build(&program->builds[i], program->devices[i]);
    free(program->builds);
    free(program->devices);
    bytes_free(&program->source);
    pthread_mutex_destroy(&program->lock);
    object_drop(program->context);
    free(program);
}

static cl_program create_program(cl_context context, const cl_device_id *devices, cl_uint count)
{
    cl_program program = calloc(1, sizeof *program);
    if (!program)
        return NULL;
    object_init(&program->object, OBJECT_PROGRAM, destroy_program);
    object_hold(context);
    program->context = context;
    pthread_mutex_init(&program->lock, NULL);
    program->devices = calloc(count, sizeof(cl_device_id));
    program->builds = calloc(count, sizeof *program->builds);
    if (!program->devices || !program->builds) {
        clReleaseProgram(program);
        return NULL;
    }
    program->device_count = count;
    for (cl_uint i = 0; i < count; i++) {
        program->devices[i] = devices[i];
        program->builds[i].status = CL_BUILD_NONE;
    }
    return program;
}

static cl_program finish_creation(cl_program program, cl_int status, cl_int *errcode)
{
    if (status != CL_SUCCESS)
        clReleaseProgram(program);
    return api_result(status == CL_SUCCESS ? program : NULL, status, errcode);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return api_result(NULL, CL_INVALID_CONTEXT, errcode);
    if (count == 0 || !strings)
        return api_result(NULL, CL_INVALID_VALUE, errcode);
    cl_program program = create_program(context, context->devices, context->device_count);
    if (!program)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);

    for (cl_uint i = 0; i < count; i++) {
        if (!strings[i])
            return finish_creation(program, CL_INVALID_VALUE, errcode);
        size_t length = lengths && lengths[i] ? lengths[i] : strlen(strings[i]);
        /* Programs often count the terminator, though they should not. */
        while (length > 0 && strings[i][length - 1] == '\0')
            length--;
        bytes_append(&program->source, strings[i], length);
    }
    return finish_creation(program, program->source.failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS,
                           errcode);
}

static cl_int adopt_binary(cl_program program, cl_uint index, const void *binary, size_t size)
{
    if (!binary || size == 0)
        return CL_INVALID_VALUE;
    struct build *build = &program->builds[index];
    bytes_append(&build->binary, binary, size);
    if (build->binary.failed)
        return CL_OUT_OF_HOST_MEMORY;

    char *why = NULL;
    cl_int status = load_build(build, program->context, program->devices[index], &why);
    if (why) {
        char message[512];
        (void)snprintf(message, sizeof message, "cannot load the program binary: %s", why);
        context_report(program->context, message);
        free(why);
    }
    return status;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id *device_list, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return api_result(NULL, CL_INVALID_CONTEXT, errcode);
    if (num_devices == 0 || !device_list)
        return api_result(NULL, CL_INVALID_VALUE, errcode);
    for (cl_uint i = 0; i < num_devices; i++) {
        if (device_index(context->devices, context->device_count, device_list[i]) < 0)
            return api_result(NULL, CL_INVALID_DEVICE, errcode);
    }
    if (!lengths || !binaries)
        return api_result(NULL, CL_INVALID_VALUE, errcode);
    cl_program program = create_program(context, device_list, num_devices);
    if (!program)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);

    cl_int result = CL_SUCCESS;
    for (cl_uint i = 0; i < num_devices; i++) {
        cl_int status = adopt_binary(program, i, binaries[i], lengths[i]);
        if (binary_status)
            binary_status[i] = status;
        if (result == CL_SUCCESS)
            result = status;
    }
    return finish_creation(program, result, errcode);
}

cl_int clRetainProgram(cl_program program)
{
    return object_retain(program, OBJECT_PROGRAM) ? CL_SUCCESS : CL_INVALID_PROGRAM;
}

cl_int clReleaseProgram(cl_program program)
{
    return object_release(program, OBJECT_PROGRAM) ? CL_SUCCESS : CL_INVALID_PROGRAM;
}

static cl_int build_with_ioc(struct build *build, cl_context context, cl_device_id device,
                             struct compilation *job)
{
    cl_int status = compiler_build(job);
    build->binary = job->binary;
    job->binary = (struct bytes){0};

    char *why = NULL;
    if (status == CL_SUCCESS)
        status = load_build(build, context, device, &why);
    if (why) {
        bytes_append_text(&job->log, "error: cannot load the compiled program: ");
        bytes_append_text(&job->log, why);
        bytes_append_text(&job->log, "\n");
        free(why);
    }
    return status;
}

/* Fills in the binary, the module and the log. */
static cl_int compile_build(struct build *build, cl_program program, cl_device_id device)
{
    struct compilation job = {.source = &program->source, .options = build->options};
    cl_int status = CL_COMPILER_NOT_AVAILABLE;
    if (device->ops->compiler_target(device, job.target))
        status = build_with_ioc(build, program->context, device, &job);

    /* None of these is the source's fault. */
    bool is_beyond_ioc = status == CL_COMPILER_NOT_AVAILABLE || status == CL_INVALID_DEVICE;
    if (device->has_own_compiler && (is_beyond_ioc || status == CL_INVALID_BINARY)) {
        if (is_beyond_ioc)
            bytes_free(&job.log);
        else
            bytes_append_text(&job.log, "note: the GPU's driver builds the source instead\n");
        status = device->ops->build_native(program->context, device, &job, &build->module);
        build->binary = job.binary;
    }
    build->log = job.log.data;
    bool is_for_application = status == CL_SUCCESS || status == CL_INVALID_BUILD_OPTIONS ||
                              status == CL_COMPILER_NOT_AVAILABLE ||
                              status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY;
    return is_for_application ? status : CL_BUILD_PROGRAM_FAILURE;
}

static cl_int build_for_device(cl_program program, cl_uint index, const char *options)
{
    struct build *build = &program->builds[index], fresh = {.options = strdup(options)};
    cl_device_id device = program->devices[index];
    if (!fresh.options)
        return CL_OUT_OF_HOST_MEMORY;

    cl_int status = CL_SUCCESS;
    pthread_mutex_lock(&program->lock);
    if (program->source.data) {
        /* Other threads may query the program while the compiler runs. */
        build->status = CL_BUILD_IN_PROGRESS;
        pthread_mutex_unlock(&program->lock);
        status = compile_build(&fresh, program, device);
        pthread_mutex_lock(&program->lock);
        clear_build(build, device);
        *build = fresh;
    } else {
        free(build->options);
        build->options = fresh.options;
    }
    build->status = status == CL_SUCCESS ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    pthread_mutex_unlock(&program->lock);
    return status;
}

static cl_int begin_building(cl_program program, cl_uint num_devices, const cl_device_id *devices)
{
    for (cl_uint i = 0; i < num_devices; i++) {
        if (device_index(program->devices, program->device_count, devices[i]) < 0)
            return CL_INVALID_DEVICE;
    }
    pthread_mutex_lock(&program->lock);
    bool is_free = !program->is_building && program->kernel_count == 0;
    if (is_free)
        program->is_building = true;
    pthread_mutex_unlock(&program->lock);
    return is_free ? CL_SUCCESS : CL_INVALID_OPERATION;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, program_notify *notify, void *user_data)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    if (!device_list != !num_devices || (!notify && user_data))
        return CL_INVALID_VALUE;
    cl_int result = begin_building(program, num_devices, device_list);
    if (result != CL_SUCCESS)
        return result;

    for (cl_uint i = 0; i < program->device_count; i++) {
        if (device_list && device_index(device_list, num_devices, program->devices[i]) < 0)
            continue;
        cl_int status = build_for_device(program, i, options ? options : "");
        if (result == CL_SUCCESS)
            result = status;
    }
    pthread_mutex_lock(&program->lock);
    program->is_building = false;
    pthread_mutex_unlock(&program->lock);

    if (notify)
        notify(program, user_data);
    return result;
}

const struct container_slice *program_executable(cl_program program)
{
    for (cl_uint i = 0; i < program->device_count && !program->is_building; i++) {
        if (program->builds[i].status == CL_BUILD_SUCCESS)
            return program->builds[i].module->slice;
    }
    return NULL;
}

/* The answer is an array with an entry for each device, which `name` says how to fill. */
static cl_int answer_binaries(cl_program program, cl_program_info name, struct query query)
{
    size_t size = program->device_count * sizeof(size_t);
    if (query.value && query.size < size)
        return CL_INVALID_VALUE;
    if (query.size_ret)
        *query.size_ret = size;
    for (cl_uint i = 0; query.value && i < program->device_count; i++) {
        const struct bytes *binary = &program->builds[i].binary;
        if (name == CL_PROGRAM_BINARY_SIZES)
            ((size_t *)query.value)[i] = binary->size;
        else if (((void **)query.value)[i] && binary->size)
            memcpy(((void **)query.value)[i], binary->data, binary->size);
    }
    return CL_SUCCESS;
}

static cl_int answer_kernel_names(const struct container_slice *slice, struct query query)
{
    struct bytes names = {0};
    for (uint32_t i = 0; i < slice->kernel_count; i++) {
        bytes_append_text(&names, i ? ";" : "");
        bytes_append_text(&names, slice->kernels[i].name);
    }
    cl_int status = names.failed ? CL_OUT_OF_HOST_MEMORY : answer_string(query, names.data);
    bytes_free(&names);
    return status;
}

static cl_int answer_program(cl_program program, cl_program_info name, struct query query)
{
    const struct container_slice *slice = program_executable(program);
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return answer_uint(query, object_reference_count(program));
    case CL_PROGRAM_CONTEXT:
        return answer_pointer(query, program->context);
    case CL_PROGRAM_NUM_DEVICES:
        return answer_uint(query, program->device_count);
    case CL_PROGRAM_DEVICES:
        return answer_bytes(query, program->devices, program->device_count * sizeof(cl_device_id));
    case CL_PROGRAM_SOURCE:
        return answer_string(query, program->source.data);
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES:
        return answer_binaries(program, name, query);
    case CL_PROGRAM_NUM_KERNELS:
        return slice ? answer_size(query, slice->kernel_count) : CL_INVALID_PROGRAM_EXECUTABLE;
    case CL_PROGRAM_KERNEL_NAMES:
        return slice ? answer_kernel_names(slice, query) : CL_INVALID_PROGRAM_EXECUTABLE;
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t size, void *value,
                        size_t *size_ret)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    pthread_mutex_lock(&program->lock);
    cl_int status = answer_program(program, name, query_of(size, value, size_ret));
    pthread_mutex_unlock(&program->lock);
    return status;
}

static cl_int answer_build(const struct build *build, cl_program_build_info name,
                           struct query query)
{
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return answer_uint(query, (cl_uint)build->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return answer_string(query, build->options);
    case CL_PROGRAM_BUILD_LOG:
        return answer_string(query, build->log);
    case CL_PROGRAM_BINARY_TYPE:
        return answer_uint(query, build->module ? CL_PROGRAM_BINARY_TYPE_EXECUTABLE
                                                : CL_PROGRAM_BINARY_TYPE_NONE);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t size, void *value, size_t *size_ret)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    int index = device_index(program->devices, program->device_count, device);
    if (index < 0)
        return CL_INVALID_DEVICE;
    pthread_mutex_lock(&program->lock);
    cl_int status = answer_build(&program->builds[index], name, query_of(size, value, size_ret));
    pthread_mutex_unlock(&program->lock);
    return status;
}
