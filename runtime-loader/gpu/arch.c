#include "runtime-loader/gpu/arch.h"

#include "runtime-loader/gpu/query.h"
#include "targets/amd.h"
#include "targets/intel.h"
#include "targets/nvidia.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    AMD_VENDOR_ID = 0x1002,
    MAX_NVIDIA_LEVEL = 999
};

/* An NVIDIA slice adds its level to its rank. */
enum rank {
    RANK_NONE = 0,
    RANK_SPIR = 1,
    RANK_FOREIGN = 2, /* for another of Intel's cores, and so with that one's macros */
    RANK_SPIRV = 3,
    RANK_PTX = 4,
    RANK_RELATED_ISA = RANK_PTX + MAX_NVIDIA_LEVEL + 1,
    RANK_OWN_ISA = RANK_RELATED_ISA + MAX_NVIDIA_LEVEL + 1
};

static const struct target_device *find_language(const char *name, const struct gpu_arch *archs,
                                                 int count)
{
    for (int i = 0; i < count; i++)
        if (strcmp(archs[i].name, name) == 0)
            return archs[i].device;
    return NULL;
}

/* Drivers pack the version as 10, 8 and 14 bits. Older ones used 16, 8 and 8, told only the
 * generation, and numbered Xe-HPG and Xe-HPC 12.7 and 12.8. So the PCI number comes first. */
static void identify_intel(cl_device_id device, struct gpu_identity *arch)
{
    cl_ulong version = driver_device_number(device, CL_DEVICE_IP_VERSION_INTEL);
    cl_ulong major = version >> 22, minor = version >> 14 & 0xff;
    if (major == 0) {
        major = version >> 16;
        minor = version >> 8 & 0xff;
        if (minor == 7 || minor == 8)
            minor = minor == 7 ? 55 : 60;
    }
    arch->vendor = GPU_INTEL;
    const struct intel_product *product =
        intel_product_of_pci_device(driver_device_number(device, CL_DEVICE_ID_INTEL));
    if (!product)
        product = intel_product_of_version(major, minor);
    if (product)
        (void)snprintf(arch->name, sizeof arch->name, "%s", product->name);
    arch->language = find_language(arch->name, intel_archs, INTEL_ARCH_COUNT);
}

static void identify_nvidia(cl_device_id device, struct gpu_identity *arch)
{
    arch->vendor = GPU_NVIDIA;
    arch->level = driver_device_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) * 10 +
                  driver_device_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    const struct gpu_arch *newest = nvidia_arch_for_level(arch->level);
    if (newest)
        (void)snprintf(arch->name, sizeof arch->name, "%s", newest->name);
    arch->language = newest ? newest->device : NULL;
    arch->lanes = 32;
}

/* The driver that loads HSA code objects names a device like "gfx906:sramecc+:xnack-". */
static void identify_amd(cl_device_id device, struct gpu_identity *arch)
{
    char *name = driver_device_text(device, CL_DEVICE_NAME);
    if (name && strncmp(name, "gfx", 3) == 0) {
        arch->vendor = GPU_AMD;
        (void)snprintf(arch->name, sizeof arch->name, "%.*s", (int)strcspn(name, ": "), name);
        arch->language = find_language(arch->name, amd_archs, AMD_ARCH_COUNT);
        arch->lanes = arch->language && amd_product_named(arch->name)->generation >= 10 ? 32 : 64;
    }
    free(name);
}

/* Other drivers, such as Mesa's, report the same vendors but load other formats. */
struct gpu_identity gpu_arch_identify(cl_device_id device)
{
    struct gpu_identity arch = {0};
    if (driver_has_extension(device, "cl_nv_device_attribute_query"))
        identify_nvidia(device, &arch);
    else if (driver_has_extension(device, "cl_intel_device_attribute_query"))
        identify_intel(device, &arch);
    else if (driver_device_number(device, CL_DEVICE_VENDOR_ID) == AMD_VENDOR_ID)
        identify_amd(device, &arch);
    return arch;
}

/* PTX serves every later GPU, and a cubin the later ones with the same major number. */
static unsigned rank_nvidia(unsigned own, const struct container_slice *slice)
{
    if (strncmp(slice->target, "sm_", 3) != 0)
        return RANK_NONE;
    char *end;
    unsigned long level = strtoul(slice->target + 3, &end, 10);
    if (*end || level > own || level > MAX_NVIDIA_LEVEL)
        return RANK_NONE;
    if (slice->kind == CONTAINER_SLICE_PTX)
        return RANK_PTX + level;
    return level / 10 == own / 10 ? RANK_RELATED_ISA + level : RANK_NONE;
}

/* The driver builds another chip's code again, from the SPIR-V that is in it. */
static unsigned rank_intel(const char *own, const char *target)
{
    if (strcmp(own, target) == 0)
        return RANK_OWN_ISA;
    const struct intel_product *one = intel_product_named(own),
                               *other = intel_product_named(target);
    return one && other && strcmp(one->core, other->core) == 0 ? RANK_RELATED_ISA : RANK_FOREIGN;
}

static unsigned rank_amd(const char *own, const char *target)
{
    if (strcmp(own, target) == 0)
        return RANK_OWN_ISA;
    const struct amd_product *product = amd_product_named(own);
    return product && product->generic && strcmp(product->generic, target) == 0 ? RANK_RELATED_ISA
                                                                                : RANK_NONE;
}

unsigned gpu_arch_rank(const struct gpu_identity *arch, const struct container_slice *slice)
{
    switch (slice->kind) {
    case CONTAINER_SLICE_INTEL:
        return arch->vendor == GPU_INTEL ? rank_intel(arch->name, slice->target) : RANK_NONE;
    case CONTAINER_SLICE_PTX:
    case CONTAINER_SLICE_CUBIN:
        return arch->vendor == GPU_NVIDIA ? rank_nvidia(arch->level, slice) : RANK_NONE;
    case CONTAINER_SLICE_AMD:
        return arch->vendor == GPU_AMD ? rank_amd(arch->name, slice->target) : RANK_NONE;
    case CONTAINER_SLICE_SPIRV:
        if (arch->vendor == GPU_INTEL && intel_product_named(slice->target))
            return rank_intel(arch->name, slice->target);
        return strcmp(slice->target, "spirv64") == 0 ? RANK_SPIRV : RANK_NONE;
    case CONTAINER_SLICE_SPIR:
        return strcmp(slice->target, "spir64") == 0 ? RANK_SPIR : RANK_NONE;
    default:
        return RANK_NONE;
    }
}
