/* What a work-item does to shared memory between one barrier of the group's and the next. */
#ifndef IOC_CODEGEN_CPU_ANALYSIS_TRAFFIC_H
#define IOC_CODEGEN_CPU_ANALYSIS_TRAFFIC_H

#include "ir/analysis/shape.h"

enum cpu_traffic_bit {
    CPU_READS_LOCAL = 1,
    CPU_READS_GLOBAL = 2,
    CPU_WRITES_LOCAL = 4,
    CPU_WRITES_GLOBAL = 8,
    CPU_WATCHES = 16 /* see ir_watches() */
};

unsigned cpu_traffic_of(struct arena *arena, LLVMValueRef instruction);

/* What may come between the last barrier and a block's start, and between its end and the next. */
struct cpu_traffic {
    unsigned before, after;
};

/* Expects isolated barriers, and returns an entry for each block. */
struct cpu_traffic *cpu_traffic_between_barriers(struct arena *arena, const struct ir_cfg *cfg);

/* For an item function with isolated barriers. These shapes hold between work-items that pass at
 * different times, and not only between lanes in lockstep. They are not kept. Loads in `trusted`,
 * which may be NULL, vary only with their addresses. */
const struct ir_shapes *cpu_shapes_across_barriers(const struct ir_facts *facts,
                                                   LLVMValueRef function, enum ir_axis axis,
                                                   const struct map *trusted);

#endif
