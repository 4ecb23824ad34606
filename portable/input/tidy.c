/* Remove two habits of modules that had typed pointers, which unoptimised code would keep.
 *
 * A cast from one pointer to another hides what it points to, such as a format. The SPIR-V
 * translator makes a variable wherever a value is copied, and one in a loop would grow the stack.
 */
#include "portable/input/reader.h"

static void hoist(struct input_reader *reader, LLVMValueRef variable, LLVMBasicBlockRef entry)
{
    LLVMInstructionRemoveFromParent(variable);
    LLVMPositionBuilderBefore(reader->builder, LLVMGetFirstInstruction(entry));
    LLVMSetCurrentDebugLocation2(reader->builder, NULL);
    LLVMInsertIntoBuilderWithName(reader->builder, variable,
                                  arena_strdup(reader->arena, ir_name(variable)));
}

static bool changes_nothing(LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode != LLVMBitCast && opcode != LLVMGetElementPtr)
        return false;
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(instruction); i++)
        if (!LLVMIsNull(LLVMGetOperand(instruction, i)))
            return false;
    LLVMValueRef operand = LLVMGetOperand(instruction, 0);
    return LLVMTypeOf(operand) == LLVMTypeOf(instruction) &&
           (opcode == LLVMBitCast ? operand != instruction : LLVMIsAConstant(operand) != NULL);
}

static void tidy(struct input_reader *reader, LLVMValueRef function)
{
    ir_values all = ir_instructions(reader->arena, function);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef instruction = all.items[i];
        LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
        if (changes_nothing(instruction))
            ir_replace(instruction, LLVMGetOperand(instruction, 0));
        else if (LLVMIsAAllocaInst(instruction) && LLVMGetInstructionParent(instruction) != entry)
            hoist(reader, instruction, entry);
    }
}

void input_tidy(struct input_reader *reader)
{
    IR_EACH_FUNCTION (function, reader->module)
        tidy(reader, function);
}
