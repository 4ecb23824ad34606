/* Stored binaries of Intel's driver. */
#include "codegen-gpu/intel/intel.h"
#include "codegen-gpu/intel/listing.h"

bool intel_recognise(const void *bytes, size_t size, enum container_slice_kind *kind)
{
    if (!intel_is_zebin((struct intel_bytes){bytes, size}))
        return false;
    *kind = CONTAINER_SLICE_INTEL;
    return true;
}

bool intel_inspect(const void *bytes, size_t size, const struct gpu_job *job, const char **arch,
                   struct gpu_result *result)
{
    struct intel_program program;
    const char *fault = intel_read_zebin((struct intel_bytes){bytes, size}, job->arena, &program);
    if (fault) {
        diag_error(job->diag, NOWHERE, "cannot read the Intel GPU binary: %s", fault);
        return false;
    }
    *arch = program.arch->name;
    for (unsigned i = 0; i < program.kernels.count; i++) {
        struct intel_kernel *kernel = &program.kernels.items[i];
        if (job->wants_listing && !intel_list(job, program.arch, NULL, kernel))
            return false;
        LIST_PUSH(job->arena, result->kernels, kernel->report);
    }
    return true;
}
