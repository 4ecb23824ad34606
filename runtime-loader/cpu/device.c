/* The CPU device: its limits and its table of operations. */
#include "runtime-loader/cpu/device.h"

#include "runtime-loader/cpu/describe.h"
#include "runtime-loader/cpu/family.h"
#include "runtime-loader/cpu/launch.h"
#include "runtime-loader/cpu/module.h"
#include "runtime-loader/cpu/transfer.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LOCAL_MEMORY_SIZE = 256 * 1024
};

static const char *const isa_options[CPU_ISA_COUNT] = {
    [CPU_ISA_SSE42] = "-simd=sse42",     [CPU_ISA_AVX] = "-simd=avx",
    [CPU_ISA_AVX2] = "-simd=avx2",       [CPU_ISA_AVX512] = "-simd=avx512",
    [CPU_ISA_AARCH64] = "-arch=aarch64", [CPU_ISA_AARCH64_ANDROID] = "-arch=aarch64-android",
};

static struct _cl_device_id the_device;
static enum cpu_isa ceiling;
static const char *extensions;

static cl_int get_info(cl_device_id device, cl_device_info name, struct query query)
{
    (void)device;
    return cpu_describe(ceiling, name, query);
}

static bool compiler_target(cl_device_id device, enum target_level level,
                            const char *options[TARGET_OPTION_COUNT])
{
    (void)device;
    options[0] = "-device=cpu";
    options[1] = isa_options[ceiling];
    return level == TARGET_ISA;
}

static unsigned rank(void *device, const struct container_slice *slice)
{
    (void)device;
    return cpu_slice_rank(slice, ceiling);
}

static cl_int load(cl_context context, cl_device_id device, const struct container *container,
                   struct module **module, char **why)
{
    (void)context;
    (void)device;
    errno = 0;
    cl_int status = cpu_module_load(container, ceiling, module, why);
    /* The system's loader has no other way to say that the binary is not to blame. */
    return status == CL_INVALID_BINARY && errno == ENOMEM ? CL_OUT_OF_HOST_MEMORY : status;
}

static cl_int load_tuned(const struct module *usual, const struct container *container,
                         struct module **module)
{
    (void)usual;
    char *why = NULL;
    cl_int status = cpu_module_load(container, ceiling, module, &why);
    free(why);
    return status;
}

static void note_origin(struct module *module, const struct compilation *job,
                        const struct bytes *binary)
{
    const char *setting = getenv("IOC_CPU_TUNE");
    if (!setting || strcmp(setting, "0") != 0)
        cpu_module_allow_tuning(
            module, (struct recipe){*job, *binary, load_tuned, .unload = cpu_module_unload});
}

static cl_int execute(cl_device_id device, struct command *command)
{
    (void)device;
    if (command->kind != COMMAND_LAUNCH)
        return cpu_transfer_run(command);
    return cpu_launch_module(command)->enqueues ? family_run(command) : cpu_launch_run(command);
}

static const struct device_ops ops = {
    .get_info = get_info,
    .compiler_target = compiler_target,
    .rank = rank,
    .load = load,
    .unload = cpu_module_unload,
    .note_origin = note_origin,
    .launch_size = cpu_launch_size,
    .prepare_launch = cpu_launch_prepare,
    .execute = execute,
};

static void lower_ceiling(const char *name)
{
    enum cpu_isa wanted;
    if (!name || !name[0])
        return;
    if (!cpu_isa_from_name(name, &wanted) ||
        !(cpu_isa_runs_on(wanted, ceiling) || cpu_isa_runs_on(ceiling, wanted)))
        (void)fprintf(stderr, "ioc: ignoring IOC_CPU_SIMD=%s: use %s\n", name,
                      cpu_isa_is_x86(ceiling) ? "sse42, avx, avx2 or avx512"
                                              : cpu_isa_name(ceiling));
    else if (wanted < ceiling)
        ceiling = wanted;
}

void cpu_device_init(cl_device_id device, void (*destroy)(void *self))
{
    object_init(&device->object, OBJECT_DEVICE, destroy);
    device->ops = &ops;
    device->type = CL_DEVICE_TYPE_CPU;
    device->extensions = extensions;
    device->has_images = device->has_svm = true;
    device->max_group_size = CPU_MAX_GROUP_SIZE;
    for (int i = 0; i < 3; i++)
        device->max_item_sizes[i] = CPU_MAX_GROUP_SIZE;
    device->local_memory_size = LOCAL_MEMORY_SIZE;
    device->max_buffer_size = cpu_memory_size() / 2;
    device->buffer_alignment = CPU_ALIGNMENT;
}

static void create_device(void)
{
    if (!cpu_isa_of_host(&ceiling))
        return;
    lower_ceiling(getenv("IOC_CPU_SIMD"));
    extensions = cpu_extensions();
    cpu_device_init(&the_device, NULL);
}

cl_device_id cpu_device(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_device);
    return the_device.ops ? &the_device : NULL;
}
