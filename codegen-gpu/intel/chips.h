/* What differs between Intel's architectures. */
#ifndef IOC_CODEGEN_GPU_INTEL_CHIPS_H
#define IOC_CODEGEN_GPU_INTEL_CHIPS_H

#include "codegen-gpu/gpu.h"

struct intel_chip {
    const char *device;   /* for ocloc */
    const char *platform; /* for iga64 */
    /* As a binary's notes give them. The revision only tells the chips of one product apart. */
    uint32_t product, revision;
    unsigned max_group_size;
};

const struct intel_chip *intel_chip_of(const struct gpu_arch *arch);

/* Returns NULL for a product that is not in the table. */
const struct gpu_arch *intel_find_product(uint32_t product, uint32_t revision);

#endif
