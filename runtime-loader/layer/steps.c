/* clBuildProgram, clCompileProgram and clLinkProgram: from a pack, or else by the driver. */
#include "runtime-loader/core/platform.h"
#include "runtime-loader/gpu/code.h"
#include "runtime-loader/gpu/query.h"
#include "runtime-loader/layer/layer.h"
#include "runtime-loader/source/packs.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEVICES = 64
};

typedef void CL_CALLBACK program_notify(cl_program program, void *user_data);

/* The devices of a step, which must all take the same code. */
struct takers {
    cl_context context;
    cl_device_id devices[MOST_DEVICES];
    cl_uint count;
    struct gpu_identity arch;
    struct driver_forms forms;
};

static unsigned rank(void *device, const struct container_slice *slice)
{
    const struct takers *takers = device;
    return driver_rank(&takers->arch, &takers->forms, slice);
}

/* Our own platform serves packs by itself. */
static bool identify(struct takers *takers)
{
    cl_platform_id platform = NULL;
    char vendor[1024] = "";
    if (!takers->count ||
        below.clGetDeviceInfo(takers->devices[0], CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                              (void *)&platform, NULL) != CL_SUCCESS)
        return false;
    below.clGetPlatformInfo(platform, CL_PLATFORM_VENDOR, sizeof vendor - 1, vendor, NULL);
    if (strcmp(vendor, PLATFORM_VENDOR) == 0)
        return false;
    takers->arch = gpu_arch_identify(takers->devices[0]);
    takers->forms = driver_forms_of(platform, takers->devices[0]);
    for (cl_uint i = 0; i < takers->count; i++) {
        if (!(driver_device_number(takers->devices[i], CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) ||
            strcmp(gpu_arch_identify(takers->devices[i]).name, takers->arch.name) != 0) {
            packs_log("miss", "the devices are not GPUs of one architecture", "");
            return false;
        }
    }
    return true;
}

/* The program behind has every device of the application's, so that they answer alike. */
static bool find_takers(cl_program handle, cl_uint count, const cl_device_id *list,
                        struct takers *takers)
{
    size_t size = 0;
    if (!packs_are_given() ||
        below.clGetProgramInfo(handle, CL_PROGRAM_CONTEXT, sizeof(cl_context),
                               (void *)&takers->context, NULL) != CL_SUCCESS ||
        below.clGetProgramInfo(handle, CL_PROGRAM_DEVICES, sizeof takers->devices,
                               (void *)takers->devices, &size) != CL_SUCCESS)
        return false;
    takers->count = size / sizeof(cl_device_id);
    bool is_valid = !count == !list;
    for (cl_uint i = 0; is_valid && i < count; i++)
        is_valid =
            memmem((void *)takers->devices, size, (const void *)&list[i], sizeof(cl_device_id));
    return is_valid && identify(takers);
}

static cl_program load(const struct takers *takers, struct served *served)
{
    while ((served->slice = driver_next_slice(&takers->arch, &takers->forms, served->container,
                                              served->slice))) {
        cl_int status;
        cl_program code = driver_create_program(takers->context, takers->devices, takers->count,
                                                &takers->forms, served->slice, &status);
        if (code &&
            below.clBuildProgram(code, takers->count, takers->devices,
                                 driver_options_for(served->slice), NULL, NULL) == CL_SUCCESS)
            return code;
        if (code)
            below.clReleaseProgram(code);
        packs_log("miss", "the driver refused the code", served->slice->target);
    }
    return NULL;
}

/* Fills in `served`, which is left empty on a miss. */
static bool serve(struct compilation job, struct takers *takers, struct served *served)
{
    struct bytes why = {0};
    bool is_hit =
        packs_serve(&job, (struct pack_taker){rank, takers}, &why) &&
        container_read(job.binary.data, job.binary.size, &served->container) == CONTAINER_OK;
    bytes_free(&why);
    bytes_free(&job.binary);
    served->options = is_hit ? strdup(job.options) : NULL;
    if (served->options && job.step != STEP_COMPILE &&
        served->container->binary_type == CONTAINER_EXECUTABLE)
        served->code = load(takers, served);
    if (served->code)
        served->forms = gpu_forms_create(
            &(struct gpu_forms_device){takers->context, takers->devices[0], takers->forms},
            served->container, served->slice);
    served->identity = job.identity;
    served->log = job.log;
    if (served->options && (served->code || job.step == STEP_COMPILE))
        return true;
    free(served->options);
    bytes_free(&served->log);
    container_destroy(served->container);
    *served = (struct served){0};
    return false;
}

static bool serve_program(struct program *program, const struct compilation *job, cl_uint count,
                          const cl_device_id *list)
{
    struct takers takers;
    if (!program->input.size || program->input.failed ||
        !find_takers(program->handle, count, list, &takers) ||
        !serve(*job, &takers, &program->served))
        return false;
    if (!program->served.code || program_adopt_code(program, program->served.code))
        return true;
    program_forget_step(program);
    return false;
}

static struct compilation job_of(const struct program *program, enum step step, const char *options,
                                 struct bytes *constants)
{
    constants_spell(program->constants, constants);
    return (struct compilation){step, &program->input, program->is_source,
                                .options = options ? options : "", .constants = constants->data};
}

static cl_int build(cl_program handle, cl_uint count, const cl_device_id *list, const char *options,
                    program_notify *notify, void *user_data)
{
    struct program *program = program_of(handle);
    if (program && program->kernels && program->served.code)
        return CL_INVALID_OPERATION;
    if (!program || program->kernels || !program->input.size || (user_data && !notify))
        return below.clBuildProgram(handle, count, list, options, notify, user_data);
    program_forget_step(program);
    struct bytes constants = {0};
    struct compilation job = job_of(program, STEP_BUILD, options, &constants);
    bool is_served = serve_program(program, &job, count, list);
    program_retain(handle); /* a callback may release it */
    cl_int status = is_served
                        ? CL_SUCCESS
                        : below.clBuildProgram(handle, count, list, options, notify, user_data);
    if (status == CL_SUCCESS)
        record_step(program, &job, NULL);
    if (is_served && notify)
        notify(handle, user_data);
    bytes_free(&constants);
    program_release(handle);
    return status;
}

/* Returns NULL unless all of them are followed. */
static struct compilation_file *files_of(cl_uint count, const cl_program *programs,
                                         const char **names)
{
    struct compilation_file *files = calloc((size_t)count + 1, sizeof *files);
    for (cl_uint i = 0; files && i < count; i++) {
        const struct program *program = programs ? program_of(programs[i]) : NULL;
        if (!program || program->input.failed || (names && (!names[i] || !program->is_source))) {
            free(files);
            return NULL;
        }
        files[i] = (struct compilation_file){names ? names[i] : NULL, &program->input,
                                             program->served.identity};
    }
    return files;
}

static bool keep_headers(struct served *served, cl_uint count, const cl_program *headers,
                         const char **names)
{
    served->headers = calloc((size_t)count + 1, sizeof(cl_program));
    served->header_names = calloc((size_t)count + 1, sizeof *served->header_names);
    while (served->headers && served->header_names && served->header_count < count) {
        cl_uint i = served->header_count;
        served->header_names[i] = strdup(names[i]);
        if (!served->header_names[i])
            break;
        program_retain(headers[i]);
        served->headers[served->header_count++] = headers[i];
    }
    return served->header_count == count;
}

static cl_int compile(cl_program handle, cl_uint count, const cl_device_id *list,
                      const char *options, cl_uint header_count, const cl_program *headers,
                      const char **names, program_notify *notify, void *user_data)
{
    struct program *program = program_of(handle);
    if (program && program->kernels && program->served.code)
        return CL_INVALID_OPERATION;
    bool is_plain = program && !program->kernels && program->input.size && (notify || !user_data) &&
                    !header_count == !headers && !header_count == !names;
    struct compilation_file *files = is_plain ? files_of(header_count, headers, names) : NULL;
    if (is_plain)
        program_forget_step(program);
    if (!files)
        return below.clCompileProgram(handle, count, list, options, header_count, headers, names,
                                      notify, user_data);

    struct bytes constants = {0};
    struct compilation job = job_of(program, STEP_COMPILE, options, &constants);
    job.files = files;
    job.file_count = header_count;
    bool is_served = serve_program(program, &job, count, list) &&
                     keep_headers(&program->served, header_count, headers, names);
    if (!is_served)
        program_forget_step(program);
    program_retain(handle);
    cl_int status = is_served ? CL_SUCCESS
                              : below.clCompileProgram(handle, count, list, options, header_count,
                                                       headers, names, notify, user_data);
    if (status == CL_SUCCESS)
        record_step(program, &job, NULL);
    if (is_served && notify)
        notify(handle, user_data);
    bytes_free(&constants);
    free(files);
    program_release(handle);
    return status;
}

cl_int steps_catch_up(struct program *program)
{
    struct served *served = &program->served;
    if (!served->container || served->code)
        return CL_SUCCESS;
    /* Its identity stays, for a later link that a pack does have. */
    container_destroy(served->container);
    served->container = NULL;
    cl_uint count = served->header_count;
    return below.clCompileProgram(program->handle, 0, NULL, served->options, count,
                                  count ? served->headers : NULL,
                                  count ? (const char **)served->header_names : NULL, NULL, NULL);
}

static struct program *serve_link(cl_context context, cl_uint count, const cl_device_id *list,
                                  const struct compilation *job, cl_program first)
{
    struct takers takers;
    struct program fresh = {0};
    if (!find_takers(first, count, list, &takers) || takers.context != context ||
        !serve(*job, &takers, &fresh.served))
        return NULL;
    struct program *program = program_follow(fresh.served.code);
    if (program)
        program->served = fresh.served;
    else
        program_forget_step(&fresh);
    return program;
}

static cl_program link_programs(cl_context context, cl_uint count, const cl_device_id *list,
                                const char *options, cl_uint input_count, const cl_program *inputs,
                                program_notify *notify, void *user_data, cl_int *errcode)
{
    struct compilation_file *files =
        input_count && (notify || !user_data) ? files_of(input_count, inputs, NULL) : NULL;
    struct compilation job = {STEP_LINK, .files = files, .file_count = input_count,
                              .options = options ? options : ""};
    struct program *program = files ? serve_link(context, count, list, &job, inputs[0]) : NULL;
    bool is_served = program;
    cl_int status = CL_SUCCESS;
    cl_program handle = is_served ? program->handle : NULL;
    if (!is_served) {
        for (cl_uint i = 0; inputs && i < input_count; i++)
            if (program_of(inputs[i]))
                steps_catch_up(program_of(inputs[i]));
        handle = below.clLinkProgram(context, count, list, options, input_count, inputs, notify,
                                     user_data, &status);
        /* A callback may have made kernels already, which we would not have counted. */
        program = notify ? NULL : program_follow(handle);
    }
    if (files && status == CL_SUCCESS)
        record_step(program, &job, inputs);
    free(files);
    if (errcode)
        *errcode = status;
    if (is_served && notify)
        notify(handle, user_data);
    return handle;
}

void steps_install(cl_icd_dispatch *table)
{
    table->clBuildProgram = build;
    table->clCompileProgram = compile;
    table->clLinkProgram = link_programs;
}
