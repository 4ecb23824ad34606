/* Unroll-and-jam: make a function do the work of several calls that differ in a few parameters. */
#ifndef IOC_CODEGEN_CPU_JAM_H
#define IOC_CODEGEN_CPU_JAM_H

#include "ir/cfg.h"
#include "ir/clone.h"

struct cpu_jam {
    struct arena *arena;
    const struct ir_cfg *cfg;
    ir_values dependent; /* what differs between the calls */
    struct map is_dependent;
    /* By block: it is reached through a dependent branch, so the calls run it one after another. */
    bool *serial;
    bool is_impossible;
    LIST(struct cpu_stretch) stretches; /* found when the first copy is added */
};

/* Expects the form that ir_canonicalise() gives. */
struct cpu_jam cpu_jam_start(struct arena *arena, LLVMValueRef function);

/* Marks `value` as dependent, and all that follows from it other than through memory. */
void cpu_jam_depend(struct cpu_jam *jam, LLVMValueRef value);
bool cpu_jam_depends(const struct cpu_jam *jam, LLVMValueRef value);

/* Adds one call's work, right after the original's. `cloner` maps the parameters that differ to
 * their values in that call. `cfg` and `serial` are out of date afterwards. */
void cpu_jam_add_copy(struct cpu_jam *jam, struct ir_cloner *cloner);

#endif
