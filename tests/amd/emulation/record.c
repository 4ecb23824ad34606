/* A layer of the ICD loader that saves the first launches of a program built from source.
 *
 * Each gets a folder in IOC_TEST_RECORD, with `source`, `options`, `kernel` and `range`, and for
 * each argument N either N.value, N.local, or N.before, N.after and N.handle.
 */
#include "samples/host.h"

#include <CL/cl_layer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MOST_LAUNCHES = 40,
    LONGEST_TEXT = 1 << 20
};

struct setting {
    struct setting *older;
    cl_kernel kernel;
    cl_uint index;
    size_t size;
    bool is_given;
    char value[];
};

static cl_icd_dispatch next, own;
static struct setting *settings;
static unsigned launches;
static char folder[4096], text[LONGEST_TEXT];

/* A negative index gives a file that is not an argument's. */
static void save(int index, const char *name, const void *bytes, size_t size)
{
    char path[sizeof folder + 64];
    if (index < 0)
        (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    else
        (void)snprintf(path, sizeof path, "%s/%d.%s", folder, index, name);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        host_fail("cannot write %s", path);
}

static void save_buffer(cl_command_queue queue, int index, const char *name, cl_mem buffer)
{
    size_t size = 0;
    CHECK(next.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
    void *bytes = malloc(size);
    CHECK(next.clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL));
    save(index, name, bytes, size);
    save(index, "handle", (void *)&buffer, sizeof(cl_mem));
    free(bytes);
}

static void save_argument(cl_command_queue queue, const struct setting *setting, const char *when)
{
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier access = 0;
    CHECK(next.clGetKernelArgInfo(setting->kernel, setting->index, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                                  sizeof space, &space, NULL));
    CHECK(next.clGetKernelArgInfo(setting->kernel, setting->index, CL_KERNEL_ARG_ACCESS_QUALIFIER,
                                  sizeof access, &access, NULL));
    cl_mem buffer = NULL;
    if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE && access == CL_KERNEL_ARG_ACCESS_NONE)
        memcpy((void *)&buffer, setting->value, setting->is_given ? sizeof(cl_mem) : 0);
    if (buffer)
        save_buffer(queue, (int)setting->index, when, buffer);
    else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        save((int)setting->index, "local", &setting->size, sizeof setting->size);
    else
        save((int)setting->index, "value", setting->value, setting->size);
}

static void save_arguments(cl_command_queue queue, cl_kernel kernel, const char *when)
{
    cl_uint count = 0;
    CHECK(next.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    for (cl_uint i = 0; i < count; i++) {
        const struct setting *setting = settings;
        while (setting && (setting->kernel != kernel || setting->index != i))
            setting = setting->older;
        if (setting)
            save_argument(queue, setting, when);
    }
}

static void save_program(cl_command_queue queue, cl_kernel kernel)
{
    cl_program program = NULL;
    cl_device_id device = NULL;
    CHECK(next.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), (void *)&program,
                               NULL));
    CHECK(next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), (void *)&device,
                                     NULL));
    CHECK(next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof text, text, NULL));
    save(-1, "kernel", text, strlen(text));
    CHECK(next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL));
    save(-1, "source", text, strlen(text));
    CHECK(next.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof text, text,
                                     NULL));
    save(-1, "options", text, strlen(text));
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *user_data)
{
    (void)snprintf(text, sizeof text, "%s -cl-kernel-arg-info", options ? options : "");
    return next.clBuildProgram(program, count, devices, text, notify, user_data);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    struct setting *setting = calloc(1, sizeof *setting + (value ? size : sizeof(cl_mem)));
    if (!setting)
        return CL_OUT_OF_HOST_MEMORY;
    *setting = (struct setting){settings, kernel, index, size, value != NULL};
    if (value)
        memcpy(setting->value, value, size);
    settings = setting;
    return next.clSetKernelArg(kernel, index, size, value);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    (void)snprintf(folder, sizeof folder, "%s/%02u", getenv("IOC_TEST_RECORD"), launches);
    bool records = launches++ < MOST_LAUNCHES && mkdir(folder, 0700) == 0;
    if (records)
        save_arguments(queue, kernel, "before");
    cl_int status = next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                wait_count, wait_list, event);
    if (!records || status != CL_SUCCESS)
        return status;
    size_t range[3][3] = {0};
    for (cl_uint i = 0; i < dimensions && i < 3; i++) {
        range[i][0] = offset ? offset[i] : 0;
        range[i][1] = global[i];
        range[i][2] = local ? local[i] : 0;
    }
    save_arguments(queue, kernel, "after");
    save_program(queue, kernel);
    save(-1, "range", range, dimensions * sizeof range[0]);
    return status;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    const cl_uint known = sizeof next / sizeof(void *);
    *num_entries_ret = num_entries < known ? num_entries : known;
    memcpy(&next, target_dispatch, *num_entries_ret * sizeof(void *));
    own = next;
    own.clBuildProgram = build;
    own.clSetKernelArg = set_argument;
    own.clEnqueueNDRangeKernel = launch;
    *layer_dispatch_ret = &own;
    return CL_SUCCESS;
}
