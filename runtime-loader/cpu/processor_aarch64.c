#include "runtime-loader/cpu/processor.h"

#ifdef __aarch64__

#include "runtime-loader/system/topology.h"

#include <stdio.h>
#include <sys/auxv.h>

#define READ_REGISTER(name, value) __asm__ volatile("mrs %0, " name : "=r"(value))
#define WRITE_REGISTER(name, value) __asm__ volatile("msr " name ", %0" : : "r"(value) : "memory")

enum {
    DEFAULT_FPCR = 0
};

static const struct {
    uint8_t implementer; /* in MIDR_EL1 */
    uint32_t pci_id;
    const char *name;
} vendors[] = {
    {0x41, 0x13b5, "Arm"},      {0x42, 0x14e4, "Broadcom"},  {0x43, 0x177d, "Cavium"},
    {0x46, 0x10cf, "Fujitsu"},  {0x48, 0x19e5, "HiSilicon"}, {0x4e, 0x10de, "NVIDIA"},
    {0x51, 0x17cb, "Qualcomm"}, {0x53, 0x144d, "Samsung"},   {0x61, 0x106b, "Apple"},
    {0xc0, 0x1def, "Ampere"},
};

/* Where the cores differ, the answer is that of whichever runs the first call. */
static uint64_t main_id(void)
{
    static _Atomic uint64_t known;
    if (!known && (getauxval(AT_HWCAP) & HWCAP_CPUID)) {
        uint64_t id;
        READ_REGISTER("midr_el1", id);
        known = id;
    }
    return known;
}

/* These processors have no name of their own, only their designer's part number. */
struct processor_identity processor_identify(void)
{
    struct processor_identity identity = {
        .name = "AArch64 processor", .vendor = "Unknown", .megahertz = topology_megahertz()};
    uint64_t id = main_id();
    for (size_t i = 0; i < sizeof vendors / sizeof vendors[0]; i++) {
        if (vendors[i].implementer != (uint8_t)(id >> 24))
            continue;
        identity.pci_vendor = vendors[i].pci_id;
        (void)snprintf(identity.vendor, sizeof identity.vendor, "%s", vendors[i].name);
        (void)snprintf(identity.name, sizeof identity.name, "AArch64 processor (%s part 0x%03x)",
                       vendors[i].name, (unsigned)(id >> 4 & 0xfff));
    }
    return identity;
}

static struct float_mode current_mode(void)
{
    struct float_mode mode;
    READ_REGISTER("fpcr", mode.control);
    READ_REGISTER("fpsr", mode.status);
    return mode;
}

struct float_mode float_mode_reset(void)
{
    struct float_mode before = current_mode();
    if (before.control != DEFAULT_FPCR)
        WRITE_REGISTER("fpcr", (uint64_t)DEFAULT_FPCR);
    return before;
}

void float_mode_restore(struct float_mode mode)
{
    struct float_mode now = current_mode();
    if (now.control != mode.control)
        WRITE_REGISTER("fpcr", mode.control);
    if (now.status != mode.status)
        WRITE_REGISTER("fpsr", mode.status);
}

#endif
