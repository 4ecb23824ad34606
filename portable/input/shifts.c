/* OpenCL C takes a shift's count modulo the width, and LLVM leaves a greater count undefined. The
 * first compilers to write SPIR 1.2 did not mask it, and their modules rely on the wrapping. In
 * SPIR-V such a shift gives an undefined value, which must not take other code with it.
 *
 *   before:  %r = shl i32 %x, %n       after:  %m = and i32 %n, 31
 *                                              %r = shl i32 %x, %m
 */
#include "portable/input/reader.h"

static void mask_count(LLVMBuilderRef builder, LLVMValueRef shift)
{
    LLVMTypeRef type = LLVMTypeOf(shift);
    unsigned width = LLVMGetIntTypeWidth(ir_scalar_type(type));
    if (width & (width - 1))
        return; /* an optimiser's type, not one of the source's */
    ir_position_before(builder, shift);
    LLVMSetOperand(shift, 1,
                   LLVMBuildAnd(builder, LLVMGetOperand(shift, 1), ir_int(type, width - 1), ""));
}

static void mask_block(LLVMBuilderRef builder, LLVMBasicBlockRef block)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        LLVMOpcode opcode = ir_opcode(instruction);
        if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr)
            mask_count(builder, instruction);
    }
}

void input_mask_shifts(struct input_reader *reader)
{
    if (!input_is_foreign(reader))
        return;
    IR_EACH_FUNCTION (function, reader->module)
        IR_EACH_BLOCK (block, function)
            mask_block(reader->builder, block);
}
