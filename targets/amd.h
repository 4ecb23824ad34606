/* AMD's GPUs. */
#ifndef IOC_TARGETS_AMD_H
#define IOC_TARGETS_AMD_H

#include "targets/device.h"

enum {
    AMD_ARCH_COUNT = 36
};

struct amd_product {
    unsigned generation; /* 8 for gfx803, 10 for gfx1030 */
    unsigned local_kib;
    const char *generic; /* the generic target whose code it runs too, or NULL */
};

extern const struct gpu_arch amd_archs[AMD_ARCH_COUNT];

/* Returns NULL for what is not in the table. */
const struct amd_product *amd_product_named(const char *name);

#endif
