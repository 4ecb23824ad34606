/* The share of a core's hardware threads that a kernel can keep resident. */
#include "codegen-gpu/gpu.h"

enum {
    USUAL_GROUP = 256
};

const char *gpu_limit_name(enum gpu_limit limit)
{
    static const char *const names[] = {[GPU_BY_REGISTERS] = "registers",
                                        [GPU_BY_LOCAL_MEMORY] = "local memory",
                                        [GPU_BY_GROUP_SIZE] = "the work-group size"};
    return names[limit];
}

static unsigned units_for(unsigned count, unsigned unit)
{
    return count ? (count + unit - 1) / unit : 1;
}

static unsigned group_size_of(const struct gpu_kernel_report *report, const uint32_t required[3])
{
    if (required[0])
        return required[0] * required[1] * required[2];
    return report->max_group_size < USUAL_GROUP ? report->max_group_size : USUAL_GROUP;
}

void gpu_find_occupancy(const struct gpu_core *core, const uint32_t required_group_size[3],
                        struct gpu_kernel_report *report)
{
    if (!report->measured || !core->threads || !report->simd_width)
        return;
    unsigned most = core->parts * core->threads;
    unsigned in_group = units_for(group_size_of(report, required_group_size), report->simd_width);
    unsigned allotted = units_for(report->registers, core->granule) * core->granule;
    unsigned groups = most / in_group < core->groups ? most / in_group : core->groups;
    const unsigned allowed[] = {
        [GPU_BY_REGISTERS] = core->registers / allotted * core->parts / in_group,
        [GPU_BY_LOCAL_MEMORY] = report->local_size
                                    ? (unsigned)(core->local_kib * 1024ULL / report->local_size)
                                    : groups};
    report->limit = GPU_BY_GROUP_SIZE;
    for (enum gpu_limit limit = GPU_BY_REGISTERS; limit < GPU_BY_GROUP_SIZE; limit++) {
        if (allowed[limit] < groups) {
            groups = allowed[limit];
            report->limit = limit;
        }
    }
    report->occupancy = units_for(100 * groups * in_group, most);
}
