/* Modules to and from bytes. */
#ifndef IOC_IR_SERIALISE_H
#define IOC_IR_SERIALISE_H

#include "support/text.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

/* Each appends to `result`. */
void ir_write_bitcode(LLVMModuleRef module, struct text *result);
void ir_write_text(LLVMModuleRef module, bool debug_info, struct text *result);

/* Reads what ir_write_bitcode wrote in this process. The caller owns the module. */
LLVMModuleRef ir_read_bitcode(const struct text *bitcode, LLVMContextRef context);

#endif
