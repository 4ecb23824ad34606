/* Where a module allows contraction, say so as Clang does.
 *
 *   before:  %p = fmul float %a, %b       after:  %s = call float @llvm.fmuladd(%a, %b, %c)
 *            %s = fadd float %p, %c
 */
#include "portable/input/reader.h"

#include <string.h>

#define PERMISSION "opencl.enable.FP_CONTRACT"

static bool is_fusable(LLVMValueRef product, LLVMValueRef sum)
{
    return ir_opcode(product) == LLVMFMul && ir_only_user(product) &&
           LLVMGetInstructionParent(product) == LLVMGetInstructionParent(sum);
}

static void fuse(LLVMBuilderRef builder, LLVMValueRef sum, unsigned side)
{
    LLVMValueRef product = LLVMGetOperand(sum, side);
    LLVMValueRef args[] = {LLVMGetOperand(product, 0), LLVMGetOperand(product, 1),
                           LLVMGetOperand(sum, 1 - side)};
    ir_position_before(builder, sum);
    if (ir_opcode(sum) == LLVMFSub) {
        unsigned subtracted = side == 0 ? 2 : 0;
        args[subtracted] = LLVMBuildFNeg(builder, args[subtracted], "");
    }
    LLVMTypeRef type = LLVMTypeOf(sum);
    LLVMValueRef fused = ir_intrinsic(builder, "llvm.fmuladd", &type, 1, args, 3);
    LLVMSetFastMathFlags(fused, LLVMGetFastMathFlags(sum) & LLVMGetFastMathFlags(product));
    ir_replace(sum, fused);
    LLVMInstructionEraseFromParent(product);
}

static void contract_block(LLVMBuilderRef builder, LLVMBasicBlockRef block)
{
    LLVMValueRef next = NULL;
    for (LLVMValueRef sum = LLVMGetFirstInstruction(block); sum; sum = next) {
        next = LLVMGetNextInstruction(sum);
        if (ir_opcode(sum) != LLVMFAdd && ir_opcode(sum) != LLVMFSub)
            continue;
        if (is_fusable(LLVMGetOperand(sum, 0), sum))
            fuse(builder, sum, 0);
        else if (is_fusable(LLVMGetOperand(sum, 1), sum))
            fuse(builder, sum, 1);
    }
}

void input_contract(struct input_reader *reader)
{
    if (!LLVMGetNamedMetadata(reader->module, PERMISSION, strlen(PERMISSION)))
        return;
    IR_EACH_FUNCTION (function, reader->module)
        IR_EACH_BLOCK (block, function)
            contract_block(reader->builder, block);
}
