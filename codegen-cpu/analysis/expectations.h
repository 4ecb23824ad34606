/* What a pass may expect of a form. IOC_VERIFY=1 checks it before the pass runs. */
#ifndef IOC_CODEGEN_CPU_ANALYSIS_EXPECTATIONS_H
#define IOC_CODEGEN_CPU_ANALYSIS_EXPECTATIONS_H

#include "codegen-cpu/state.h"

enum cpu_expectation {
    CPU_WHOLE = 1,          /* it is one item function */
    CPU_LOWERED = 2,        /* it calls no built-in by its name in OpenCL C */
    CPU_LOCALS_PLACED = 4,  /* it names no `local` variable */
    CPU_BARRIERS_FINAL = 8, /* it has none that cpu_add_barriers() did not leave it */
    CPU_SPLIT = 16,         /* it is regions, which have no barrier */
    CPU_ARRAYS_PLACED = 32, /* it has nothing on the stack */
    CPU_CANONICAL = 64,     /* see ir_canonicalise() */
    CPU_NEVER_WAITS = 128,  /* see ir_find_wait() */
    CPU_JOINED = 256        /* it has an entry point */
};

/* Returns how the form falls short of all of `expected`, or NULL. */
const char *cpu_check_expectations(struct arena *arena, const struct cpu_form *form,
                                   unsigned expected);

#endif
