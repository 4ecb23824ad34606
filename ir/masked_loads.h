/* LLVM 22's instcombine moves a masked load down to its only use, if that is a select with the same
 * mask, and even past a store to the same place (llvm-project issue 215453). So while its passes
 * run, each masked load has a second use.
 */
#ifndef IOC_IR_MASKED_LOADS_H
#define IOC_IR_MASKED_LOADS_H

#include <llvm-c/Types.h>

void ir_pin_masked_loads(LLVMValueRef function);
void ir_unpin_masked_loads(LLVMModuleRef module);

#endif
