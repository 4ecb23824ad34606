#include "runtime-loader/gpu/features.h"

#include "runtime-loader/core/names.h"
#include "runtime-loader/gpu/module.h"
#include "runtime-loader/gpu/query.h"
#include "targets/extensions.h"

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof(array)[0])
#define FEATURE "__opencl_c_"

enum {
    BASIC_ATOMICS = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP,
    ALL_ATOMICS = BASIC_ATOMICS | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST |
                  CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES,
    VARIABLE_SIZE = 16 << 20,
    FEWEST_LANES = 8 /* on Intel's GPUs */
};

/* These need nothing of our platform, so any driver's can be passed on. */
static const char *const plain_extensions[] = {CORE_EXTENSIONS,
                                               LONG_ATOMIC_EXTENSIONS,
                                               "cl_khr_fp64",
                                               "cl_khr_3d_image_writes",
                                               "cl_amd_device_attribute_query",
                                               "cl_intel_device_attribute_query",
                                               "cl_nv_device_attribute_query",
                                               "cl_khr_pci_bus_info"};

/* Each has one answer if the language has a feature, and another if not. */
static const struct {
    cl_device_info name;
    size_t size;
    const char *feature;
    cl_ulong with, without;
} answers[] = {
    {CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, sizeof(cl_bitfield), FEATURE "atomic_order_acq_rel",
     ALL_ATOMICS | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM,
     BASIC_ATOMICS | CL_DEVICE_ATOMIC_ORDER_ACQ_REL},
    {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, sizeof(cl_bitfield), FEATURE "atomic_order_acq_rel",
     ALL_ATOMICS, BASIC_ATOMICS},
    {CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, sizeof(cl_bool), FEATURE "generic_address_space",
     CL_TRUE, CL_FALSE},
    {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, sizeof(size_t),
     FEATURE "program_scope_global_variables", VARIABLE_SIZE, 0},
    {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, sizeof(size_t), FEATURE "program_scope_global_variables",
     VARIABLE_SIZE, 0},
    {CL_DEVICE_HALF_FP_CONFIG, sizeof(cl_bitfield), "cl_khr_fp16",
     CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA, 0},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, sizeof(cl_uint), "cl_khr_fp16", 2, 0},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, sizeof(cl_uint), "cl_khr_fp16", 2, 0},
    {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, sizeof(cl_uint), FEATURE "read_write_images", 64, 0},
    {CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, sizeof(cl_bool), "cl_khr_subgroups", CL_TRUE,
     CL_FALSE},
    {CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, sizeof(cl_bool),
     FEATURE "work_group_collective_functions", CL_TRUE, CL_FALSE},
};

static const cl_name_version languages[] = {{CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
                                            {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
                                            {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
                                            {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"}};

static bool language_has(const struct gpu *gpu, const char *name)
{
    /* The runtime's pipes are the CPU's. */
    if (strcmp(name, FEATURE "pipes") == 0)
        return false;
    for (const char *const *own = gpu->arch.language ? gpu->arch.language->extensions : NULL;
         own && *own; own++)
        if (strcmp(*own, name) == 0)
            return gpu->base.has_images || !strstr(name, "image");
    return false;
}

static void list_language(const struct gpu *gpu, const char *prefix, struct bytes *list)
{
    for (const char *const *name = gpu->arch.language ? gpu->arch.language->extensions : NULL;
         name && *name; name++) {
        if (strncmp(*name, prefix, strlen(prefix)) == 0 && language_has(gpu, *name)) {
            bytes_append_text(list, " ");
            bytes_append_text(list, *name);
        }
    }
}

static bool has_image_functions(const cl_icd_dispatch *driver)
{
    return driver->clCreateImage && driver->clCreateSampler && driver->clReleaseSampler &&
           driver->clGetSupportedImageFormats && driver->clEnqueueReadImage &&
           driver->clEnqueueWriteImage && driver->clEnqueueCopyImage &&
           driver->clEnqueueCopyImageToBuffer && driver->clEnqueueCopyBufferToImage;
}

bool gpu_features_read(struct gpu *gpu)
{
    gpu->base.has_images = driver_device_number(gpu->handle, CL_DEVICE_IMAGE_SUPPORT) &&
                           has_image_functions(gpu->driver) &&
                           (!gpu->arch.language || gpu->arch.language->has_images);
    struct bytes list = {0};
    bytes_append_text(&list, "");
    list_language(gpu, "cl_", &list);
    for (size_t i = 0; i < COUNT(plain_extensions); i++) {
        const char *name = plain_extensions[i];
        if (!language_has(gpu, name) && driver_has_extension(gpu->handle, name) &&
            (gpu->base.has_images || !strstr(name, "image"))) {
            bytes_append_text(&list, " ");
            bytes_append_text(&list, name);
        }
    }
    gpu->base.extensions = list.data;
    return !list.failed;
}

static cl_int answer_features(const struct gpu *gpu, struct query query)
{
    struct bytes list = {0};
    bytes_append_text(&list, gpu->arch.language ? FEATURE "int64" : "");
    list_language(gpu, FEATURE, &list);
    cl_int status = list.failed
                        ? CL_OUT_OF_HOST_MEMORY
                        : answer_versioned_names(query, list.data, CL_MAKE_VERSION(3, 0, 0));
    bytes_free(&list);
    return status;
}

static cl_uint most_sub_groups(const struct gpu *gpu)
{
    if (!language_has(gpu, "cl_khr_subgroups"))
        return 0;
    return gpu->base.max_group_size / (gpu->arch.lanes ? gpu->arch.lanes : FEWEST_LANES);
}

cl_int gpu_features_answer(const struct gpu *gpu, cl_device_info name, struct query query)
{
    for (size_t i = 0; i < COUNT(answers); i++)
        if (answers[i].name == name)
            return answer_bytes(query,
                                language_has(gpu, answers[i].feature) ? &answers[i].with
                                                                      : &answers[i].without,
                                answers[i].size);
    bool is_3_0 = gpu->arch.language;
    switch (name) {
    case CL_DEVICE_VERSION:
        return answer_string(query, is_3_0 ? "OpenCL 3.0 ioc " IOC_VERSION
                                           : "OpenCL 1.2 ioc " IOC_VERSION);
    case CL_DEVICE_NUMERIC_VERSION:
        return answer_uint(query, is_3_0 ? CL_MAKE_VERSION(3, 0, 0) : CL_MAKE_VERSION(1, 2, 0));
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return answer_bytes(query, languages, sizeof languages - (is_3_0 ? 0 : sizeof *languages));
    case CL_DEVICE_OPENCL_C_FEATURES:
        return answer_features(gpu, query);
    case CL_DEVICE_IMAGE_SUPPORT:
        return answer_uint(query, gpu->base.has_images);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
        return answer_uint(query, most_sub_groups(gpu));
    default:
        return CL_INVALID_VALUE;
    }
}

size_t gpu_sub_group_size(struct kernel_code code)
{
    struct gpu *gpu = gpu_module_link(code.module)->gpu;
    size_t size = gpu->arch.lanes, local = code.info->max_group_size;
    if (!language_has(gpu, "cl_khr_subgroups"))
        return 0;
    if (!size && gpu->driver->clGetKernelSubGroupInfo)
        gpu->driver->clGetKernelSubGroupInfo(gpu_module_kernel(code), gpu->handle,
                                             CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof local,
                                             &local, sizeof size, &size, NULL);
    return size;
}
