#include "ir/analysis/effects.h"

static bool touches_no_memory(LLVMValueRef call)
{
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    /* A memory attribute of zero stands for `memory(none)`. */
    LLVMAttributeRef memory = callee ? ir_get_attribute(callee, IR_FUNCTION, "memory") : NULL;
    return memory && !LLVMGetEnumAttributeValue(memory);
}

bool ir_runs_per_lane(LLVMValueRef instruction)
{
    if (ir_address_of(instruction))
        return !ir_is_plain_access(instruction);
    if (!LLVMIsACallInst(instruction))
        return LLVMIsAAllocaInst(instruction);
    bool is_primitive = ir_calls(instruction, "__ioc_") && !ir_calls(instruction, "__ioc_cold_");
    return !is_primitive && !ir_calls(instruction, "llvm.prefetch") &&
           !touches_no_memory(instruction);
}

bool ir_lets_accesses_pass(LLVMValueRef instruction)
{
    return !LLVMIsAFenceInst(instruction) && !ir_runs_per_lane(instruction);
}

struct ir_footprint ir_footprint_of(struct arena *arena, LLVMValueRef instruction)
{
    struct ir_footprint footprint = {0};
    LLVMValueRef address = ir_address_of(instruction);
    if (address && !LLVMIsAStoreInst(instruction))
        LIST_PUSH(arena, footprint.reads, address);
    if (address && !LLVMIsALoadInst(instruction))
        LIST_PUSH(arena, footprint.writes, address);
    if (!LLVMIsACallInst(instruction) || ir_is_hint(instruction) || touches_no_memory(instruction))
        return footprint;

    for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++) {
        LLVMValueRef pointer = LLVMGetOperand(instruction, i);
        if (LLVMGetTypeKind(LLVMTypeOf(pointer)) != LLVMPointerTypeKind)
            continue;
        if (!LLVMIsAMemIntrinsic(instruction) || i > 0)
            LIST_PUSH(arena, footprint.reads, pointer);
        if (!LLVMIsAMemIntrinsic(instruction) || i == 0)
            LIST_PUSH(arena, footprint.writes, pointer);
    }
    return footprint;
}

static bool is_shared_and_not_plain(LLVMValueRef instruction)
{
    LLVMValueRef address = ir_address_of(instruction);
    return address && !ir_is_plain_access(instruction) &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(address)) != IR_PRIVATE;
}

bool ir_synchronises(LLVMValueRef instruction)
{
    if (!is_shared_and_not_plain(instruction))
        return LLVMIsAFenceInst(instruction);
    return LLVMIsAAtomicCmpXchgInst(instruction) ||
           LLVMGetOrdering(instruction) != LLVMAtomicOrderingMonotonic;
}

bool ir_function_synchronises(LLVMValueRef function)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTRUCTION (instruction, block)
            if (ir_synchronises(instruction))
                return true;
    return false;
}

bool ir_watches(LLVMValueRef instruction)
{
    return is_shared_and_not_plain(instruction) && LLVMGetFirstUse(instruction);
}
