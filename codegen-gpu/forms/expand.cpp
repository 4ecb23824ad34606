#include "codegen-gpu/forms/expand.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Constant.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/ReplaceConstant.h>

void gpu_expand_constants(LLVMValueRef function, LLVMValueRef variable)
{
    llvm::convertUsersOfConstantsToInstructions({llvm::unwrap<llvm::Constant>(variable)},
                                                llvm::unwrap<llvm::Function>(function));
}
