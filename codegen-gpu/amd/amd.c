/* AMD's GPUs: the architectures, and the way in to compiling and inspecting. */
#include "codegen-gpu/amd/amd.h"

#include "codegen-gpu/amd/llvm_bridge.h"
#include "targets/extensions.h"

#include <string.h>

#define COMMON_EXTENSIONS CORE_EXTENSIONS, LONG_ATOMIC_EXTENSIONS, DOUBLE_FEATURES

static const struct target_device with_images = {
    .name = "AMD GPU",
    .triple = "spir64-unknown-unknown",
    .opencl_version = 120,
    .extensions = (const char *const[]){COMMON_EXTENSIONS, IMAGE_FEATURES, NULL},
    .has_images = true,
    .has_assembly = true,
};

/* CDNA 2 lacks the sampling instructions that the library uses, and CDNA 3 has no image ones. */
static const struct target_device without_images = {
    .name = "AMD CDNA",
    .triple = "spir64-unknown-unknown",
    .opencl_version = 120,
    .extensions = (const char *const[]){COMMON_EXTENSIONS, NULL},
    .has_assembly = true,
};

static const struct gpu_arch archs[] = {
    {"gfx803", "GCN 3 and 4: Radeon R9 Fury, RX 460 to RX 590", &with_images},
    {"gfx900", "GCN 5: Radeon RX Vega, Instinct MI25", &with_images},
    {"gfx902", "GCN 5: Ryzen 2000 and 3000 graphics", &with_images},
    {"gfx906", "GCN 5: Radeon VII, Instinct MI50 and MI60", &with_images},
    {"gfx908", "CDNA: Instinct MI100", &with_images},
    {"gfx90a", "CDNA 2: Instinct MI200 series", &without_images},
    {"gfx90c", "GCN 5: Ryzen 4000 and 5000 graphics", &with_images},
    {"gfx942", "CDNA 3: Instinct MI300 series", &without_images},
    {"gfx1010", "RDNA: Radeon RX 5600 and 5700", &with_images},
    {"gfx1011", "RDNA: Radeon Pro V520", &with_images},
    {"gfx1012", "RDNA: Radeon RX 5500", &with_images},
    {"gfx1030", "RDNA 2: Radeon RX 6800 and 6900", &with_images},
    {"gfx1031", "RDNA 2: Radeon RX 6700", &with_images},
    {"gfx1032", "RDNA 2: Radeon RX 6600", &with_images},
    {"gfx1033", "RDNA 2: Steam Deck", &with_images},
    {"gfx1034", "RDNA 2: Radeon RX 6400 and 6500", &with_images},
    {"gfx1035", "RDNA 2: Radeon 660M and 680M", &with_images},
    {"gfx1036", "RDNA 2: Ryzen 7000 graphics", &with_images},
    {"gfx1100", "RDNA 3: Radeon RX 7900", &with_images},
    {"gfx1101", "RDNA 3: Radeon RX 7700 and 7800", &with_images},
    {"gfx1102", "RDNA 3: Radeon RX 7600", &with_images},
    {"gfx1103", "RDNA 3: Radeon 740M to 780M", &with_images},
    {"gfx1150", "RDNA 3.5: Radeon 880M and 890M", &with_images},
    {"gfx1151", "RDNA 3.5: Radeon 8050S and 8060S", &with_images},
    {"gfx1200", "RDNA 4: Radeon RX 9060", &with_images},
    {"gfx1201", "RDNA 4: Radeon RX 9070", &with_images},
};

static bool recognise(const void *bytes, size_t size, enum container_slice_kind *kind)
{
    if (!amd_is_code_object((struct amd_bytes){bytes, size}))
        return false;
    *kind = CONTAINER_SLICE_AMD;
    return true;
}

static bool is_known(const char *arch)
{
    for (size_t i = 0; i < COUNT_OF(archs); i++)
        if (strcmp(arch, archs[i].name) == 0)
            return true;
    return false;
}

struct inspection {
    const struct amd_code_object *object;
    const struct gpu_job *job;
    struct gpu_result *result;
};

static void report_kernels(void *argument)
{
    const struct inspection *inspection = argument;
    amd_report_kernels(inspection->object, NULL, inspection->job, inspection->result);
}

static bool inspect(const void *bytes, size_t size, const struct gpu_job *job, const char **arch,
                    struct gpu_result *result)
{
    struct amd_code_object object;
    if (!amd_read_code_object((struct amd_bytes){bytes, size}, job->arena, &object, job->diag))
        return false;
    /* LLVM ends the process when it is asked to disassemble for some processors. */
    if (job->wants_listing && !is_known(object.arch)) {
        diag_error(job->diag, NOWHERE, "cannot disassemble code for the AMD architecture '%s'",
                   object.arch);
        return false;
    }
    *arch = object.arch;
    /* LLVM's disassembler crashes on some words that no compiler would write. */
    if (llvm_bridge_run_guarded(report_kernels, &(struct inspection){&object, job, result}))
        return true;
    diag_error(job->diag, NOWHERE,
               "cannot read the AMD code object: the instructions of kernel '%s' are damaged",
               object.kernels.items[result->kernels.count].name);
    return false;
}

const struct gpu_vendor gpu_amd = {
    .name = "AMD",
    .archs = archs,
    .arch_count = COUNT_OF(archs),
    .compile = amd_compile,
    .recognise = recognise,
    .inspect = inspect,
};
