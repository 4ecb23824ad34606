/* Which memory objects a kernel was given. OpenCL cannot be asked, and any 8 bytes may be passed
 * for an argument, so we follow the memory objects that the program holds. */
#include "tools/trace/layer/layer.h"

#include <pthread.h>
#include <stdlib.h>

struct arguments {
    cl_uint count;
    cl_mem values[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct table held;    /* memory object: how many references the program has */
static struct table kernels; /* kernel: its arguments */

static void hold(const void *memory, int change)
{
    long *count = table_get(&held, memory);
    if (!count && change > 0) {
        table_put(&held, memory, calloc(1, sizeof *count));
        count = table_get(&held, memory);
    }
    if (!count)
        return;
    *count += change;
    if (*count == 0)
        table_put(&held, memory, NULL);
}

/* `like` is the kernel that it is a clone of, or NULL. */
static void add_kernel(cl_kernel kernel, const void *like)
{
    const struct arguments *original = table_get(&kernels, like);
    cl_uint count = 0;

    driver.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    size_t size = sizeof(struct arguments) + count * sizeof(cl_mem);
    struct arguments *arguments = calloc(1, size);
    if (arguments && original)
        memcpy(arguments, original, size);
    if (arguments)
        arguments->count = count;
    table_put(&kernels, kernel, arguments);
}

static void set_argument(const void *kernel, cl_uint index, const void *value)
{
    struct arguments *arguments = table_get(&kernels, kernel);
    cl_mem memory = value ? as_pointer(api_number(value, sizeof(cl_mem))) : NULL;

    if (arguments && index < arguments->count)
        arguments->values[index] = table_get(&held, memory) ? memory : NULL;
}

static void follow(const struct call *call)
{
    const struct api_type *result = call->function->result;
    const uintptr_t *args = call->args;
    void *first = as_pointer(args[0]);

    switch (call->id) {
    case API_clRetainMemObject:
    case API_clReleaseMemObject:
        hold(first, call->id == API_clRetainMemObject ? 1 : -1);
        break;
    case API_clCreateKernel:
    case API_clCloneKernel:
        add_kernel(as_pointer(call->result), call->id == API_clCloneKernel ? first : NULL);
        break;
    case API_clCreateKernelsInProgram: {
        struct piece made = capture_output(call, 2);
        for (size_t i = 0; i < made.size / sizeof(cl_kernel); i++)
            add_kernel(((const cl_kernel *)made.bytes)[i], NULL);
        break;
    }
    case API_clSetKernelArg:
        set_argument(first, args[1], args[2] == sizeof(cl_mem) ? as_pointer(args[3]) : NULL);
        break;
    case API_clSetKernelArgSVMPointer:
        set_argument(first, args[1], NULL);
        break;
    default:
        if (result == &api_cl_mem || result == &api_image)
            hold(as_pointer(call->result), 1);
    }
}

void bindings_follow(const struct call *call)
{
    pthread_mutex_lock(&lock);
    follow(call);
    pthread_mutex_unlock(&lock);
}

cl_mem bindings_retain_argument(cl_kernel kernel, cl_uint index)
{
    pthread_mutex_lock(&lock);
    const struct arguments *arguments = table_get(&kernels, kernel);
    cl_mem memory = arguments && index < arguments->count ? arguments->values[index] : NULL;
    if (!table_get(&held, memory) || driver.clRetainMemObject(memory) != CL_SUCCESS)
        memory = NULL;
    pthread_mutex_unlock(&lock);
    return memory;
}

void bindings_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
}
