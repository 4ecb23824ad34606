/* AMD's GPUs: the way in to compiling and inspecting. */
#include "codegen-gpu/amd/amd.h"

#include "codegen-gpu/amd/llvm_bridge.h"
#include "targets/amd.h"

#include <fnmatch.h>

static bool recognise(const void *bytes, size_t size, enum container_slice_kind *kind)
{
    if (!amd_is_code_object((struct amd_bytes){bytes, size}))
        return false;
    *kind = CONTAINER_SLICE_AMD;
    return true;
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
    if (job->wants_listing && !amd_product_named(object.arch)) {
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

static bool is_one_of(const struct gpu_arch *arch, const char *pattern)
{
    return fnmatch(pattern, arch->name, FNM_EXTMATCH) == 0;
}

static struct gpu_core core_of(const struct gpu_arch *arch)
{
    const struct amd_product *product = amd_product_named(arch->name);
    if (is_one_of(arch, "gfx1250"))
        return (struct gpu_core){.banks = 32};
    if (is_one_of(arch, "gfx9@(0a|42|50|-4-generic)"))
        return (struct gpu_core){4, 8, 512, 8, 32, product->local_kib, 32};
    if (product->generation < 10)
        return (struct gpu_core){4, 10, 256, 4, 40, product->local_kib, 32};
    if (is_one_of(arch, "gfx10@(1?|-1-generic)"))
        return (struct gpu_core){4, 20, 1024, 8, 80, 128, 32};
    if (is_one_of(arch, "gfx1@(100|101|151|20?|2-generic)"))
        return (struct gpu_core){4, 16, 1536, 24, 64, 128, 32};
    return (struct gpu_core){4, 16, 1024, 16, 64, 128, 32};
}

const struct gpu_vendor gpu_amd = {
    .name = "AMD",
    .archs = amd_archs,
    .arch_count = AMD_ARCH_COUNT,
    .core_of = core_of,
    .compile = amd_compile,
    .recognise = recognise,
    .inspect = inspect,
};
