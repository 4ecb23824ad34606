/* Intel's GPUs: how a machine, a driver and a binary name each, and what it has. */
#ifndef IOC_TARGETS_INTEL_H
#define IOC_TARGETS_INTEL_H

#include "targets/device.h"

#include <stdint.h>

enum {
    INTEL_ARCH_COUNT = 26,
    INTEL_MOST_MINORS = 3,
    INTEL_MOST_PCI_RANGES = 4
};

struct intel_product {
    const char *name;
    const char *core; /* products with the same core share an instruction set */
    /* The versions that `ocloc ids` gives, as a major and some minor ones. */
    unsigned major;
    struct {
        unsigned count, numbers[INTEL_MOST_MINORS];
    } minors;

    const char *ocloc_device, *iga_platform;
    /* As a binary's notes give them. The revision only tells the chips of one family apart. */
    uint32_t family, revision;
    unsigned max_group_size;
    struct {
        uint16_t first, last;
    } pci_ranges[INTEL_MOST_PCI_RANGES];
};

/* The products that ioc compiles for. */
extern const struct gpu_arch intel_archs[INTEL_ARCH_COUNT];

const struct intel_product *intel_product_of(const struct gpu_arch *arch);

/* These return NULL for what is not in the table. */
const struct intel_product *intel_product_named(const char *name);
const struct intel_product *intel_product_of_version(uint64_t major, uint64_t minor);
const struct intel_product *intel_product_of_pci_device(unsigned long device);
const struct gpu_arch *intel_arch_of_version(uint32_t packed); /* in 10, 8 and 14 bits */
const struct gpu_arch *intel_arch_of_family(uint32_t family, uint32_t revision);

#endif
