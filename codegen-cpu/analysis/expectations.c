#include "codegen-cpu/analysis/expectations.h"

#include "ir/analysis/effects.h"

static const char *check_instruction(LLVMValueRef instruction, unsigned expected)
{
    if ((expected & CPU_LOWERED) && ir_calls(instruction, "_Z") &&
        LLVMIsDeclaration(LLVMGetCalledValue(instruction)))
        return "it still calls a built-in";
    for (int i = 0; (expected & CPU_LOCALS_PLACED) && i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef variable = LLVMIsAGlobalVariable(LLVMGetOperand(instruction, i));
        if (variable && LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == IR_LOCAL)
            return "a local variable has no place";
    }
    if ((expected & CPU_SPLIT) && ir_calls(instruction, CPU_BARRIER))
        return "a region has a barrier";
    if ((expected & CPU_ARRAYS_PLACED) && LLVMIsAAllocaInst(instruction))
        return "a private array has no place";
    return (expected & CPU_CANONICAL) && LLVMIsASwitchInst(instruction) ? "it has a switch" : NULL;
}

static bool is_used_after_its_loop(const struct ir_cfg *cfg, const struct ir_loop *loop,
                                   LLVMValueRef value)
{
    IR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMBasicBlockRef where = LLVMGetInstructionParent(user);
        for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
            if (LLVMGetOperandUse(user, i) == use)
                where = LLVMGetIncomingBlock(user, i);
        if (!ir_loop_contains(loop, ir_cfg_block(cfg, where)))
            return true;
    }
    return false;
}

static const char *check_loops(struct arena *arena, LLVMValueRef function, unsigned expected)
{
    const struct ir_cfg *cfg = ir_cfg_create(arena, function);
    if (cfg->blocks.count != LLVMCountBasicBlocks(function))
        return "a block cannot be reached";
    for (unsigned i = 0; i < cfg->blocks.count; i++) {
        const struct ir_block *block = cfg->blocks.items[i];
        IR_EACH_INSTRUCTION (value, block->ref)
            if (block->loop && is_used_after_its_loop(cfg, block->loop, value))
                return "a value leaves a loop without a phi";
        if ((expected & CPU_NEVER_WAITS) && ir_is_loop_header(block) &&
            ir_find_wait(arena, cfg, block->loop))
            return "a loop may wait";
    }
    return NULL;
}

static const char *check_function(struct arena *arena, const struct cpu_form *form,
                                  LLVMValueRef function, unsigned expected)
{
    ir_values all = ir_instructions(arena, function);
    unsigned barriers = 0;
    for (unsigned i = 0; i < all.count; i++) {
        const char *problem = check_instruction(all.items[i], expected);
        if (problem)
            return problem;
        barriers += ir_calls(all.items[i], CPU_BARRIER);
    }
    if ((expected & CPU_BARRIERS_FINAL) && barriers > form->barrier_count)
        return "it has gained a barrier";
    return expected & CPU_CANONICAL ? check_loops(arena, function, expected) : NULL;
}

const char *cpu_check_expectations(struct arena *arena, const struct cpu_form *form,
                                   unsigned expected)
{
    if (expected & CPU_JOINED)
        return form->entry ? NULL : "it has no entry point";
    if ((expected & CPU_WHOLE) && !form->item)
        return "it has been split";
    if (form->item)
        return expected & CPU_SPLIT ? "it has not been split"
                                    : check_function(arena, form, form->item, expected);
    const char *problem = NULL;
    for (unsigned r = 0; !problem && r < form->regions.count; r++)
        problem = check_function(arena, form, form->regions.items[r].scalar, expected);
    return problem;
}
