#include "runtime-loader/gpu/arch.h"

#include "runtime-loader/gpu/query.h"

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

/* The versions that `ocloc ids` gives, under ioc's names. Products with the same core share an
 * instruction set, so the driver is offered a relative's code too, and refuses it if it does not
 * fit. */
static const struct intel_product {
    const char *name;
    unsigned major, minor;
    const char *core;
} intel_products[] = {
    {"bdw", 8, 0, "gen8"},
    {"skl", 9, 0, "gen9"},
    {"kbl", 9, 1, "gen9"},
    {"cfl", 9, 2, "gen9"},
    {"bxt", 9, 3, "gen9"},
    {"glk", 9, 4, "gen9"},
    {"cfl", 9, 5, "gen9"},
    {"kbl", 9, 6, "gen9"},
    {"cfl", 9, 7, "gen9"},
    {"icllp", 11, 0, "gen11"},
    {"lkf", 11, 1, "gen11"},
    {"ehl", 11, 2, "gen11"},
    {"tgllp", 12, 0, "gen12lp"},
    {"rkl", 12, 1, "gen12lp"},
    {"adls", 12, 2, "gen12lp"},
    {"adlp", 12, 3, "gen12lp"},
    {"adln", 12, 4, "gen12lp"},
    {"dg1", 12, 10, "gen12lp"},
    {"acm-g10", 12, 55, "xe-hpg"},
    {"acm-g11", 12, 56, "xe-hpg"},
    {"acm-g12", 12, 57, "xe-hpg"},
    {"pvc", 12, 60, "xe-hpc"},
    {0},
};

static const char *intel_core(const char *name)
{
    for (const struct intel_product *product = intel_products; product->name; product++) {
        if (strcmp(product->name, name) == 0)
            return product->core;
    }
    return NULL;
}

/* Drivers pack the version as 10, 8 and 14 bits. Older ones used 16, 8 and 8, told only the
 * generation, and numbered Xe-HPG and Xe-HPC 12.7 and 12.8. */
static void identify_intel(cl_device_id device, struct gpu_arch *arch)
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
    for (const struct intel_product *product = intel_products; product->name; product++) {
        if (product->major == major && product->minor == minor)
            (void)snprintf(arch->name, sizeof arch->name, "%s", product->name);
    }
}

static void identify_nvidia(cl_device_id device, struct gpu_arch *arch)
{
    arch->vendor = GPU_NVIDIA;
    arch->level = driver_device_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) * 10 +
                  driver_device_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    (void)snprintf(arch->name, sizeof arch->name, "sm_%u",
                   arch->level < NEWEST_NVIDIA_LEVEL ? arch->level : NEWEST_NVIDIA_LEVEL);
}

/* The driver that loads HSA code objects names a device like "gfx906:sramecc+:xnack-". */
static void identify_amd(cl_device_id device, struct gpu_arch *arch)
{
    char *name = driver_device_text(device, CL_DEVICE_NAME);
    if (name && strncmp(name, "gfx", 3) == 0) {
        arch->vendor = GPU_AMD;
        (void)snprintf(arch->name, sizeof arch->name, "%.*s", (int)strcspn(name, ": "), name);
    }
    free(name);
}

/* Other drivers, such as Mesa's, report the same vendors but load other formats. */
struct gpu_arch gpu_arch_identify(cl_device_id device)
{
    struct gpu_arch arch = {0};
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

static unsigned rank_intel(const char *own, const char *target)
{
    if (strcmp(own, target) == 0)
        return RANK_OWN_ISA;
    const char *core = intel_core(own), *other = intel_core(target);
    return core && other && strcmp(core, other) == 0 ? RANK_RELATED_ISA : RANK_NONE;
}

unsigned gpu_arch_rank(const struct gpu_arch *arch, const struct container_slice *slice)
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
bool gpu_arch_is_fatal(const struct gpu_arch *arch, const struct container_slice *slice)
{
    static const char symbol[] = "\0vprintf";
    return arch->vendor == GPU_NVIDIA && slice->code_size >= 4 &&
           memcmp(slice->code, "\177ELF", 4) == 0 &&
           memmem(slice->code, slice->code_size, symbol, sizeof symbol);
}
