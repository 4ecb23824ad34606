/* Changing the types in portable IR, for a target that has other address spaces or fewer types. */
#ifndef IOC_IR_RETARGET_H
#define IOC_IR_RETARGET_H

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ir_target {
    LLVMTargetMachineRef machine; /* gives the triple and the data layout */
    unsigned address_spaces[5];   /* the target's number for each `enum ir_address_space` */
    LLVMCallConv kernel_convention;
    /* What stands for every image type, for sampler_t and for event_t. */
    LLVMTypeRef image, sampler, event;
};

/* Rewrites a spir64 `module` in place. Every function and variable is replaced by a new one with
 * the same name, attributes and metadata, so references to the old ones do not survive.
 *
 * Functions other than kernels get the C convention. Mangled names keep spir64's address spaces,
 * and ir_link_builtins and ir_describe_kernels must come first. A null pointer stays zero. */
void ir_retarget(LLVMModuleRef module, const struct ir_target *target);

/* Makes pipes, reservations, queues and their events `global` pointers, likewise in place. */
void ir_make_pipes_and_queues_pointers(LLVMModuleRef module);

/* Makes each number of more than 64 bits a <2 x i64>, likewise in place. Expects no operation on
 * one but those that suit a vector too, and casts that this makes idle. Returns NULL, or words for
 * what such a number cannot be; the module is then fit only to be disposed of. */
const char *ir_pair_wide_numbers(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif

#endif
