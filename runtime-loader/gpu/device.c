/* What a GPU says about itself, and its table of operations. */
#include "runtime-loader/gpu/device.h"

#include "runtime-loader/gpu/features.h"
#include "runtime-loader/gpu/images.h"
#include "runtime-loader/gpu/launch.h"
#include "runtime-loader/gpu/link.h"
#include "runtime-loader/gpu/module.h"
#include "runtime-loader/gpu/query.h"
#include "runtime-loader/gpu/svm.h"
#include "runtime-loader/gpu/transfer.h"
#include "runtime-loader/sched/runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

/* The queries whose answer from the driver holds through our platform too. */
static const cl_device_info passed_queries[] = {
    CL_DEVICE_ADDRESS_BITS,
    CL_DEVICE_AVAILABLE,
    CL_DEVICE_DOUBLE_FP_CONFIG,
    CL_DEVICE_ERROR_CORRECTION_SUPPORT,
    CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE,
    CL_DEVICE_GLOBAL_MEM_CACHE_SIZE,
    CL_DEVICE_GLOBAL_MEM_CACHE_TYPE,
    CL_DEVICE_GLOBAL_MEM_SIZE,
    CL_DEVICE_LOCAL_MEM_TYPE,
    CL_DEVICE_MAX_CLOCK_FREQUENCY,
    CL_DEVICE_MAX_COMPUTE_UNITS,
    CL_DEVICE_MAX_CONSTANT_ARGS,
    CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
    CL_DEVICE_MAX_PARAMETER_SIZE,
    CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE,
    CL_DEVICE_NAME,
    CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR,
    CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE,
    CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT,
    CL_DEVICE_NATIVE_VECTOR_WIDTH_INT,
    CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG,
    CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT,
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR,
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE,
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT,
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT,
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG,
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT,
    CL_DEVICE_PRINTF_BUFFER_SIZE,
    CL_DEVICE_PROFILE,
    CL_DEVICE_PROFILING_TIMER_RESOLUTION,
    CL_DEVICE_VENDOR,
    CL_DEVICE_VENDOR_ID,
};

/* Likewise if it has images. These are its sizes, and then its counts. */
static const cl_device_info image_sizes[] = {
    CL_DEVICE_IMAGE2D_MAX_HEIGHT,   CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_DEPTH,
    CL_DEVICE_IMAGE3D_MAX_HEIGHT,   CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
    CL_DEVICE_IMAGE_MAX_BUFFER_SIZE};
static const cl_device_info image_counts[] = {CL_DEVICE_MAX_READ_IMAGE_ARGS, CL_DEVICE_MAX_SAMPLERS,
                                              CL_DEVICE_MAX_WRITE_IMAGE_ARGS};

/* The numbers that Khronos gives to vendors for their own queries. */
enum {
    FIRST_VENDOR_QUERY = 0x4000,
    LAST_VENDOR_QUERY = 0x42ff
};

/* These hold whatever the driver offers. Even a 1.2 device answers the later queries, since
 * programs go by the platform's version. */
static const struct constant constants[] = {
    {CL_DEVICE_EXECUTION_CAPABILITIES, sizeof(cl_bitfield), CL_EXEC_KERNEL},
    {CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof(cl_bool), CL_FALSE}, /* every GPU works on a copy */
    {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, sizeof(cl_uint), 0},
    {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, sizeof(cl_uint), 0},
    {CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, sizeof(cl_bool), CL_FALSE},
    {CL_DEVICE_PARTITION_AFFINITY_DOMAIN, sizeof(cl_bitfield), 0},
    {CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof(cl_uint), 0},
    {CL_DEVICE_PARTITION_PROPERTIES, sizeof(cl_device_partition_property), 0},
    {CL_DEVICE_PARTITION_TYPE, sizeof(cl_device_partition_property), 0},
    {0},
};

#define IS_AMONG(name, list) is_among(name, list, COUNT(list))
static bool is_among(cl_device_info name, const cl_device_info *list, size_t count)
{
    while (count && list[count - 1] != name)
        count--;
    return count;
}

/* Applications key their stored binaries on this, and those depend on both versions. */
static cl_int answer_driver_version(const struct gpu *gpu, struct query query)
{
    char text[256], *version = driver_device_text(gpu->handle, CL_DRIVER_VERSION);
    (void)snprintf(text, sizeof text, "%s (on %s)", IOC_VERSION, version ? version : "unknown");
    free(version);
    return answer_string(query, text);
}

static size_t at_least_one(size_t number)
{
    return number ? number : 1;
}

static cl_int get_info(cl_device_id device, cl_device_info name, struct query query)
{
    const struct gpu *gpu = gpu_of(device);
    if (IS_AMONG(name, passed_queries) || (name >= FIRST_VENDOR_QUERY && name <= LAST_VENDOR_QUERY))
        return gpu->driver->clGetDeviceInfo(gpu->handle, name, query.size, query.value,
                                            query.size_ret);
    if (IS_AMONG(name, image_sizes))
        return answer_size(query, device->has_images ? driver_device_number(gpu->handle, name) : 0);
    if (IS_AMONG(name, image_counts))
        return answer_uint(query, device->has_images ? driver_device_number(gpu->handle, name) : 0);
    switch (name) {
    case CL_DRIVER_VERSION:
        return answer_driver_version(gpu, query);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: /* a driver before 3.0 does not say */
        return answer_size(query, at_least_one(driver_device_number(gpu->handle, name)));
    case CL_DEVICE_SVM_CAPABILITIES:
        return answer_ulong(query, device->has_svm ? CL_DEVICE_SVM_COARSE_GRAIN_BUFFER : 0);
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return answer_ulong(query, driver_device_number(gpu->handle, name) &
                                       ~(cl_ulong)CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    default:
        return constant_find(constants, name) ? answer_constant(query, constants, name)
                                              : gpu_features_answer(gpu, name, query);
    }
}

static bool compiler_target(cl_device_id device, enum target_level level,
                            const char *options[TARGET_OPTION_COUNT])
{
    const struct gpu *gpu = gpu_of(device);
    const char *portable = gpu->forms.create_with_il ? "-arch=spirv64" : "-arch=spir64";
    options[0] = "-device=gpu";
    options[1] = level == TARGET_ISA ? gpu->arch_option : portable;
    options[2] = "-container";
    return level == TARGET_ISA ? gpu->arch.name[0]
                               : gpu->forms.create_with_il || gpu->forms.takes_spir;
}

static unsigned rank(void *device, const struct container_slice *slice)
{
    return driver_rank(&gpu_of(device)->arch, &gpu_of(device)->forms, slice);
}

static cl_int open_in(cl_context context, cl_device_id device)
{
    struct gpu_link *link;
    return gpu_link_open(context, device, &link);
}

static cl_int execute(cl_device_id device, struct command *command)
{
    (void)device;
    if (command->kind == COMMAND_LAUNCH)
        return gpu_launch_run(command);
    if (command->kind == COMMAND_CALL)
        return ((struct call *)command->details)->run(command->details, command->queue);
    return command->kind == COMMAND_ORDER_ONLY ? CL_SUCCESS : gpu_transfer_run(command);
}

static const struct device_ops ops = {
    .get_info = get_info,
    .compiler_target = compiler_target,
    .rank = rank,
    .load = gpu_module_load,
    .unload = gpu_module_unload,
    .note_origin = gpu_module_note_origin,
    .launch_size = gpu_launch_size,
    .prepare_launch = gpu_launch_prepare,
    .execute = execute,
    .open = open_in,
    .load_native = gpu_module_load_native,
    .build_native = gpu_module_build_native,
    .check_image = gpu_image_check,
    .sub_group_size = gpu_sub_group_size,
    .check_argument = gpu_check_argument,
};

static bool is_usable(cl_device_id handle)
{
    const cl_icd_dispatch *driver = driver_of(handle);
    return driver && driver->clGetDeviceInfo && driver_has_version(handle, "1.2") &&
           driver_has_entry_points(driver) && driver_device_number(handle, CL_DEVICE_AVAILABLE) &&
           driver_device_number(handle, CL_DEVICE_ENDIAN_LITTLE);
}

static bool read_limits(struct gpu *gpu)
{
    cl_device_id device = &gpu->base;
    device->max_group_size = driver_device_number(gpu->handle, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    device->local_memory_size = driver_device_number(gpu->handle, CL_DEVICE_LOCAL_MEM_SIZE);
    device->max_buffer_size = driver_device_number(gpu->handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    device->buffer_alignment = driver_device_number(gpu->handle, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    return device->max_group_size && device->max_buffer_size && device->buffer_alignment &&
           gpu->driver->clGetDeviceInfo(gpu->handle, CL_DEVICE_MAX_WORK_ITEM_SIZES,
                                        sizeof device->max_item_sizes, device->max_item_sizes,
                                        NULL) == CL_SUCCESS;
}

static void read_quirks(struct gpu *gpu)
{
    char *vendor = driver_device_text(gpu->handle, CL_DEVICE_VENDOR);
    gpu->is_serial = vendor && strcmp(vendor, "Oclgrind") == 0;
    free(vendor);
    /* NVIDIA's driver gives a kernel's limit as 256 whatever it is, and programs go beyond it. */
    gpu->base.understates_kernel_limit = gpu->arch.vendor == GPU_NVIDIA;
}

cl_device_id gpu_device_create(cl_platform_id platform, cl_device_id handle)
{
    struct gpu *gpu = is_usable(handle) ? calloc(1, sizeof *gpu) : NULL;
    if (!gpu)
        return NULL;
    gpu->driver = driver_of(handle);
    gpu->platform = platform;
    gpu->handle = handle;
    gpu->arch = gpu_arch_identify(handle);
    if (read_limits(gpu) && gpu_features_read(gpu))
        gpu->base.runner = runner_create();
    if (!gpu->base.runner) {
        free((void *)gpu->base.extensions);
        free(gpu);
        return NULL;
    }

    object_init(&gpu->base.object, OBJECT_DEVICE, NULL);
    gpu->base.ops = &ops;
    gpu->base.type = CL_DEVICE_TYPE_GPU;
    gpu->base.has_own_compiler = driver_device_number(handle, CL_DEVICE_COMPILER_AVAILABLE);
    (void)snprintf(gpu->arch_option, sizeof gpu->arch_option, "-arch=%s", gpu->arch.name);
    pthread_mutex_init(&gpu->serial_lock, NULL);
    gpu->base.has_svm = gpu->arch.language && gpu_svm_is_offered(gpu);
    gpu->forms = driver_forms_of(platform, handle);
    read_quirks(gpu);
    return &gpu->base;
}

void gpu_enter(struct gpu *gpu)
{
    if (gpu->is_serial)
        pthread_mutex_lock(&gpu->serial_lock);
}

void gpu_leave(struct gpu *gpu)
{
    if (gpu->is_serial)
        pthread_mutex_unlock(&gpu->serial_lock);
}
