#ifndef IOC_IR_DOUBLE_CONSTANTS_H
#define IOC_IR_DOUBLE_CONSTANTS_H

#include "support/advice.h"

#include <llvm-c/Types.h>

/* Adds advice on each expression of portable IR that is double only because a constant is. */
void ir_advise_double_constants(LLVMModuleRef module, struct arena *arena, advice_list *advice);

#endif
