#include "runtime-loader/gpu/code.h"

#include "runtime-loader/gpu/query.h"

#include <stdlib.h>
#include <string.h>

/* The portable slices have 64-bit pointers. */
struct driver_forms driver_forms_of(cl_platform_id platform, cl_device_id device)
{
    struct driver_forms forms = {0};
    if (driver_device_number(device, CL_DEVICE_ADDRESS_BITS) != 64)
        return forms;
    forms.takes_spir = driver_has_extension(device, "cl_khr_spir");

    const cl_icd_dispatch *driver = driver_of(device);
    char *names = driver_device_text(device, CL_DEVICE_IL_VERSION);
    bool takes_spirv = names && strstr(names, "SPIR-V");
    free(names);
    if (takes_spirv && driver_has_version(device, "2.1"))
        forms.create_with_il = driver->clCreateProgramWithIL;
    else if (takes_spirv && driver->clGetExtensionFunctionAddressForPlatform)
        forms.create_with_il =
            driver->clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
    return forms;
}

unsigned driver_rank(const struct gpu_identity *arch, const struct driver_forms *forms,
                     const struct container_slice *slice)
{
    if ((slice->kind == CONTAINER_SLICE_SPIRV && !forms->create_with_il) ||
        (slice->kind == CONTAINER_SLICE_SPIR && !forms->takes_spir))
        return 0;
    return gpu_arch_rank(arch, slice);
}

const struct container_slice *driver_next_slice(const struct gpu_identity *arch,
                                                const struct driver_forms *forms,
                                                const struct container *container,
                                                const struct container_slice *tried)
{
    const struct container_slice *best = NULL;
    unsigned best_rank = 0, tried_rank = tried ? driver_rank(arch, forms, tried) : UINT32_MAX;
    for (uint32_t i = 0; i < container->slice_count; i++) {
        const struct container_slice *slice = &container->slices[i];
        unsigned own = driver_rank(arch, forms, slice);
        if (own > best_rank && (own < tried_rank || (own == tried_rank && slice > tried))) {
            best = slice;
            best_rank = own;
        }
    }
    return best;
}

cl_program driver_create_program(cl_context context, const cl_device_id *devices, cl_uint count,
                                 const struct driver_forms *forms,
                                 const struct container_slice *slice, cl_int *status)
{
    /* A driver may read PTX as a C string, or SPIR-V as aligned words. */
    unsigned char *code = calloc(1, slice->code_size + 1);
    const unsigned char **codes = calloc(count, sizeof *codes);
    size_t *sizes = calloc(count, sizeof *sizes);
    cl_program program = NULL;
    *status = CL_OUT_OF_HOST_MEMORY;
    if (code && codes && sizes) {
        memcpy(code, slice->code, slice->code_size);
        for (cl_uint i = 0; i < count; i++) {
            codes[i] = code;
            sizes[i] = slice->code_size;
        }
        program = slice->kind == CONTAINER_SLICE_SPIRV
                      ? forms->create_with_il(context, code, slice->code_size, status)
                      : driver_of(*devices)->clCreateProgramWithBinary(context, count, devices,
                                                                       sizes, codes, NULL, status);
        *status = *status == CL_SUCCESS && !program ? CL_INVALID_BINARY : *status;
    }
    free(code);
    free((void *)codes);
    free(sizes);
    return program;
}

const char *driver_options_for(const struct container_slice *slice)
{
    return slice->kind == CONTAINER_SLICE_SPIR ? "-x spir -spir-std=1.2" : "";
}
