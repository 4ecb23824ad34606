#include "codegen-gpu/intel/intel.h"

#include "targets/intel.h"

#include <string.h>

/* Xe3's threads have a varying number of registers, and the Atoms' cores differ by model. */
static struct gpu_core core_of(const struct gpu_arch *arch)
{
    const struct intel_product *product = intel_product_of(arch);
    bool is_low_power = strcmp(arch->name, "bxt") == 0 || strcmp(arch->name, "glk") == 0;
    unsigned minor = product->minors.numbers[0];
    if (product->major >= 30 || is_low_power)
        return (struct gpu_core){.banks = 16};
    if (product->major < 12 || (product->major == 12 && minor < 50))
        return (struct gpu_core){product->major < 12 ? 8 : 16, 7, 7 * 128, 128, 56, 64, 16};
    bool is_wide = product->major >= 20 || minor == 60;
    return (struct gpu_core){is_wide ? 8 : 16, 8, 8 * 128, 128, 64, 128, 16};
}

const struct gpu_vendor gpu_intel = {
    .name = "Intel",
    .archs = intel_archs,
    .arch_count = INTEL_ARCH_COUNT,
    .core_of = core_of,
    .compile = intel_compile,
    .recognise = intel_recognise,
    .inspect = intel_inspect,
};
