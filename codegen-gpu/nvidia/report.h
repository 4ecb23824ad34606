/* What the readers of PTX and of cubins share. */
#ifndef IOC_CODEGEN_GPU_NVIDIA_REPORT_H
#define IOC_CODEGEN_GPU_NVIDIA_REPORT_H

#include "codegen-gpu/gpu.h"

#include <string.h>

enum {
    NVIDIA_WARP_SIZE = 32,
    NVIDIA_MAX_GROUP_SIZE = 1024
};

static inline struct gpu_kernel_report nvidia_new_report(const char *name)
{
    return (struct gpu_kernel_report){
        .name = name, .simd_width = NVIDIA_WARP_SIZE, .max_group_size = NVIDIA_MAX_GROUP_SIZE};
}

/* What a parameter that is not a value refers to, as PTX spells it and as a cubin numbers it. */
static const struct nvidia_space {
    const char *directive;
    unsigned number;
    enum container_arg_kind kind;
    enum container_arg_access access;
} nvidia_spaces[] = {
    {".shared", 2, CONTAINER_ARG_LOCAL, CONTAINER_ACCESS_NONE},
    {".const", 3, CONTAINER_ARG_CONSTANT, CONTAINER_ACCESS_NONE},
    {".global", 4, CONTAINER_ARG_GLOBAL, CONTAINER_ACCESS_NONE},
    {".texref", 6, CONTAINER_ARG_IMAGE, CONTAINER_ACCESS_READ},
    {".surfref", 7, CONTAINER_ARG_IMAGE, CONTAINER_ACCESS_WRITE},
    {".samplerref", 8, CONTAINER_ARG_SAMPLER, CONTAINER_ACCESS_NONE},
};

/* With no `space`, it is a value of `size` bytes. Neither format records names or types. */
static inline struct container_arg nvidia_new_arg(const struct nvidia_space *space, uint32_t size)
{
    if (!space)
        return (struct container_arg){"", "", CONTAINER_ARG_VALUE, .size = size};
    return (struct container_arg){"", "", space->kind, space->access, .size = sizeof(uint64_t)};
}

/* Returns NULL if `result` has no such kernel. */
static inline struct gpu_kernel_report *nvidia_find_report(struct gpu_result *result,
                                                           const char *name, size_t length)
{
    for (unsigned i = 0; i < result->kernels.count; i++) {
        struct gpu_kernel_report *report = &result->kernels.items[i];
        if (strlen(report->name) == length && memcmp(report->name, name, length) == 0)
            return report;
    }
    return NULL;
}

#endif
