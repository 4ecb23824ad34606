#include "codegen-gpu/vendors.h"

#include <strings.h>

const struct gpu_vendor *const gpu_vendors[] = {&gpu_intel, &gpu_nvidia, &gpu_amd, NULL};

const struct gpu_arch *gpu_find_arch(const char *name, const struct gpu_vendor **vendor)
{
    for (const struct gpu_vendor *const *each = gpu_vendors; *each; each++) {
        for (unsigned i = 0; i < (*each)->arch_count; i++) {
            if (strcasecmp(name, (*each)->archs[i].name) != 0)
                continue;
            if (vendor)
                *vendor = *each;
            return &(*each)->archs[i];
        }
    }
    return NULL;
}

const struct gpu_vendor *gpu_recognise(const void *bytes, size_t size,
                                       enum container_slice_kind *kind)
{
    const struct gpu_vendor *const *vendor = gpu_vendors;
    while (*vendor && !(*vendor)->recognise(bytes, size, kind))
        vendor++;
    return *vendor;
}

void gpu_result_free(struct gpu_result *result)
{
    for (size_t i = 0; i < COUNT_OF(result->codes); i++)
        text_free(&result->codes[i].bytes);
    for (unsigned i = 0; i < result->kernels.count; i++) {
        text_free(&result->kernels.items[i].listing);
        text_free(&result->kernels.items[i].ptx);
    }
    text_free(&result->llvm);
    text_free(&result->bitcode);
    diag_free(&result->notes);
}
