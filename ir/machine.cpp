#include "ir/machine.h"

#include <llvm/Target/TargetMachine.h>

void ir_use_init_array(LLVMTargetMachineRef machine)
{
    reinterpret_cast<llvm::TargetMachine *>(machine)->Options.UseInitArray = true;
}
