#include "runtime-loader/gpu/arch.h"

#include "runtime-loader/gpu/query.h"
#include "targets/intel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    AMD_VENDOR_ID = 0x1002,
    NEWEST_NVIDIA_LEVEL = 90, /* later GPUs compile its PTX */
    MAX_NVIDIA_LEVEL = 999
};

/* An NVIDIA slice adds its level to its rank. */
enum rank {
    RANK_NONE = 0,
    RANK_SPIR = 1,
    RANK_SPIRV = 2,
    RANK_PTX = 3,
    RANK_RELATED_ISA = RANK_PTX + MAX_NVIDIA_LEVEL + 1,
    RANK_OWN_ISA = RANK_RELATED_ISA + MAX_NVIDIA_LEVEL + 1
};

/* Drivers pack the version as 10, 8 and 14 bits. Older ones used 16, 8 and 8, told only the
 * generation, and numbered Xe-HPG and Xe-HPC 12.7 and 12.8. */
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
    const struct intel_product *product = intel_product_of_version(major, minor);
    if (product)
        (void)snprintf(arch->name, sizeof arch->name, "%s", product->name);
}

static void identify_nvidia(cl_device_id device, struct gpu_identity *arch)
{
    arch->vendor = GPU_NVIDIA;
    arch->level = driver_device_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) * 10 +
                  driver_device_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    (void)snprintf(arch->name, sizeof arch->name, "sm_%u",
                   arch->level < NEWEST_NVIDIA_LEVEL ? arch->level : NEWEST_NVIDIA_LEVEL);
}

/* The driver that loads HSA code objects names a device like "gfx906:sramecc+:xnack-". */
static void identify_amd(cl_device_id device, struct gpu_identity *arch)
{
    char *name = driver_device_text(device, CL_DEVICE_NAME);
    if (name && strncmp(name, "gfx", 3) == 0) {
        arch->vendor = GPU_AMD;
        (void)snprintf(arch->name, sizeof arch->name, "%.*s", (int)strcspn(name, ": "), name);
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

/* The driver is offered a relative's code too, and refuses it if it does not fit. */
static unsigned rank_intel(const char *own, const char *target)
{
    if (strcmp(own, target) == 0)
        return RANK_OWN_ISA;
    const struct intel_product *one = intel_product_named(own),
                               *other = intel_product_named(target);
    return one && other && strcmp(one->core, other->core) == 0 ? RANK_RELATED_ISA : RANK_NONE;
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
        return arch->vendor == GPU_AMD && strcmp(arch->name, slice->target) == 0 ? RANK_OWN_ISA
                                                                                 : RANK_NONE;
    case CONTAINER_SLICE_SPIRV:
        return strcmp(slice->target, "spirv64") == 0 ? RANK_SPIRV : RANK_NONE;
    case CONTAINER_SLICE_SPIR:
        return strcmp(slice->target, "spir64") == 0 ? RANK_SPIR : RANK_NONE;
    default:
        return RANK_NONE;
    }
}

/* NVIDIA's driver links printf into PTX, but crashes on a cubin that imports it. */
bool gpu_arch_is_fatal(const struct gpu_identity *arch, const struct container_slice *slice)
{
    static const char symbol[] = "\0vprintf";
    return arch->vendor == GPU_NVIDIA && slice->code_size >= 4 &&
           memcmp(slice->code, "\177ELF", 4) == 0 &&
           memmem(slice->code, slice->code_size, symbol, sizeof symbol);
}
