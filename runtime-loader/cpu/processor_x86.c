#include "runtime-loader/cpu/processor.h"

#ifdef __x86_64__

#include "runtime-loader/system/topology.h"

#include <stdlib.h>
#include <string.h>
#include <xmmintrin.h>

enum {
    DEFAULT_MXCSR = 0x1f80,
    MXCSR_STATUS_BITS = 0x3f
};

static const struct {
    const char *cpuid_name;
    uint32_t pci_id;
} vendors[] = {{"GenuineIntel", 0x8086}, {"AuthenticAMD", 0x1022}};

struct processor_identity processor_identify(void)
{
    struct processor_identity identity = {.name = "x86-64 processor"};
    char megahertz[32] = "";
    topology_read_fact(PROCESSOR_NAME, identity.name, sizeof identity.name);
    topology_read_fact(PROCESSOR_VENDOR, identity.vendor, sizeof identity.vendor);
    topology_read_fact(PROCESSOR_MEGAHERTZ, megahertz, sizeof megahertz);
    identity.megahertz = (uint32_t)strtoul(megahertz, NULL, 10);
    for (size_t i = 0; i < sizeof vendors / sizeof vendors[0]; i++) {
        if (strcmp(identity.vendor, vendors[i].cpuid_name) == 0)
            identity.pci_vendor = vendors[i].pci_id;
    }
    return identity;
}

/* MXCSR holds the flags too. Writing it is slow, and seldom needed. */
struct float_mode float_mode_reset(void)
{
    unsigned before = _mm_getcsr();
    if ((before & ~MXCSR_STATUS_BITS) != DEFAULT_MXCSR)
        _mm_setcsr(DEFAULT_MXCSR);
    return (struct float_mode){.control = before};
}

void float_mode_restore(struct float_mode mode)
{
    if (_mm_getcsr() != mode.control)
        _mm_setcsr((unsigned)mode.control);
}

#endif
