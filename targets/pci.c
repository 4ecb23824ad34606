#include "targets/pci.h"

#include "targets/intel.h"

#include <stddef.h>

enum {
    INTEL = 0x8086,
    NVIDIA = 0x10de
};

/* Each chip has a block of device numbers. */
static const struct nvidia_range {
    unsigned first, last;
    const char *arch;
} nvidia_ranges[] = {
    {0x1340, 0x13bf, "sm_50"},  {0x13c0, 0x143f, "sm_52"},  {0x15f0, 0x15ff, "sm_60"},
    {0x1600, 0x167f, "sm_52"},  {0x1740, 0x17bf, "sm_50"},  {0x17c0, 0x17ff, "sm_52"},
    {0x1b00, 0x1d7f, "sm_61"},  {0x1d80, 0x1dff, "sm_70"},  {0x1e00, 0x1fff, "sm_75"},
    {0x2080, 0x20ff, "sm_80"},  {0x2180, 0x21ff, "sm_75"},  {0x2200, 0x22ff, "sm_86"},
    {0x2300, 0x237f, "sm_90"},  {0x2400, 0x25ff, "sm_86"},  {0x2680, 0x28ff, "sm_89"},
    {0x2900, 0x29ff, "sm_100"}, {0x2b80, 0x2dff, "sm_120"}, {0x2e00, 0x2e3f, "sm_121"},
    {0x2f00, 0x2f7f, "sm_120"}, {0x3180, 0x31ff, "sm_103"}, {0},
};

const char *pci_gpu_arch(unsigned long vendor, unsigned long device)
{
    if (vendor == INTEL) {
        const struct intel_product *product = intel_product_of_pci_device(device);
        return product ? product->name : NULL;
    }
    for (const struct nvidia_range *range = nvidia_ranges; range->arch; range++)
        if (vendor == NVIDIA && device >= range->first && device <= range->last)
            return range->arch;
    return NULL;
}
