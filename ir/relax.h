/* The maths options of a link, which come too late for the front end to apply. */
#ifndef IOC_IR_RELAX_H
#define IOC_IR_RELAX_H

#include <llvm-c/Core.h>

/* Adds `flags` to every floating-point operation. Run it before the built-ins are linked in, since
 * their accuracy depends on exact arithmetic. */
void ir_relax_maths(LLVMModuleRef module, LLVMFastMathFlags flags);

#endif
