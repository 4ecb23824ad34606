/* What to build for: -device, -simd, -arch and -targetos. */
#ifndef IOC_IOC_TARGETS_H
#define IOC_IOC_TARGETS_H

#include "codegen-gpu/gpu.h"
#include "ioc/command_line.h"
#include "targets/cpu_isa.h"

enum target_kind {
    TARGET_CPU,
    TARGET_GPU,
    TARGET_SPIRV,
    TARGET_SPIR
};

struct target {
    enum target_kind kind;
    const char *name; /* of its slice */
    const struct target_device *device;
    enum cpu_isa isa;                /* of a CPU */
    const struct gpu_vendor *vendor; /* of a GPU */
    const struct gpu_arch *arch;
};

struct targets {
    LIST(struct target) list; /* never empty; the CPU's come first, in the order of cpu_isa */
    bool isa_is_default;
    const char *why_arch; /* how the GPU architectures were chosen, if the user did not */
};

/* Reports what is wrong to `diag`. */
struct targets targets_from_command_line(const struct command_line *line, struct arena *arena,
                                         struct diag *diag);

unsigned targets_count(const struct targets *targets, enum target_kind kind);

/* A name is cpu or gpu, or that of a vendor, an instruction set or an architecture. */
bool targets_know(const char *name);
bool target_is(const struct target *target, const char *name);

/* Whether -targetos=`system` chose any of the targets. */
bool targets_heed_system(const struct targets *targets, const char *system);

/* The text of -arch=list. */
void targets_describe_all(struct text *text);

#endif
