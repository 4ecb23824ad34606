#include "runtime-loader/gpu/forms.h"

#include "runtime-loader/gpu/form_range.h"
#include "runtime-loader/gpu/query.h"
#include "runtime-loader/gpu/trials.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PLAIN = TRIAL_MOST_RIVALS - 1, /* the rival that is the kernel itself */
    SIZE_CLASSES = 32
};

/* The forms of one kernel. */
struct family {
    unsigned count;
    uint32_t numbers[PLAIN]; /* in the slice of forms */
    cl_kernel kernels[PLAIN];
    unsigned refused; /* a bit for each that the driver would not take */
    unsigned logged;  /* and for each that has been */
    struct trial *trials[SIZE_CLASSES];
};

struct gpu_forms {
    struct gpu_forms_device device;
    const struct container_slice *plain, *slice;
    struct container *container;
    unsigned compute_units;
    size_t largest_group, local_memory;
    bool logs;

    pthread_mutex_t lock;
    cl_program program;
    bool has_tried_to_load;
    struct family families[];
};

static void find_family(struct gpu_forms *forms, uint32_t number)
{
    struct family *family = &forms->families[number];
    for (uint32_t i = 0; i < forms->slice->kernel_count && family->count < PLAIN; i++) {
        const char *origin = forms->slice->kernels[i].form.origin;
        if (origin && strcmp(origin, forms->plain->kernels[number].name) == 0)
            family->numbers[family->count++] = i;
    }
}

/* The driver has taken the plain code, so it is given the forms in the same kind. */
static void find_code(struct gpu_forms *forms, const struct container *outer)
{
    const struct container_slice *plain = forms->plain;
    for (const struct container_slice *slice = outer->slices;
         !forms->container && slice < outer->slices + outer->slice_count; slice++)
        if (slice->kind == CONTAINER_SLICE_FORMS && slice->abi_version == CONTAINER_FORMS_VERSION &&
            strcmp(slice->target, plain->target) == 0)
            (void)container_read(slice->code, slice->code_size, &forms->container);
    for (uint32_t i = 0; forms->container && i < forms->container->slice_count; i++)
        if (forms->container->slices[i].kind == plain->kind)
            forms->slice = &forms->container->slices[i];
}

struct gpu_forms *gpu_forms_create(const struct gpu_forms_device *device,
                                   const struct container *container,
                                   const struct container_slice *slice)
{
    struct gpu_forms *forms =
        calloc(1, sizeof *forms + slice->kernel_count * sizeof(struct family));
    if (!forms)
        return NULL;
    forms->device = *device;
    forms->plain = slice;
    pthread_mutex_init(&forms->lock, NULL);
    find_code(forms, container);
    if (!forms->slice) {
        gpu_forms_destroy(forms);
        return NULL;
    }
    for (uint32_t i = 0; i < slice->kernel_count; i++)
        find_family(forms, i);
    forms->compute_units = driver_device_number(device->handle, CL_DEVICE_MAX_COMPUTE_UNITS);
    forms->largest_group = driver_device_number(device->handle, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    forms->local_memory = driver_device_number(device->handle, CL_DEVICE_LOCAL_MEM_SIZE);
    forms->logs = gpu_log_is_on();
    return forms;
}

void gpu_forms_destroy(struct gpu_forms *forms)
{
    if (!forms)
        return;
    const cl_icd_dispatch *driver = driver_of(forms->device.handle);
    for (struct family *family = forms->families;
         family < forms->families + forms->plain->kernel_count; family++) {
        for (unsigned i = 0; i < family->count; i++)
            if (family->kernels[i])
                driver->clReleaseKernel(family->kernels[i]);
        for (unsigned i = 0; i < SIZE_CLASSES; i++) {
            if (family->trials[i])
                trial_end(family->trials[i]);
            free(family->trials[i]);
        }
    }
    if (forms->program)
        driver->clReleaseProgram(forms->program);
    container_destroy(forms->container);
    pthread_mutex_destroy(&forms->lock);
    free(forms);
}

bool gpu_forms_exist(const struct gpu_forms *forms, const struct container_kernel *info)
{
    return forms && forms->families[info - forms->plain->kernels].count;
}

uint32_t gpu_forms_worth_knowing(const struct gpu_forms *forms, const struct container_kernel *info)
{
    if (!gpu_forms_exist(forms, info))
        return 0;
    const struct family *family = &forms->families[info - forms->plain->kernels];
    const struct container_form *form = &forms->slice->kernels[family->numbers[0]].form;
    uint32_t all = info->arg_count < 32 ? (1U << info->arg_count) - 1 : UINT32_MAX;
    return form->flags & CONTAINER_FORM_SAME_BITS ? form->worth_knowing & all : 0;
}

static cl_kernel kernel_of(struct gpu_forms *forms, struct family *family, unsigned rival)
{
    const struct gpu_forms_device *device = &forms->device;
    const cl_icd_dispatch *driver = driver_of(device->handle);
    cl_int status;
    if (!forms->has_tried_to_load) {
        forms->has_tried_to_load = true;
        forms->program = driver_create_program(device->context, &device->handle, 1, &device->forms,
                                               forms->slice, &status);
        if (forms->program)
            driver->clBuildProgram(forms->program, 1, &device->handle,
                                   driver_options_for(forms->slice), NULL, NULL);
    }
    if (forms->program && !family->kernels[rival])
        family->kernels[rival] = driver->clCreateKernel(
            forms->program, forms->slice->kernels[family->numbers[rival]].name, &status);
    return family->kernels[rival];
}

static bool may_write(const struct container_arg *arg)
{
    return arg->use != (arg->use & CONTAINER_USE_READ) + CONTAINER_USE_KNOWN;
}

static bool is_used(const struct container_arg *arg)
{
    return (arg->kind == CONTAINER_ARG_GLOBAL || arg->kind == CONTAINER_ARG_CONSTANT) &&
           arg->use != CONTAINER_USE_KNOWN;
}

static bool are_apart(const struct form_launch *launch)
{
    const struct container_arg *args = launch->info->args;
    for (uint32_t i = 0; i < launch->info->arg_count; i++) {
        const struct form_argument *one = &launch->arguments[i];
        for (uint32_t k = 0; is_used(&args[i]) && one->owner && k < i; k++) {
            const struct form_argument *other = &launch->arguments[k];
            if (is_used(&args[k]) && one->owner == other->owner && one->start < other->end &&
                other->start < one->end && (may_write(&args[i]) || may_write(&args[k])))
                return false;
        }
    }
    return true;
}

static size_t stride_of(const struct form_argument *argument)
{
    return argument->size + -argument->size % CONTAINER_FORM_ALIGNMENT;
}

static bool has_value(const struct form_argument *argument, uint8_t wanted)
{
    uint64_t value = 0;
    if (argument->value && argument->size <= sizeof value)
        memcpy(&value, argument->value, argument->size);
    return value == wanted;
}

static bool fits(const struct gpu_forms *forms, const struct container_kernel *form,
                 const struct form_launch *launch, struct form_range *range)
{
    for (uint32_t i = 0; i < launch->info->arg_count && i < CONTAINER_MOST_KNOWN; i++)
        if (form->form.values[i] && !has_value(&launch->arguments[i], form->form.values[i]))
            return false;
    double bytes = (double)form->local_size;
    for (uint32_t i = 0; i < launch->info->arg_count; i++)
        if (launch->info->args[i].kind == CONTAINER_ARG_LOCAL)
            bytes += (double)stride_of(&launch->arguments[i]) * form->form.local_copies;
    size_t largest = form->max_group_size && form->max_group_size < forms->largest_group
                         ? form->max_group_size
                         : forms->largest_group;
    return bytes < (double)forms->local_memory &&
           form_range_of(&form->form, launch->range, largest, forms->compute_units, range);
}

static cl_int set_arguments(cl_kernel kernel, const struct container_form *form,
                            const struct form_launch *launch, const struct form_range *range)
{
    cl_api_clSetKernelArg set = driver_of(kernel)->clSetKernelArg;
    cl_uint count = launch->info->arg_count, next = count;
    cl_int status = CL_SUCCESS;
    for (int d = 0; d < 3; d++)
        status |= set(kernel, next++, sizeof(cl_uint), &range->extents[d]);
    for (cl_uint i = 0; i < count; i++) {
        const struct form_argument *argument = &launch->arguments[i];
        if (launch->info->args[i].kind != CONTAINER_ARG_LOCAL) {
            status |= set(kernel, i, argument->size, argument->value);
            continue;
        }
        cl_uint stride = stride_of(argument);
        status |= set(kernel, i, (size_t)stride * form->local_copies, NULL);
        status |= set(kernel, next++, sizeof stride, &stride);
    }
    return status;
}

static cl_int enqueue_plain(const struct form_launch *launch, cl_event *event)
{
    const struct ndrange *range = launch->range;
    return driver_of(launch->queue)
        ->clEnqueueNDRangeKernel(launch->queue, launch->kernel, range->dimensions, range->offset,
                                 range->global, range->local[0] ? range->local : NULL,
                                 launch->wait_count, launch->wait_list, event);
}

static bool enqueue_form(struct gpu_forms *forms, struct family *family, unsigned rival,
                         const struct form_launch *launch, const struct form_range *range,
                         cl_event *event)
{
    const struct container_form *form = &forms->slice->kernels[family->numbers[rival]].form;
    cl_kernel kernel = kernel_of(forms, family, rival);
    if (!kernel || set_arguments(kernel, form, launch, range) != CL_SUCCESS ||
        driver_of(kernel)->clEnqueueNDRangeKernel(
            launch->queue, kernel, launch->range->dimensions, NULL, range->global, range->local,
            launch->wait_count, launch->wait_list, event) != CL_SUCCESS)
        return false;
    static const uint8_t none[CONTAINER_MOST_KNOWN];
    if (forms->logs && !(family->logged >> rival & 1))
        (void)fprintf(stderr, "ioc: kernel %s runs as %ux%u%s, in groups of %zux%zux%zu\n",
                      form->origin, form->factors[0], form->factors[1],
                      memcmp(form->values, none, sizeof none) != 0 ? " with known values" : "",
                      range->local[0], range->local[1], range->local[2]);
    family->logged |= 1U << rival;
    return true;
}

static struct trial *trial_for(struct family *family, double items)
{
    unsigned size = 0;
    while (size + 1 < SIZE_CLASSES && items >= (double)(2ULL << size))
        size++;
    if (!family->trials[size])
        family->trials[size] = calloc(1, sizeof(struct trial));
    return family->trials[size];
}

static cl_int enqueue_best(struct gpu_forms *forms, struct family *family,
                           const struct form_launch *launch)
{
    struct form_range ranges[PLAIN];
    unsigned possible = 1U << PLAIN, rival = PLAIN;
    bool gives_same_bits = true, is_timed = false;
    for (unsigned i = family->count; i-- > 0;) {
        const struct container_kernel *form = &forms->slice->kernels[family->numbers[i]];
        if (family->refused >> i & 1 || !fits(forms, form, launch, &ranges[i]))
            continue;
        possible |= 1U << i;
        rival = ranges[i].suits && form->spill_size <= launch->info->spill_size ? i : rival;
        gives_same_bits &= (form->form.flags & CONTAINER_FORM_SAME_BITS) != 0;
    }
    const size_t *sizes = launch->range->global;
    double items = (double)sizes[0] * (double)sizes[1] * (double)sizes[2];
    struct trial *trial = gives_same_bits ? trial_for(family, items) : NULL;
    if (trial)
        rival = trial_choose(trial, possible, rival, &is_timed);

    cl_event own = NULL, *event = is_timed && !launch->event ? &own : launch->event;
    bool is_form =
        rival != PLAIN && enqueue_form(forms, family, rival, launch, &ranges[rival], event);
    cl_int status = is_form ? CL_SUCCESS : enqueue_plain(launch, event);
    if (status == CL_SUCCESS && !is_form && rival != PLAIN)
        family->refused |= 1U << rival;
    else if (status == CL_SUCCESS && is_timed)
        trial_watch(trial, rival, *event, items);
    if (own)
        driver_of(own)->clReleaseEvent(own);
    return status;
}

cl_int gpu_forms_enqueue(struct gpu_forms *forms, const struct form_launch *launch)
{
    if (!gpu_forms_exist(forms, launch->info) || !launch->arguments || !are_apart(launch))
        return enqueue_plain(launch, launch->event);
    pthread_mutex_lock(&forms->lock);
    cl_int status =
        enqueue_best(forms, &forms->families[launch->info - forms->plain->kernels], launch);
    pthread_mutex_unlock(&forms->lock);
    return status;
}
