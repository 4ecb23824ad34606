/* Addresses as a base, terms and a constant, to tell how far apart two are. */
#ifndef IOC_CODEGEN_CPU_ANALYSIS_ADDRESS_SUM_H
#define IOC_CODEGEN_CPU_ANALYSIS_ADDRESS_SUM_H

#include "ir/address.h"

struct cpu_address_sum {
    LLVMValueRef base;
    struct ir_offset offset;
    unsigned bits; /* in which the offset is right */
};

/* Returns false if an index is narrower than 32 bits. */
bool cpu_sum_address(struct arena *arena, LLVMValueRef address, struct cpu_address_sum *sum);

/* Returns false unless the two differ by a constant. */
bool cpu_distance_between(const struct cpu_address_sum *from, const struct cpu_address_sum *to,
                          int64_t *distance);

#endif
