/* The values that are live across barriers, and where each is kept. */
#ifndef IOC_CODEGEN_CPU_REGIONS_CONTEXT_H
#define IOC_CODEGEN_CPU_REGIONS_CONTEXT_H

#include "codegen-cpu/regions/barriers.h"
#include "ir/analysis/shape.h"

struct cpu_kept_value {
    LLVMValueRef value;
    bool *live_at;         /* by barrier */
    bool shared;           /* one copy serves the group */
    uint64_t offset;       /* of that copy, or of the array with a copy for each work-item */
    struct ir_shape shape; /* along x */
};

struct cpu_context {
    LIST(struct cpu_kept_value *) values;
    struct map by_value;
    /* Where it cannot be proved that all work-items reach the same barriers, each keeps the
     * number of the region that it waits for. Otherwise NULL. */
    struct cpu_kept_value *waiting_for;
};

/* Recomputes cheap values after the barriers, and gives each of the rest a place. */
struct cpu_context cpu_plan_context(struct cpu_build *build, struct cpu_form *form,
                                    cpu_block_list barriers);

/* These build the access in `region`, at the builder's position. */
LLVMValueRef cpu_restore(struct cpu_build *build, LLVMValueRef region,
                         const struct cpu_kept_value *kept);
void cpu_save(struct cpu_build *build, LLVMValueRef region, const struct cpu_kept_value *kept,
              LLVMValueRef value);

#endif
