/* The functions that LLVM's x86 code calls to convert to and from `half`. */
#ifndef IOC_IR_HALF_HELPERS_H
#define IOC_IR_HALF_HELPERS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/* Defines them in `module`, if it has any `half` value. Comes before ir_link_builtins. */
void ir_define_half_helpers(LLVMModuleRef module);

/* Whether `text` starts with the name of one of them. */
bool ir_names_half_helper(const char *text);

#endif
