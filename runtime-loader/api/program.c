#include "runtime-loader/api/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct retired_build {
    struct build build;
    cl_device_id device;
};

static void clear_retired(cl_program program)
{
    struct retired_build *retired = (struct retired_build *)program->retired.data;
    for (size_t i = 0; i < program->retired.size / sizeof *retired; i++)
        build_clear(&retired[i].build, retired[i].device);
    bytes_free(&program->retired);
}

bool program_replace_build(cl_program program, cl_uint index, const struct build *fresh)
{
    struct retired_build old = {program->builds[index], program->devices[index]};
    if (program->kernel_count == 0) {
        clear_retired(program);
        build_clear(&old.build, old.device);
    } else {
        bytes_append(&program->retired, &old, sizeof old);
        if (program->retired.failed)
            return false;
    }
    program->builds[index] = *fresh;
    return true;
}

static void destroy_program(void *self)
{
    cl_program program = self;
    clear_retired(program);
    for (cl_uint i = 0; i < program->device_count; i++) {
        build_clear(&program->builds[i], program->devices[i]);
        bytes_free(&program->inputs[i]);
        object_drop(program->devices[i]);
    }
    constants_free(program->constants);
    free(program->inputs);
    free(program->builds);
    free(program->devices);
    bytes_free(&program->text);
    pthread_mutex_destroy(&program->lock);
    object_drop(program->context);
    free(program);
}

cl_program program_create(cl_context context, enum origin origin, const cl_device_id *devices,
                          cl_uint count)
{
    cl_program program = calloc(1, sizeof *program);
    if (!program)
        return NULL;
    object_init(&program->object, OBJECT_PROGRAM, destroy_program);
    object_hold(context);
    program->context = context;
    program->origin = origin;
    pthread_mutex_init(&program->lock, NULL);
    program->devices = calloc(count, sizeof(cl_device_id));
    program->builds = calloc(count, sizeof *program->builds);
    program->inputs = calloc(count, sizeof *program->inputs);
    if (!program->devices || !program->builds || !program->inputs) {
        clReleaseProgram(program);
        return NULL;
    }
    program->device_count = count;
    for (cl_uint i = 0; i < count; i++) {
        object_hold(devices[i]);
        program->devices[i] = devices[i];
        program->builds[i].status = CL_BUILD_NONE;
    }
    return program;
}

cl_program program_result(cl_program program, cl_int status, cl_int *errcode)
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
    cl_program program =
        program_create(context, FROM_SOURCE, context->devices, context->device_count);
    if (!program)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);

    for (cl_uint i = 0; i < count; i++) {
        if (!strings[i])
            return program_result(program, CL_INVALID_VALUE, errcode);
        size_t length = lengths && lengths[i] ? lengths[i] : strlen(strings[i]);
        /* Programs often count the terminator, though they should not. */
        while (length > 0 && strings[i][length - 1] == '\0')
            length--;
        bytes_append(&program->text, strings[i], length);
    }
    return program_result(program, program->text.failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS,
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
    cl_int status = build_load(build, program->context, program->devices[index], &why);
    if (why) {
        char message[512];
        (void)snprintf(message, sizeof message, "cannot load the program binary: %s", why);
        context_report(program->context, message);
        free(why);
    }
    if (status == CL_SUCCESS && !build->module)
        bytes_append(&program->inputs[index], binary, size);
    return program->inputs[index].failed ? CL_OUT_OF_HOST_MEMORY : status;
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
    cl_program program = program_create(context, FROM_BINARIES, device_list, num_devices);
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
    return program_result(program, result, errcode);
}

cl_int clRetainProgram(cl_program program)
{
    return object_retain(program, OBJECT_PROGRAM) ? CL_SUCCESS : CL_INVALID_PROGRAM;
}

cl_int clReleaseProgram(cl_program program)
{
    return object_release(program, OBJECT_PROGRAM) ? CL_SUCCESS : CL_INVALID_PROGRAM;
}

const struct container_slice *program_executable(cl_program program)
{
    for (cl_uint i = 0; i < program->device_count && !program->is_building; i++) {
        if (program->builds[i].module)
            return program->builds[i].module->slice;
    }
    return NULL;
}

const struct build *program_build_for(cl_program program, cl_device_id device)
{
    const struct build *build = NULL;
    for (int index; (index = device_index(program->devices, program->device_count, device)) >= 0;) {
        build = &program->builds[index];
        if (build->status != CL_BUILD_NONE || build->binary.size)
            break;
        device = program->devices[index]->parent;
    }
    return build;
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
        const struct bytes *binary = &program_build_for(program, program->devices[i])->binary;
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
        return answer_string(query, program->origin == FROM_SOURCE ? program->text.data : "");
    case CL_PROGRAM_IL:
        return answer_bytes(query, program->text.data,
                            program->origin == FROM_IL ? program->text.size : 0);
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES:
        return answer_binaries(program, name, query);
    case CL_PROGRAM_NUM_KERNELS:
        return slice ? answer_size(query, slice->kernel_count) : CL_INVALID_PROGRAM_EXECUTABLE;
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: /* as OpenCL 3.0 answers for every program */
        return answer_uint(query, CL_FALSE);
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
        return answer_uint(query, build->type);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return answer_size(query, build->module ? build->module->variable_size : 0);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t size, void *value, size_t *size_ret)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    pthread_mutex_lock(&program->lock);
    const struct build *build = program_build_for(program, device);
    cl_int status =
        build ? answer_build(build, name, query_of(size, value, size_ret)) : CL_INVALID_DEVICE;
    pthread_mutex_unlock(&program->lock);
    return status;
}
