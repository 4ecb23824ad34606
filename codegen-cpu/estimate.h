/* What one vector of work-items asks of the processor in a region: in its loops, if it has any. */
#ifndef IOC_CODEGEN_CPU_ESTIMATE_H
#define IOC_CODEGEN_CPU_ESTIMATE_H

#include "codegen-cpu/shape.h"

struct cpu_estimate {
    unsigned cost, pressure;
    unsigned invariants; /* of that pressure, what a loop only reads, and could from memory */
    unsigned latency;    /* of the longest chain of operations */
    bool has_loop, has_divergent_loop;
    unsigned dividing;          /* of the cost, divisions and roots */
    unsigned walking;           /* of the cost, accesses along each work-item's own row */
    LLVMValueRef walking_store; /* one of those */
    unsigned fields; /* of the cost, accesses to single words of each work-item's own record */
    LLVMValueRef field_store; /* one of those */
    unsigned gathering;       /* of the cost, loads from anywhere */
    LLVMValueRef ragged_walk; /* a load along each work-item's own row, in a divergent loop */
    bool reads_records;       /* each lane loads vectors from an address of its own */
};

struct cpu_estimate cpu_estimate_region(struct arena *arena, const struct cpu_shapes *shapes);

#endif
