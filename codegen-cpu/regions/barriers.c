#include "codegen-cpu/regions/barriers.h"

#include "ir/analysis/effects.h"
#include "ir/clone.h"

#include <assert.h>

static const char *const names[] = {
    [CPU_GROUP_BARRIER] = CPU_BARRIER ".group",
    [CPU_SUB_GROUP_BARRIER] = CPU_BARRIER ".sub_group",
    [CPU_YIELD] = CPU_BARRIER ".yield",
};

cpu_block_list cpu_isolate_barriers(struct cpu_build *build, LLVMValueRef function)
{
    cpu_block_list blocks = {0};
    ir_values all = ir_instructions(build->scratch, function);
    /* Splitting leaves a barrier in its old block only until the next one there is split off. */
    for (unsigned i = 0; i < all.count; i++)
        if (ir_calls(all.items[i], CPU_BARRIER))
            ir_split_before(build->scratch, build->builder, all.items[i]);
    for (unsigned kind = 0; kind < COUNT_OF(names); kind++)
        IR_EACH_BLOCK (block, function)
            if (ir_calls(LLVMGetFirstInstruction(block), names[kind]))
                LIST_PUSH(build->scratch, blocks, block);
    return blocks;
}

bool cpu_starts_with_barrier(LLVMBasicBlockRef block)
{
    return ir_calls(LLVMGetFirstInstruction(block), CPU_BARRIER);
}

void cpu_add_reachable(struct map *seen, cpu_block_list *blocks, bool through_barriers)
{
    for (unsigned i = 0; i < blocks->count; i++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(blocks->items[i]);
        for (unsigned s = 0; s < LLVMGetNumSuccessors(terminator); s++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, s);
            if (map_get(seen, next) || (!through_barriers && cpu_starts_with_barrier(next)))
                continue;
            map_put(seen, next, next);
            LIST_PUSH(seen->arena, *blocks, next);
        }
    }
}

bool cpu_is_in_loop(struct arena *arena, LLVMValueRef instruction)
{
    struct map seen = {.arena = arena};
    cpu_block_list blocks = {0};
    LIST_PUSH(arena, blocks, LLVMGetInstructionParent(instruction));
    cpu_add_reachable(&seen, &blocks, true);
    return map_get(&seen, blocks.items[0]);
}

bool cpu_has_barrier(const struct ir_cfg *cfg, const struct ir_loop *loop)
{
    for (unsigned i = loop->header->number; i <= loop->latch->number; i++)
        IR_EACH_INSTRUCTION (instruction, cfg->blocks.items[i]->ref)
            if (ir_calls(instruction, CPU_BARRIER))
                return true;
    return false;
}

LLVMValueRef cpu_call_together(struct cpu_build *build, const char *name, LLVMTypeRef result,
                               LLVMValueRef *args, unsigned count)
{
    LLVMValueRef function = LLVMGetNamedFunction(build->module, name);
    if (!function) {
        LLVMTypeRef *types = ARENA_NEW(build->scratch, LLVMTypeRef, count);
        for (unsigned i = 0; i < count; i++)
            types[i] = LLVMTypeOf(args[i]);
        result = result ? result : LLVMVoidTypeInContext(build->context);
        function =
            LLVMAddFunction(build->module, name, LLVMFunctionType(result, types, count, false));
        ir_add_attribute(function, IR_FUNCTION, "convergent", 0);
        ir_add_attribute(function, IR_FUNCTION, "nounwind", 0);
    }
    return ir_call(build->builder, function, args, count);
}

void cpu_call_barrier(struct cpu_build *build, enum cpu_barrier kind)
{
    cpu_call_together(build, names[kind], NULL, NULL, 0);
}

void cpu_add_barrier_before(struct cpu_build *build, LLVMValueRef instruction,
                            enum cpu_barrier kind)
{
    ir_position_before(build->builder, instruction);
    cpu_call_barrier(build, kind);
}

enum cpu_barrier cpu_barrier_kind(LLVMValueRef barrier)
{
    unsigned kind = 0;
    while (kind + 1 < COUNT_OF(names) && !ir_calls(barrier, names[kind]))
        kind++;
    assert(ir_calls(barrier, names[kind]));
    return kind;
}

bool cpu_is_group_barrier(LLVMValueRef instruction)
{
    return ir_calls(instruction, names[CPU_GROUP_BARRIER]) ||
           ir_calls(instruction, "_Z7barrierj") || ir_calls(instruction, "_Z18work_group_barrierj");
}

static bool meets_on_every_trip(const struct ir_loop *loop)
{
    for (const struct ir_block *block = loop->latch; block != loop->preheader;
         block = block->anchor)
        IR_EACH_INSTRUCTION (instruction, block->ref)
            if (cpu_is_group_barrier(instruction))
                return true;
    return false;
}

bool cpu_may_wait_within_group(struct arena *arena, const struct ir_cfg *cfg,
                               const struct ir_block_shape *shapes)
{
    for (unsigned i = 0; i < cfg->blocks.count; i++) {
        const struct ir_block *block = cfg->blocks.items[i];
        if (ir_is_loop_header(block) && !meets_on_every_trip(block->loop) &&
            (!shapes || shapes[i].partial || shapes[i].divergent_loop) &&
            ir_find_wait(arena, cfg, block->loop))
            return true;
    }
    return false;
}

void cpu_announce(struct cpu_build *build, const struct cpu_form *form, LLVMValueRef region,
                  LLVMValueRef number)
{
    LLVMValueRef next = LLVMGetParam(region, CPU_SHARED_OUT);
    /* Otherwise all that go on at all go to the same region. */
    if (cpu_may_part(form))
        LLVMBuildAtomicRMW(build->builder, LLVMAtomicRMWBinOpUMax, next, number,
                           LLVMAtomicOrderingMonotonic, false);
    else
        LLVMBuildStore(build->builder, number, next);
}
