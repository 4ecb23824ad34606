/* What depends on the kind of processor that the runtime is built for. */
#ifndef IOC_RUNTIME_CPU_PROCESSOR_H
#define IOC_RUNTIME_CPU_PROCESSOR_H

#include <stdint.h>

/* A fact that the system does not give is zero or empty. */
struct processor_identity {
    char name[128], vendor[128];
    uint32_t pci_vendor;
    uint32_t megahertz;
};

struct processor_identity processor_identify(void);

/* The calling thread's floating-point mode, with its exception flags. */
struct float_mode {
    uint64_t control, status;
};

/* Makes the thread round to nearest, keep denormals and trap nothing. Returns the mode before. */
struct float_mode float_mode_reset(void);
void float_mode_restore(struct float_mode mode);

#endif
