/* The CPU device: what it says about itself, and its table of operations. */
#include "runtime-loader/cpu/launch.h"
#include "runtime-loader/cpu/module.h"
#include "runtime-loader/cpu/transfer.h"
#include "runtime-loader/sched/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LOCAL_MEMORY_SIZE = 256 * 1024,
    IEEE_ARITHMETIC = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                      CL_FP_ROUND_TO_INF | CL_FP_FMA
};

static const char extensions[] =
    "cl_khr_icd cl_khr_fp64 cl_khr_byte_addressable_store "
    "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "
    "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics";

/* The numbers that are the same on every machine. */
static const struct constant constants[] = {
    {CL_DEVICE_ADDRESS_BITS, sizeof(cl_uint), 64},
    {CL_DEVICE_AVAILABLE, sizeof(cl_bool), CL_TRUE},
    {CL_DEVICE_DOUBLE_FP_CONFIG, sizeof(cl_bitfield), IEEE_ARITHMETIC},
    {CL_DEVICE_ERROR_CORRECTION_SUPPORT, sizeof(cl_bool), CL_FALSE},
    {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, sizeof(cl_uint), 64},
    {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, sizeof(cl_uint), CL_READ_WRITE_CACHE},
    {CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof(cl_bool), CL_TRUE},
    {CL_DEVICE_LOCAL_MEM_TYPE, sizeof(cl_uint), CL_GLOBAL},
    {CL_DEVICE_MAX_CONSTANT_ARGS, sizeof(cl_uint), 512},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof(cl_ulong), 16 << 20},
    {CL_DEVICE_MAX_PARAMETER_SIZE, sizeof(size_t), 4096},
    {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, sizeof(cl_uint), CPU_ALIGNMENT},
    /* The compiler fills its vectors with work-items, so scalar source suits it best. */
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, sizeof(cl_uint), 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, sizeof(cl_uint), 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, sizeof(cl_uint), 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, sizeof(cl_uint), 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, sizeof(cl_uint), 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, sizeof(cl_uint), 1},
    {CL_DEVICE_PRINTF_BUFFER_SIZE, sizeof(size_t), 1 << 20},
    {CL_DEVICE_PROFILING_TIMER_RESOLUTION, sizeof(size_t), 1},
    {CL_DEVICE_SINGLE_FP_CONFIG, sizeof(cl_bitfield),
     IEEE_ARITHMETIC | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT},
    {0},
};

static const struct {
    const char *cpuid_name;
    cl_uint pci_id;
} vendors[] = {{"GenuineIntel", 0x8086}, {"AuthenticAMD", 0x1022}};

static const struct {
    const char *option;
    cl_uint integer_bytes, float_bytes; /* of a vector register */
} isas[CPU_ISA_COUNT] = {
    [CPU_ISA_SSE42] = {"-simd=sse42", 16, 16},
    [CPU_ISA_AVX] = {"-simd=avx", 16, 32},
    [CPU_ISA_AVX2] = {"-simd=avx2", 32, 32},
    [CPU_ISA_AVX512] = {"-simd=avx512", 64, 64},
};

static struct _cl_device_id the_device;
static enum cpu_isa ceiling;

/* One line of /proc/cpuinfo, for the first processor. `value` is empty if there is none. */
static void read_cpuinfo(const char *key, char *value, size_t size)
{
    value[0] = '\0';
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        const char *colon = strstr(line, ": ");
        if (colon && strncmp(line, key, strlen(key)) == 0) {
            (void)snprintf(value, size, "%.*s", (int)strcspn(colon + 2, "\n"), colon + 2);
            break;
        }
    }
    (void)fclose(file);
}

static cl_int answer_from_cpuinfo(cl_device_info name, struct query query)
{
    char text[128];
    if (name == CL_DEVICE_NAME) {
        read_cpuinfo("model name", text, sizeof text);
        return answer_string(query, text[0] ? text : "x86-64 processor");
    }
    if (name == CL_DEVICE_MAX_CLOCK_FREQUENCY) {
        read_cpuinfo("cpu MHz", text, sizeof text);
        return answer_uint(query, (cl_uint)strtoul(text, NULL, 10));
    }
    read_cpuinfo("vendor_id", text, sizeof text);
    if (name == CL_DEVICE_VENDOR)
        return answer_string(query, text);
    for (size_t i = 0; i < sizeof vendors / sizeof vendors[0]; i++) {
        if (strcmp(text, vendors[i].cpuid_name) == 0)
            return answer_uint(query, vendors[i].pci_id);
    }
    return answer_uint(query, 0);
}

static cl_ulong memory_size(void)
{
    return (cl_ulong)sysconf(_SC_PHYS_PAGES) * (cl_ulong)sysconf(_SC_PAGESIZE);
}

static cl_ulong cache_size(void)
{
    long size = sysconf(_SC_LEVEL3_CACHE_SIZE);
    if (size <= 0)
        size = sysconf(_SC_LEVEL2_CACHE_SIZE);
    return size > 0 ? (cl_ulong)size : 0;
}

static cl_int get_info(cl_device_id device, cl_device_info name, struct query query)
{
    (void)device;
    switch (name) {
    case CL_DEVICE_NAME:
    case CL_DEVICE_VENDOR:
    case CL_DEVICE_VENDOR_ID:
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return answer_from_cpuinfo(name, query);
    case CL_DRIVER_VERSION:
        return answer_string(query, IOC_VERSION);
    case CL_DEVICE_PROFILE:
        return answer_string(query, "FULL_PROFILE");
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return answer_uint(query, processor_count());
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return answer_ulong(query, memory_size());
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return answer_ulong(query, cache_size());
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
        return answer_uint(query, isas[ceiling].integer_bytes);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
        return answer_uint(query, isas[ceiling].integer_bytes / 2);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
        return answer_uint(query, isas[ceiling].integer_bytes / 4);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
        return answer_uint(query, isas[ceiling].integer_bytes / 8);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
        return answer_uint(query, isas[ceiling].float_bytes / 4);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
        return answer_uint(query, isas[ceiling].float_bytes / 8);
    default:
        return answer_constant(query, constants, name);
    }
}

static bool compiler_target(cl_device_id device, enum target_level level,
                            const char *options[TARGET_OPTION_COUNT])
{
    (void)device;
    options[0] = "-device=cpu";
    options[1] = isas[ceiling].option;
    return level == TARGET_ISA;
}

static cl_int load(cl_context context, cl_device_id device, const struct container *container,
                   struct module **module, char **why)
{
    (void)context;
    (void)device;
    return cpu_module_load(container, ceiling, module, why);
}

static cl_int execute(cl_device_id device, struct command *command)
{
    (void)device;
    if (command->kind == COMMAND_LAUNCH)
        return cpu_launch_run(command);
    if (command->kind == COMMAND_COPY)
        cpu_copy(command);
    else if (command->kind == COMMAND_FILL)
        cpu_fill(command);
    return CL_SUCCESS;
}

static const struct device_ops ops = {
    .get_info = get_info,
    .compiler_target = compiler_target,
    .load = load,
    .unload = cpu_module_unload,
    .launch_size = cpu_launch_size,
    .prepare_launch = cpu_launch_prepare,
    .execute = execute,
};

static void lower_ceiling(const char *name)
{
    enum cpu_isa wanted;
    if (!name || !name[0])
        return;
    if (!cpu_isa_from_name(name, &wanted))
        (void)fprintf(stderr, "ioc: ignoring IOC_CPU_SIMD=%s: use sse42, avx, avx2 or avx512\n",
                      name);
    else if (wanted < ceiling)
        ceiling = wanted;
}

static void create_device(void)
{
    if (!cpu_isa_of_host(&ceiling))
        return;
    lower_ceiling(getenv("IOC_CPU_SIMD"));
    object_init(&the_device.object, OBJECT_DEVICE, NULL);
    the_device.ops = &ops;
    the_device.type = CL_DEVICE_TYPE_CPU;
    the_device.extensions = extensions;
    the_device.max_group_size = CPU_MAX_GROUP_SIZE;
    for (int i = 0; i < 3; i++)
        the_device.max_item_sizes[i] = CPU_MAX_GROUP_SIZE;
    the_device.local_memory_size = LOCAL_MEMORY_SIZE;
    the_device.max_buffer_size = memory_size() / 2;
    the_device.buffer_alignment = CPU_ALIGNMENT;
}

cl_device_id cpu_device(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_device);
    return the_device.ops ? &the_device : NULL;
}
