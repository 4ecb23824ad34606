/* Unroll-and-jam: make a function do the work of several calls that differ in a few parameters. */
#ifndef IOC_CODEGEN_CPU_TRANSFORM_JAM_H
#define IOC_CODEGEN_CPU_TRANSFORM_JAM_H

#include "ir/analysis/dependence.h"
#include "ir/clone.h"

struct cpu_jam {
    /* What differs between the calls. They run its guarded blocks one after another. */
    struct ir_dependence differs;
    LIST(struct cpu_stretch) stretches; /* found when the first copy is added */
};

/* Expects the form that ir_canonicalise() gives. */
struct cpu_jam cpu_jam_start(struct arena *arena, LLVMValueRef function);

/* Adds one call's work, right after the original's. `cloner` maps the parameters that differ to
 * their values in that call. The graph in `differs` is out of date afterwards. */
void cpu_jam_add_copy(struct cpu_jam *jam, struct ir_cloner *cloner);

#endif
