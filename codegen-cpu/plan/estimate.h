/* What one vector of work-items asks of the processor in a region: in its loops, if it has any. */
#ifndef IOC_CODEGEN_CPU_PLAN_ESTIMATE_H
#define IOC_CODEGEN_CPU_PLAN_ESTIMATE_H

#include "codegen-cpu/plan/cost.h"

enum {
    CPU_SHORT_PASS = 40 /* a cost */
};

struct cpu_estimate {
    unsigned cost, pressure;
    unsigned size;       /* the cost of all its code, outside loops too */
    unsigned invariants; /* of that pressure, what a loop only reads, and could from memory */
    unsigned latency;    /* of the longest chain of operations */
    bool has_loop;
    bool has_masked_loop;
    bool has_divergent_loop; /* such a loop holds much of the work, and lanes may idle long in it */
    bool reads_records;      /* each lane loads vectors from an address of its own */
    int64_t widest_access;   /* in bytes, of those that are not uniform */

    /* The cost, with inner loops counted several times, and parts of that. */
    uint64_t work;
    uint64_t dividing;              /* divisions and roots */
    uint64_t gathering;             /* loads from anywhere */
    uint64_t scattered, scattering; /* all accesses that are not dense, and the stores among them */
    uint64_t walking;               /* accesses along each work-item's own row */
    uint64_t fields;                /* accesses to single words of each work-item's own record */

    LLVMValueRef ragged_walk; /* a load among `walking`, in a divergent loop */
    LLVMValueRef field_store; /* a store among `fields` */
};

struct cpu_estimate cpu_estimate_region(const struct cpu_costs *costs,
                                        const struct ir_shapes *shapes);

/* Whether it gains by running several vectors together. */
bool cpu_needs_company(struct cpu_estimate estimate);

#endif
