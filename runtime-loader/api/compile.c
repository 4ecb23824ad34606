/* clBuildProgram, clCompileProgram and clLinkProgram. All have ended when they return. */
#include "runtime-loader/api/program.h"

#include <stdlib.h>
#include <string.h>

typedef void CL_CALLBACK program_notify(cl_program program, void *user_data);

/* The arguments that the three have in common. */
struct order {
    cl_uint device_count;
    const cl_device_id *devices; /* NULL for all */
    const char *options;
    program_notify *notify;
    void *user_data;
};

struct notice {
    struct turn turn;
    cl_program program; /* held */
    program_notify *notify;
    void *user_data;
};

static void deliver(void *data)
{
    struct notice *notice = data;
    notice->notify(notice->program, notice->user_data);
    object_drop(notice->program);
    free(notice);
}

static void announce_end(cl_program program, const struct order *order)
{
    if (!order->notify)
        return;
    struct notice *notice = malloc(sizeof *notice);
    if (!notice) {
        order->notify(program, order->user_data);
        return;
    }
    *notice =
        (struct notice){.program = program, .notify = order->notify, .user_data = order->user_data};
    object_hold(program);
    call_in_turn(TURN_BUILD, &notice->turn, deliver, notice);
}

static cl_int check_order(const struct order *order, const cl_device_id *known, cl_uint count)
{
    if (!order->devices != !order->device_count || (!order->notify && order->user_data))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < order->device_count; i++) {
        if (device_index(known, count, order->devices[i]) < 0)
            return CL_INVALID_DEVICE;
    }
    return CL_SUCCESS;
}

static bool is_ordered(const struct order *order, cl_program program, cl_uint index)
{
    for (cl_uint i = 0; i < order->device_count; i++) {
        if (device_index(program->devices, program->device_count, order->devices[i]) == (int)index)
            return true;
    }
    return !order->devices;
}

/* Each step has its own names for the errors of a build. */
static cl_int status_of_step(enum step step, cl_int status)
{
    static const cl_int names[][3] = {
        {CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE, CL_LINK_PROGRAM_FAILURE},
        {CL_INVALID_BUILD_OPTIONS, CL_INVALID_COMPILER_OPTIONS, CL_INVALID_LINKER_OPTIONS},
        {CL_COMPILER_NOT_AVAILABLE, CL_COMPILER_NOT_AVAILABLE, CL_LINKER_NOT_AVAILABLE}};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (names[i][STEP_BUILD] == status)
            return names[i][step];
    }
    return status;
}

static cl_int run_for_device(cl_program program, cl_uint index, const struct order *order,
                             struct compilation job)
{
    struct build *build = &program->builds[index];
    struct build fresh = {.options = strdup(order->options ? order->options : "")};
    cl_device_id device = program->devices[index];
    if (!fresh.options)
        return CL_OUT_OF_HOST_MEMORY;
    job.options = fresh.options;

    cl_int status = CL_SUCCESS;
    pthread_mutex_lock(&program->lock);
    if (job.input || job.step == STEP_LINK) {
        /* Other threads may query the program while the compiler runs. */
        build->status = CL_BUILD_IN_PROGRESS;
        pthread_mutex_unlock(&program->lock);
        /* A thread that was cancelled here would leave the program building for ever. */
        int cancellation = 0;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
        status = build_run(&fresh, program->context, device, job);
        pthread_setcancelstate(cancellation, NULL);
        pthread_mutex_lock(&program->lock);
        if (!program_replace_build(program, index, &fresh)) {
            build_clear(&fresh, device);
            status = CL_OUT_OF_HOST_MEMORY;
        }
    } else {
        free(build->options);
        build->options = fresh.options;
    }
    build->status = status == CL_SUCCESS ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    pthread_mutex_unlock(&program->lock);
    return status_of_step(job.step, status);
}

/* NULL if the device was given an executable. */
static const struct bytes *input_of(cl_program program, cl_uint index)
{
    if (program->origin != FROM_BINARIES)
        return &program->text;
    return program->inputs[index].size ? &program->inputs[index] : NULL;
}

/* Also spells out the specialisation constants as they are now. */
static bool begin_building(cl_program program, struct bytes *constants)
{
    pthread_mutex_lock(&program->lock);
    bool is_free = !program->is_building && program->kernel_references == 0;
    program->is_building |= is_free;
    if (is_free)
        constants_spell(program->constants, constants);
    pthread_mutex_unlock(&program->lock);
    return is_free;
}

static cl_int run_order(cl_program program, const struct order *order, struct compilation job)
{
    struct bytes constants = {0};
    if (program->origin == FROM_LINK || !begin_building(program, &constants))
        return CL_INVALID_OPERATION;
    job.constants = constants.data;
    job.is_source = program->origin == FROM_SOURCE;

    cl_int result = constants.failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    for (cl_uint i = 0; i < program->device_count && !constants.failed; i++) {
        if (!is_ordered(order, program, i))
            continue;
        job.input = input_of(program, i);
        cl_int status = run_for_device(program, i, order, job);
        if (result == CL_SUCCESS)
            result = status;
    }
    bytes_free(&constants);
    pthread_mutex_lock(&program->lock);
    program->is_building = false;
    pthread_mutex_unlock(&program->lock);

    announce_end(program, order);
    return result;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, program_notify *notify, void *user_data)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    struct order order = {num_devices, device_list, options, notify, user_data};
    cl_int status = check_order(&order, program->devices, program->device_count);
    if (status != CL_SUCCESS)
        return status;
    return run_order(program, &order, (struct compilation){.step = STEP_BUILD});
}

static cl_int check_compilation(cl_program program, const struct order *order, cl_uint count,
                                const cl_program *headers, const char **names)
{
    if (!count != !headers || !count != !names)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(headers[i], OBJECT_PROGRAM))
            return CL_INVALID_PROGRAM;
        if (headers[i]->context != program->context)
            return CL_INVALID_CONTEXT;
        if (!names[i] || headers[i]->origin != FROM_SOURCE)
            return CL_INVALID_VALUE;
    }
    cl_int status = check_order(order, program->devices, program->device_count);
    for (cl_uint i = 0; i < program->device_count && status == CL_SUCCESS; i++) {
        if (is_ordered(order, program, i) && !input_of(program, i))
            status = CL_INVALID_OPERATION;
    }
    return status;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                        const char *options, cl_uint num_input_headers,
                        const cl_program *input_headers, const char **header_include_names,
                        program_notify *notify, void *user_data)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    struct order order = {num_devices, device_list, options, notify, user_data};
    cl_int status =
        check_compilation(program, &order, num_input_headers, input_headers, header_include_names);
    if (status != CL_SUCCESS)
        return status;

    struct compilation_file *files = calloc((size_t)num_input_headers + 1, sizeof *files);
    if (!files)
        return CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; i < num_input_headers; i++)
        files[i] =
            (struct compilation_file){header_include_names[i], .contents = &input_headers[i]->text};
    status = run_order(program, &order,
                       (struct compilation){
                           .step = STEP_COMPILE, .files = files, .file_count = num_input_headers});
    free(files);
    return status;
}

/* Another thread may compile the program again during the link, so the link has a copy. */
static void copy_object(cl_program input, cl_device_id device, struct bytes *copy,
                        struct digest *identity)
{
    pthread_mutex_lock(&input->lock);
    const struct build *build = program_build_for(input, device);
    if (build && !build->module && build->status != CL_BUILD_IN_PROGRESS) {
        bytes_append(copy, build->binary.data, build->binary.size);
        *identity = build->identity;
    }
    pthread_mutex_unlock(&input->lock);
}

/* A device for which no input has an object is left out, but some and not all is an error. */
static cl_int link_for_device(cl_program program, cl_uint index, const struct order *order,
                              cl_uint count, const cl_program *inputs)
{
    struct bytes *copies = calloc(count, sizeof *copies);
    struct compilation_file *files = calloc(count, sizeof *files);
    bool has_memory = copies && files;
    cl_uint found = 0;
    for (cl_uint i = 0; i < count && has_memory; i++) {
        copy_object(inputs[i], program->devices[index], &copies[i], &files[i].identity);
        files[i].contents = &copies[i];
        found += copies[i].size > 0;
        has_memory = !copies[i].failed;
    }
    cl_int status = found ? CL_INVALID_OPERATION : CL_SUCCESS;
    if (!has_memory)
        status = CL_OUT_OF_HOST_MEMORY;
    else if (found == count)
        status = run_for_device(
            program, index, order,
            (struct compilation){.step = STEP_LINK, .files = files, .file_count = count});

    for (cl_uint i = 0; copies && i < count; i++)
        bytes_free(&copies[i]);
    free(copies);
    free(files);
    return status;
}

static cl_int link_all(cl_program program, const struct order *order, cl_uint count,
                       const cl_program *inputs)
{
    cl_int result = CL_SUCCESS;
    bool has_linked = false;
    for (cl_uint i = 0; i < program->device_count; i++) {
        cl_int status = link_for_device(program, i, order, count, inputs);
        if (result == CL_SUCCESS)
            result = status;
        has_linked |= program->builds[i].status != CL_BUILD_NONE;
    }
    return result == CL_SUCCESS && !has_linked ? CL_INVALID_OPERATION : result;
}

static cl_int check_link(cl_context context, const struct order *order, cl_uint count,
                         const cl_program *inputs)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (count == 0 || !inputs)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(inputs[i], OBJECT_PROGRAM))
            return CL_INVALID_PROGRAM;
        if (inputs[i]->context != context)
            return CL_INVALID_CONTEXT;
    }
    return check_order(order, context->devices, context->device_count);
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs,
                         const cl_program *input_programs, program_notify *notify, void *user_data,
                         cl_int *errcode)
{
    struct order order = {num_devices, device_list, options, notify, user_data};
    cl_int status = check_link(context, &order, num_input_programs, input_programs);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);
    cl_program program =
        program_create(context, FROM_LINK, device_list ? device_list : context->devices,
                       device_list ? num_devices : context->device_count);
    if (!program)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);

    status = link_all(program, &order, num_input_programs, input_programs);
    if (status != CL_SUCCESS && status != CL_LINK_PROGRAM_FAILURE)
        return program_result(program, status, errcode);
    /* The application gets the program of a failed link too, for its log. */
    if (errcode)
        *errcode = status;
    announce_end(program, &order);
    return program;
}
