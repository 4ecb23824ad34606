/* -cl-denorms-are-zero for the built-in library. */
#ifndef IOC_IR_FLUSH_ARGUMENTS_H
#define IOC_IR_FLUSH_ARGUMENTS_H

#include <llvm-c/Types.h>

/* Turns subnormal arguments of the built-ins that need it into zeros. Comes before
 * ir_link_builtins, on a target whose arithmetic flushes them. */
void ir_flush_arguments(LLVMModuleRef module);

#endif
