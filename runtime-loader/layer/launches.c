/* Launching the kernels that a pack has forms of. That takes a copy of their arguments. */
#include "runtime-loader/layer/layer.h"

#include <stdlib.h>
#include <string.h>

struct kernel {
    struct gpu_forms *forms;
    const struct container_kernel *info;
    atomic_uint references;
    bool uses_svm;                    /* other than through its arguments */
    struct form_argument arguments[]; /* each owns its value, and has no size until that is known */
};

static struct handles kernels = HANDLES_EMPTY;
static cl_icd_dispatch next; /* the rest of the layer */

void launches_follow(cl_kernel handle, const struct program *program)
{
    struct gpu_forms *forms = handle && program ? program->served.forms : NULL;
    const struct container_kernel *info = forms ? queries_describe(handle) : NULL;
    if (!info || !gpu_forms_exist(forms, info))
        return;
    struct kernel *kernel = calloc(1, sizeof *kernel + info->arg_count * sizeof *kernel->arguments);
    if (!kernel)
        return;
    *kernel = (struct kernel){forms, info, .references = 1};
    if (!handles_add(&kernels, handle, kernel))
        free(kernel);
}

static void keep(struct form_argument *kept, struct form_argument argument)
{
    void *value = (void *)kept->value;
    if (!argument.value || !argument.size || kept->size != argument.size || !value) {
        free(value);
        value = argument.value && argument.size ? malloc(argument.size) : NULL;
    }
    *kept = argument;
    kept->value = value ? memcpy(value, argument.value, argument.size) : NULL;
    if (argument.value && !value)
        kept->size = 0;
}

static cl_kernel clone_kernel(cl_kernel original, cl_int *errcode)
{
    cl_kernel handle = next.clCloneKernel(original, errcode);
    const struct kernel *from = handles_find(&kernels, original);
    if (handle && from)
        launches_follow(handle, program_of_kernel(handle));
    struct kernel *to = from ? handles_find(&kernels, handle) : NULL;
    for (uint32_t i = 0; to && i < to->info->arg_count; i++)
        keep(&to->arguments[i], from->arguments[i]);
    if (to)
        to->uses_svm = from->uses_svm;
    return handle;
}

static cl_int retain_kernel(cl_kernel handle)
{
    struct kernel *kernel = handles_find(&kernels, handle);
    if (kernel)
        kernel->references++;
    return next.clRetainKernel(handle);
}

static cl_int release_kernel(cl_kernel handle)
{
    struct kernel *kernel = handles_find(&kernels, handle);
    if (kernel && !--kernel->references) {
        handles_remove(&kernels, handle);
        for (uint32_t i = 0; i < kernel->info->arg_count; i++)
            free((void *)kernel->arguments[i].value);
        free(kernel);
    }
    return next.clReleaseKernel(handle);
}

/* Buffers in the application's own memory have one owner, and are told apart by their addresses. */
static void locate(cl_mem buffer, struct form_argument *argument)
{
    cl_mem parent = NULL;
    void *host = NULL;
    size_t size = 0;
    cl_mem_flags flags = 0;
    cl_int status = below.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    status |= below.clGetMemObjectInfo(buffer, CL_MEM_HOST_PTR, sizeof host, (void *)&host, NULL);
    status |= below.clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof size, &argument->start, NULL);
    status |= below.clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem),
                                       (void *)&parent, NULL);
    status |= below.clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    argument->owner = parent ? parent : buffer;
    if (flags & CL_MEM_USE_HOST_PTR) {
        argument->owner = &kernels;
        argument->start = (uintptr_t)host;
    }
    argument->end = argument->start + size;
    if (status != CL_SUCCESS || argument->start % CONTAINER_FORM_ALIGNMENT)
        argument->size = 0;
}

static cl_int set_argument(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    cl_int status = next.clSetKernelArg(handle, index, size, value);
    struct kernel *kernel = status == CL_SUCCESS ? handles_find(&kernels, handle) : NULL;
    if (!kernel || index >= kernel->info->arg_count)
        return status;
    struct form_argument argument = {.size = size, .value = value};
    uint32_t kind = kernel->info->args[index].kind;
    cl_mem buffer = NULL;
    if ((kind == CONTAINER_ARG_GLOBAL || kind == CONTAINER_ARG_CONSTANT) && value &&
        size == sizeof(cl_mem))
        memcpy((void *)&buffer, value, size);
    if (buffer)
        locate(buffer, &argument);
    keep(&kernel->arguments[index], argument);
    return status;
}

static cl_int set_svm_argument(cl_kernel handle, cl_uint index, const void *value)
{
    struct kernel *kernel = handles_find(&kernels, handle);
    if (kernel && index < kernel->info->arg_count)
        keep(&kernel->arguments[index], (struct form_argument){0});
    return below.clSetKernelArgSVMPointer(handle, index, value);
}

static cl_int set_exec_info(cl_kernel handle, cl_kernel_exec_info name, size_t size,
                            const void *value)
{
    struct kernel *kernel = handles_find(&kernels, handle);
    if (kernel)
        kernel->uses_svm = true;
    return below.clSetKernelExecInfo(handle, name, size, value);
}

/* Returns false for a launch that only the driver can judge. */
static bool read_launch(const struct kernel *kernel, const size_t *offset, const size_t *global,
                        const size_t *local, struct ndrange *range)
{
    const uint32_t *required = kernel->info->required_group_size;
    bool is_plain = range->dimensions >= 1 && range->dimensions <= 3 && global && !kernel->uses_svm;
    size_t group = 1,
           largest = kernel->info->max_group_size ? kernel->info->max_group_size : UINT16_MAX;
    for (cl_uint d = 0; is_plain && d < 3; d++) {
        bool is_given = d < range->dimensions;
        range->offset[d] = is_given && offset ? offset[d] : 0;
        range->global[d] = is_given ? global[d] : 1;
        range->local[d] = local && is_given ? local[d] : local != NULL;
        group *= range->local[d];
        is_plain = (!local || range->local[d]) && range->local[d] <= largest &&
                   (!required[0] || range->local[d] == required[d]);
    }
    for (uint32_t i = 0; i < kernel->info->arg_count; i++)
        is_plain &= kernel->arguments[i].size != 0;
    return is_plain && group <= largest;
}

static cl_int launch(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    const struct kernel *kernel = handles_find(&kernels, handle);
    struct ndrange range = {.dimensions = dimensions};
    if (!kernel || !read_launch(kernel, offset, global, local, &range))
        return next.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local,
                                           wait_count, wait_list, event);
    return gpu_forms_enqueue(kernel->forms,
                             &(struct form_launch){kernel->info, handle, kernel->arguments, &range,
                                                   queue, wait_count, wait_list, event});
}

void launches_install(cl_icd_dispatch *table)
{
    next = *table;
    table->clCloneKernel = clone_kernel;
    table->clRetainKernel = retain_kernel;
    table->clReleaseKernel = release_kernel;
    table->clSetKernelArg = set_argument;
    table->clSetKernelArgSVMPointer = set_svm_argument;
    table->clSetKernelExecInfo = set_exec_info;
    table->clEnqueueNDRangeKernel = launch;
}
