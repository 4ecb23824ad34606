#include "codegen-cpu/analysis/neighbours.h"

#include "codegen-cpu/state.h"
#include "ir/analysis/effects.h"

static bool is_plain_operation(LLVMValueRef call)
{
    return ir_calls(call, "llvm.") ||
           (ir_calls(call, "__ioc_") && LLVMIsDeclaration(LLVMGetCalledValue(call)));
}

/* The rows would share lane memory, and an effect that does not depend on y would happen once. */
static bool has_only_plain_effects(LLVMValueRef function)
{
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            bool is_call = LLVMIsACallInst(instruction) && !is_plain_operation(instruction);
            if (is_call || LLVMIsAAllocaInst(instruction) ||
                (ir_address_of(instruction) && !ir_is_plain_access(instruction)))
                return false;
        }
    }
    return !cpu_reads(function, CPU_LANE);
}

bool cpu_compare_rows(struct ir_facts *facts, LLVMValueRef region, struct ir_dependence *differs)
{
    *differs = ir_dependence_start(facts->arena, ir_cfg_of(facts, region));
    for (unsigned param = 0; param < CPU_FIRST_ARGUMENT; param++) {
        struct ir_id id = cpu_param_facts(param).id;
        if ((id.kind == IR_COUNTS && id.dimension == 1) || id.kind == IR_COUNTS_THROUGH_ROWS)
            ir_depend(differs, LLVMGetParam(region, param));
    }
    return has_only_plain_effects(region) && !differs->may_not_join;
}

bool cpu_reaches_local_memory(LLVMValueRef instruction)
{
    LLVMValueRef address = ir_address_of(instruction);
    unsigned space = address ? LLVMGetPointerAddressSpace(LLVMTypeOf(address)) : IR_GLOBAL;
    return space == IR_LOCAL || space == CPU_GENERIC;
}

/* The address of the `local` variable that `access` is in, or NULL if that is not clear. */
static LLVMValueRef variable_of(LLVMValueRef item, LLVMValueRef access)
{
    for (LLVMValueRef at = ir_address_of(access); LLVMIsAGetElementPtrInst(at);
         at = LLVMGetOperand(at, 0))
        if (LLVMGetOperand(at, 0) == LLVMGetParam(item, CPU_LOCAL_MEMORY))
            return at;
    return NULL;
}

/* Returns false if the kernel has an effect that this cannot follow. */
static bool find_local_stores(struct arena *arena, LLVMValueRef item, ir_values *stores)
{
    ir_values all = ir_instructions(arena, item);
    for (unsigned i = 0; i < all.count; i++) {
        bool is_local = cpu_reaches_local_memory(all.items[i]);
        if ((ir_runs_per_lane(all.items[i]) && !ir_calls(all.items[i], CPU_BARRIER)) ||
            (is_local && !variable_of(item, all.items[i])))
            return false;
        if (is_local && LLVMIsAStoreInst(all.items[i]))
            LIST_PUSH(arena, *stores, all.items[i]);
    }
    return true;
}

bool cpu_compare_groups(struct ir_facts *facts, LLVMValueRef item, struct ir_dependence *differs)
{
    ir_values stores = {0};
    if (!find_local_stores(facts->arena, item, &stores))
        return false;
    *differs = ir_dependence_start(facts->arena, ir_cfg_of(facts, item));
    ir_depend(differs, LLVMGetParam(item, CPU_GROUP_ID));
    ir_depend(differs, LLVMGetParam(item, CPU_GLOBAL_ID));
    for (unsigned known = 0; known < differs->dependent.count;) {
        known = differs->dependent.count;
        for (unsigned i = 0; i < stores.count; i++)
            if (ir_depends(differs, stores.items[i]))
                ir_depend(differs, variable_of(item, stores.items[i]));
    }
    for (unsigned i = 0; i < differs->dependent.count; i++)
        if (ir_calls(differs->dependent.items[i], CPU_BARRIER))
            return false;
    return !differs->may_not_join;
}

/* Two copies of one group do no harm in lockstep, where both load before either stores. */
bool cpu_can_repeat_group(const struct ir_dependence *differs)
{
    bool loads = false, stores = false;
    for (unsigned i = 0; i < differs->cfg->blocks.count; i++) {
        IR_EACH_INSTRUCTION (instruction, differs->cfg->blocks.items[i]->ref) {
            bool counts = !cpu_reaches_local_memory(instruction);
            loads = differs->guarded[i] && (loads || (counts && LLVMIsALoadInst(instruction)));
            stores = differs->guarded[i] && (stores || (counts && LLVMIsAStoreInst(instruction)));
            if (loads && stores)
                return false;
        }
    }
    return true;
}
