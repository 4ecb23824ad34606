#ifndef IOC_IR_BLOCKS_H
#define IOC_IR_BLOCKS_H

#include "support/arena.h"

#include <llvm-c/Types.h>

/* A block's record has the address of its code, which is only ever called directly. This makes
 * each such address null. */
void ir_forget_block_addresses(LLVMModuleRef module, struct arena *arena);

#endif
