/* Functions and variables that do not matter to a program. */
#ifndef IOC_IR_UNREACHED_H
#define IOC_IR_UNREACHED_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/* Expects a whole program, and leaves only its kernels with external linkage. */
void ir_drop_unused_functions(LLVMModuleRef module);

/* Gives an empty definition to each undefined function and variable that no kernel can need, so
 * that only the others are errors. Expects a whole program with no recursion. `is_missing`
 * says which declared functions count as undefined. */
void ir_define_unreached(LLVMModuleRef module, bool (*is_missing)(LLVMValueRef function));

#endif
