/* Keep an unspecified value from taking other code with it.
 *
 * In OpenCL C, a real number that does not fit an integer converts to some value or other. For LLVM
 * the result is poison, and a path that branches on poison or passes it to a function is deleted.
 *
 *   before:  %i = fptosi float %x to i32       after:  %p = fptosi float %x to i32
 *                                                      %i = freeze i32 %p
 *
 * Where the operands are constants, as in (int)1e30f or 1 / 0, Clang has made the poison already.
 */
#include "ir/unspecified.h"

#include "ir/mangle.h"

#include <string.h>

static bool is_integer(LLVMValueRef value)
{
    return LLVMGetTypeKind(ir_scalar_type(LLVMTypeOf(value))) == LLVMIntegerTypeKind;
}

static bool may_not_fit(struct arena *arena, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode != LLVMCall)
        return opcode == LLVMFPToSI || opcode == LLVMFPToUI;
    if (!is_integer(instruction) || LLVMGetNumArgOperands(instruction) != 1 ||
        is_integer(LLVMGetOperand(instruction, 0)))
        return false;
    const char *name = ir_unmangled_name(arena, ir_callee_name(instruction));
    return strncmp(name, "convert_", strlen("convert_")) == 0 && !strstr(name, "_sat");
}

static void freeze(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    ir_position_before(builder, instruction);
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(instruction));
    LLVMValueRef frozen = LLVMBuildFreeze(builder, instruction, "");
    LLVMReplaceAllUsesWith(instruction, frozen);
    LLVMSetOperand(frozen, 0, instruction);
}

/* Poison there only stands for the parts that are yet to be set, or that nothing reads. */
static bool is_blank(LLVMValueRef instruction, unsigned operand)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    return opcode == LLVMShuffleVector ||
           ((opcode == LLVMInsertElement || opcode == LLVMInsertValue) && operand == 0);
}

static void replace_poison(LLVMValueRef instruction)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (LLVMIsPoison(operand) && !is_blank(instruction, i))
            LLVMSetOperand(instruction, i, LLVMConstNull(LLVMTypeOf(operand)));
    }
}

/* A variable that only some work-items have set is a usual argument of a broadcast, and one with
 * only some lanes set, of write_image. `noundef` would let LLVM take it that every path sets it. */
static void allow_unset_arguments(LLVMValueRef call)
{
    unsigned kind = LLVMGetEnumAttributeKindForName("noundef", strlen("noundef"));
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    for (unsigned i = 1; i <= LLVMGetNumArgOperands(call); i++) {
        LLVMRemoveCallSiteEnumAttribute(call, i, kind);
        if (callee)
            LLVMRemoveEnumAttributeAtIndex(callee, i, kind);
    }
}

void ir_pin_unspecified(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef function)
{
    ir_values all = ir_instructions(arena, function);
    for (unsigned i = 0; i < all.count; i++) {
        replace_poison(all.items[i]);
        if (ir_opcode(all.items[i]) == LLVMCall)
            allow_unset_arguments(all.items[i]);
        if (may_not_fit(arena, all.items[i]))
            freeze(builder, all.items[i]);
    }
}
