#include "ir/relax.h"

#include "ir/llvm_helpers.h"

void ir_relax_maths(LLVMModuleRef module, LLVMFastMathFlags flags)
{
    IR_EACH_FUNCTION (function, module)
        IR_EACH_BLOCK (block, function)
            IR_EACH_INSTRUCTION (instruction, block)
                if (LLVMCanValueUseFastMathFlags(instruction))
                    LLVMSetFastMathFlags(instruction, LLVMGetFastMathFlags(instruction) | flags);
}
