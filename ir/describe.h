/* Kernel descriptions for a program binary. */
#ifndef IOC_IR_DESCRIBE_H
#define IOC_IR_DESCRIBE_H

#include "container/container.h"
#include "support/arena.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

typedef LIST(struct container_kernel) ir_kernels;

/* Describes the kernels that portable IR defines, in order, in `arena`. The fields from
 * `max_group_size` on are left zero for a back end to fill. */
ir_kernels ir_describe_kernels(LLVMModuleRef module, struct arena *arena);

/* Describes one parameter of a kernel as it is declared, and so without its `use`. */
struct container_arg ir_describe_arg(LLVMValueRef kernel, unsigned index, struct arena *arena);

/* The bytes of the program-scope variables in global memory. */
uint64_t ir_variable_size(LLVMModuleRef module);

/* Whether Clang made it of a block; and whether it is the kernel for one that is enqueued. */
bool ir_is_block(LLVMValueRef function);
bool ir_is_block_kernel(LLVMValueRef function);

#endif
