#include "codegen-cpu/calls.h"

#include "ir/inline.h"

#include <string.h>

static const char stays[] = "ioc.stays_a_call";

static enum cpu_reach wider(enum cpu_reach one, enum cpu_reach other)
{
    return one > other ? one : other;
}

static enum cpu_reach reach_through(struct map *known, LLVMValueRef value)
{
    if (LLVMIsAFunction(value))
        return cpu_reach_of(known, value);
    if (LLVMIsAGlobalVariable(value)) {
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == IR_LOCAL)
            return CPU_NEEDS_THE_ITEM;
        return LLVMIsGlobalConstant(value) ? CPU_COMPUTES : CPU_USES_MEMORY;
    }
    enum cpu_reach reach = LLVMIsAInlineAsm(value) ? CPU_NEEDS_THE_ITEM : CPU_COMPUTES;
    for (int k = 0; LLVMIsAConstantExpr(value) && k < LLVMGetNumOperands(value); k++)
        reach = wider(reach, reach_through(known, LLVMGetOperand(value, k)));
    return reach;
}

/* Private and constant memory do not count. Pointers into the caller's are for it to look for. */
static enum cpu_reach own_reach(LLVMValueRef instruction)
{
    LLVMValueRef address = ir_address_of(instruction);
    if (LLVMIsAFenceInst(instruction) || (address && !ir_is_plain_access(instruction)))
        return CPU_SYNCHRONISES;
    unsigned space = address ? LLVMGetPointerAddressSpace(LLVMTypeOf(address)) : IR_PRIVATE;
    return space == IR_GLOBAL || space == IR_LOCAL || ir_opcode(instruction) == LLVMIntToPtr
               ? CPU_USES_MEMORY
               : CPU_COMPUTES;
}

enum cpu_reach cpu_reach_of(struct map *known, LLVMValueRef function)
{
    if (LLVMIsDeclaration(function))
        return LLVMGetIntrinsicID(function) || ir_name_starts_with(function, "__ioc_")
                   ? CPU_COMPUTES
                   : CPU_NEEDS_THE_ITEM;
    enum cpu_reach *reach = map_get(known, function);
    if (reach)
        return *reach;
    reach = ARENA_NEW(known->arena, enum cpu_reach, 1);
    map_put(known, function, reach);
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            *reach = wider(*reach, own_reach(instruction));
            for (int k = 0; k < LLVMGetNumOperands(instruction); k++)
                *reach = wider(*reach, reach_through(known, LLVMGetOperand(instruction, k)));
        }
    }
    return *reach;
}

void cpu_keep_as_call(struct cpu_build *build, LLVMValueRef function)
{
    LLVMAddTargetDependentFunctionAttr(function, stays, "");
    ir_mark_for_inlining(function, true);
    /* Under its own name it could be taken for one of the C library's, or another batch's copy. */
    const char *name =
        arena_format(build->scratch, "%s.batch%u", ir_name(function), build->batch->number);
    LLVMSetValueName2(function, name, strlen(name));
}

void cpu_stop_keeping(LLVMValueRef function)
{
    LLVMRemoveStringAttributeAtIndex(function, IR_FUNCTION, stays, sizeof stays - 1);
    ir_mark_for_inlining(function, false);
}

bool cpu_stays_a_call(LLVMValueRef function)
{
    return LLVMGetStringAttributeAtIndex(function, IR_FUNCTION, stays, sizeof stays - 1);
}

LLVMValueRef cpu_kept_callee(LLVMValueRef instruction)
{
    LLVMValueRef callee =
        LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
    return callee && cpu_stays_a_call(callee) ? callee : NULL;
}
