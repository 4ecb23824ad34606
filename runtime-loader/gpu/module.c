#include "runtime-loader/gpu/module.h"

#include "runtime-loader/gpu/describe.h"
#include "runtime-loader/source/forms.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The kind of a slice that is a whole binary in the driver's own format. */
enum {
    NATIVE_SLICE = 0
};

struct gpu_module {
    struct module base;
    struct gpu_link *link;
    struct container_slice slice; /* with the driver's figures for its kernels */
    struct notes notes;
    cl_program program; /* the driver's handles */
    cl_kernel *kernels;
    struct gpu_forms *forms; /* NULL if it has none */
    struct recipe recipe;
    struct tuning **tunings; /* NULL, or a place for each kernel */
};

/* The static functions need gpu_enter(). */

static void destroy(struct gpu_module *module)
{
    const cl_icd_dispatch *driver = module->link->gpu->driver;
    gpu_forms_destroy(module->forms);
    for (uint32_t i = 0; module->kernels && i < module->slice.kernel_count; i++) {
        if (module->kernels[i])
            driver->clReleaseKernel(module->kernels[i]);
    }
    if (module->program)
        driver->clReleaseProgram(module->program);
    notes_free(&module->notes);
    free(module);
}

static struct gpu_module *create(struct gpu_link *link)
{
    struct gpu_module *module = calloc(1, sizeof *module);
    if (module) {
        module->base.slice = &module->slice;
        module->link = link;
    }
    return module;
}

static cl_int finish(struct gpu_module *module, cl_int status, struct module **result)
{
    if (status == CL_SUCCESS)
        *result = &module->base;
    else
        destroy(module);
    return status;
}

static struct container_kernel *list_kernels(struct gpu_module *module)
{
    struct container_slice *slice = &module->slice;
    if (slice->kernel_count == 0)
        return describe_names(module->program, &module->notes, &slice->kernel_count);
    size_t size = slice->kernel_count * sizeof *slice->kernels;
    void *copy = notes_allocate(&module->notes, size);
    return copy ? memcpy(copy, slice->kernels, size) : NULL;
}

/* Where the slice does not describe the kernels, the driver must. */
static cl_int create_kernels(struct gpu_module *module)
{
    const struct gpu *gpu = module->link->gpu;
    bool is_described = module->slice.kernel_count > 0;
    /* Some of Intel's drivers crash when asked for the names of a zebin's arguments. */
    bool has_names = gpu->arch.vendor != GPU_INTEL || !module->slice.code;
    struct container_kernel *infos = list_kernels(module);
    module->slice.kernels = infos;
    module->kernels =
        notes_allocate(&module->notes, module->slice.kernel_count * sizeof(cl_kernel));
    if (!infos || !module->kernels)
        return module->notes.failed ? CL_OUT_OF_HOST_MEMORY : CL_INVALID_PROGRAM_EXECUTABLE;

    for (uint32_t i = 0; i < module->slice.kernel_count; i++) {
        cl_int status;
        module->kernels[i] = gpu->driver->clCreateKernel(module->program, infos[i].name, &status);
        if (!module->kernels[i])
            return CL_INVALID_KERNEL_NAME;
        if (!is_described)
            describe_interface(gpu, module->kernels[i], has_names, &module->notes, &infos[i]);
        describe_limits(gpu, module->kernels[i], &infos[i]);
    }
    return module->notes.failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

static void append_log(const struct gpu_module *module, struct bytes *log)
{
    const struct gpu *gpu = module->link->gpu;
    size_t size = 0;
    gpu->driver->clGetProgramBuildInfo(module->program, gpu->handle, CL_PROGRAM_BUILD_LOG, 0, NULL,
                                       &size);
    char *text = calloc(1, size + 1);
    if (text && size > 0) {
        gpu->driver->clGetProgramBuildInfo(module->program, gpu->handle, CL_PROGRAM_BUILD_LOG, size,
                                           text, NULL);
        bytes_append_text(log, text);
    }
    free(text);
}

static cl_int build(struct gpu_module *module, const char *options, struct bytes *log)
{
    const struct gpu *gpu = module->link->gpu;
    cl_int status =
        gpu->driver->clBuildProgram(module->program, 1, &gpu->handle, options, NULL, NULL);
    append_log(module, log);
    module->base.variable_size = module->slice.variable_size;
    if (status == CL_SUCCESS && module->slice.kind == NATIVE_SLICE)
        gpu->driver->clGetProgramBuildInfo(module->program, gpu->handle,
                                           CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE,
                                           sizeof(size_t), &module->base.variable_size, NULL);
    return status == CL_SUCCESS ? create_kernels(module) : status;
}

/* A driver may not look at the code until it is built, so that is done here too. */
static cl_int load_slice(struct gpu_link *link, const struct container_slice *slice,
                         struct module **result, struct bytes *refusals)
{
    struct gpu_module *module = create(link);
    if (!module)
        return CL_OUT_OF_HOST_MEMORY;
    module->slice = *slice;
    struct bytes log = {0};
    cl_int status;
    module->program = driver_create_program(link->context, &link->gpu->handle, 1, &link->gpu->forms,
                                            slice, &status);
    if (status == CL_SUCCESS)
        status = build(module, driver_options_for(slice), &log);

    if (status != CL_SUCCESS) {
        char text[128];
        (void)snprintf(text, sizeof text, "%sthe GPU's driver refused the %.32s code (error %d)%s",
                       refusals->size ? "; " : "", slice->target, status, log.size ? ": " : "");
        bytes_append_text(refusals, text);
        bytes_append(refusals, log.data, log.size);
    }
    bytes_free(&log);
    return finish(module, status == CL_SUCCESS ? CL_SUCCESS : CL_INVALID_BINARY, result);
}

static void explain_no_slice(const struct gpu *gpu, struct bytes *why)
{
    bytes_append_text(why, "it has no code for this GPU, which takes");
    const char *const forms[] = {gpu->arch.name[0] ? gpu->arch.name : NULL,
                                 gpu->forms.create_with_il ? "spirv64" : NULL,
                                 gpu->forms.takes_spir ? "spir64" : NULL};
    const char *separator = " -arch=";
    for (size_t i = 0; i < sizeof forms / sizeof forms[0]; i++) {
        if (forms[i]) {
            bytes_append_text(why, separator);
            bytes_append_text(why, forms[i]);
            separator = " or ";
        }
    }
    if (!forms[0] && !forms[1] && !forms[2])
        bytes_append_text(why, " only source and its driver's own binaries");
}

static cl_int conclude(cl_int status, struct bytes *refusals, char **why)
{
    if (status == CL_SUCCESS)
        bytes_free(refusals);
    *why = refusals->data;
    return status;
}

static cl_int load(struct gpu_link *link, const struct container *container, struct module **result,
                   char **why)
{
    cl_int status;
    struct bytes refusals = {0};
    const struct container_slice *slice =
        driver_next_slice(&link->gpu->arch, &link->gpu->forms, container, NULL);
    if (!slice)
        explain_no_slice(link->gpu, &refusals);
    gpu_enter(link->gpu);
    for (status = CL_INVALID_BINARY; slice && status == CL_INVALID_BINARY;
         slice = driver_next_slice(&link->gpu->arch, &link->gpu->forms, container, slice))
        status = load_slice(link, slice, result, &refusals);
    if (status == CL_SUCCESS) {
        struct gpu_module *module = (struct gpu_module *)*result;
        const struct gpu *gpu = link->gpu;
        module->forms =
            gpu_forms_create(&(struct gpu_forms_device){link->context, gpu->handle, gpu->forms},
                             container, &module->slice);
    }
    gpu_leave(link->gpu);
    return conclude(status, &refusals, why);
}

cl_int gpu_module_load(cl_context context, cl_device_id device, const struct container *container,
                       struct module **result, char **why)
{
    struct gpu_link *link;
    cl_int status = gpu_link_open(context, device, &link);
    return status == CL_SUCCESS ? load(link, container, result, why) : status;
}

cl_int gpu_module_load_native(cl_context context, cl_device_id device, const struct bytes *binary,
                              struct module **result, char **why)
{
    struct gpu_link *link;
    cl_int status = gpu_link_open(context, device, &link);
    if (status != CL_SUCCESS)
        return status;

    struct container_slice slice = {
        .kind = NATIVE_SLICE, .target = "given", .code = binary->data, .code_size = binary->size};
    if (link->gpu->forms.create_with_il && form_is_spirv(binary))
        slice.kind = CONTAINER_SLICE_SPIRV;
    if (link->gpu->forms.takes_spir && form_is_bitcode(binary))
        slice.kind = CONTAINER_SLICE_SPIR;
    struct bytes refusals = {0};
    gpu_enter(link->gpu);
    status = load_slice(link, &slice, result, &refusals);
    gpu_leave(link->gpu);
    return conclude(status, &refusals, why);
}

static void read_binary(const struct gpu_module *module, struct bytes *binary)
{
    const cl_icd_dispatch *driver = module->link->gpu->driver;
    size_t size = 0;
    driver->clGetProgramInfo(module->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    void *data = size ? malloc(size) : NULL;
    if (data && driver->clGetProgramInfo(module->program, CL_PROGRAM_BINARIES, sizeof data, &data,
                                         NULL) == CL_SUCCESS)
        bytes_append(binary, data, size);
    free(data);
}

static cl_int build_source(struct gpu_module *module, struct compilation *job)
{
    /* Knowing which arguments are buffers, and which are `constant`, spares guesses and moves. */
    char *options;
    if (asprintf(&options, "-cl-kernel-arg-info %s", job->options) < 0)
        return CL_OUT_OF_HOST_MEMORY;
    const struct gpu_link *link = module->link;
    const char *source = job->input->data;
    cl_int status = CL_OUT_OF_RESOURCES;
    module->program = link->gpu->driver->clCreateProgramWithSource(link->context, 1, &source,
                                                                   &job->input->size, &status);
    if (module->program)
        status = build(module, options, &job->log);
    free(options);
    if (status == CL_SUCCESS)
        read_binary(module, &job->binary);
    return status;
}

cl_int gpu_module_build_native(cl_context context, cl_device_id device, struct compilation *job,
                               struct module **result)
{
    struct gpu_link *link;
    cl_int status = gpu_link_open(context, device, &link);
    if (status != CL_SUCCESS)
        return status;
    struct gpu_module *module = create(link);
    if (!module)
        return CL_OUT_OF_HOST_MEMORY;
    gpu_enter(link->gpu);
    status = finish(module, build_source(module, job), result);
    gpu_leave(link->gpu);
    return status;
}

void gpu_module_unload(struct module *loaded)
{
    struct gpu_module *module = (struct gpu_module *)loaded;
    for (uint32_t i = 0; module->tunings && i < module->slice.kernel_count; i++)
        tuning_destroy(module->tunings[i]);
    recipe_free(&module->recipe);
    struct gpu *gpu = module->link->gpu;
    gpu_enter(gpu);
    destroy(module);
    gpu_leave(gpu);
}

static cl_int load_tuned(const struct module *usual, const struct container *container,
                         struct module **result)
{
    char *why = NULL;
    cl_int status = load(gpu_module_link(usual), container, result, &why);
    free(why);
    return status;
}

void gpu_module_note_origin(struct module *loaded, const struct compilation *job,
                            const struct bytes *binary)
{
    struct gpu_module *module = (struct gpu_module *)loaded;
    const struct recipe recipe = {*job, *binary, load_tuned, .unload = gpu_module_unload};
    const uint32_t count = module->forms ? module->slice.kernel_count : 0;
    module->tunings =
        count ? notes_allocate(&module->notes, count * sizeof(struct tuning *)) : NULL;
    for (uint32_t i = 0; module->tunings && i < count; i++) {
        struct kernel_code code = {loaded, &module->slice.kernels[i]};
        uint32_t arguments = gpu_forms_worth_knowing(module->forms, code.info);
        if (arguments && recipe_keep(&module->recipe, &recipe))
            module->tunings[i] = tuning_create(&module->recipe, code, arguments);
    }
}

struct tuning *gpu_module_tuning(struct kernel_code code)
{
    const struct gpu_module *module = (const struct gpu_module *)code.module;
    return module->tunings ? module->tunings[code.info - module->slice.kernels] : NULL;
}

struct gpu_link *gpu_module_link(const struct module *module)
{
    return ((const struct gpu_module *)module)->link;
}

struct gpu_forms *gpu_module_forms(const struct module *module)
{
    return ((const struct gpu_module *)module)->forms;
}

cl_kernel gpu_module_kernel(struct kernel_code code)
{
    const struct gpu_module *module = (const struct gpu_module *)code.module;
    return module->kernels[code.info - module->slice.kernels];
}
