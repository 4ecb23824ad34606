/* Coarsening: a work-item also does the work of its counterparts in the neighbouring groups.
 *
 * Their loads are then in flight together, and what they have in common is done once. That includes
 * filling a tile of local memory, if each would have filled its own alike.
 *
 * Most kernels start with a test such as `if (i < n)`, and jamming would run all that follows it
 * one neighbour at a time. So a guard, which is a test of ids and arguments that nothing has been
 * written before, is made once for all:
 *
 *   before:  if (c) work;        after:  if (c0 != c1) { *parted = true; return; }
 *                                        if (c0) work of both;
 */
#include "codegen-gpu/forms/steps.h"
#include "ir/address.h"
#include "ir/jam.h"

static bool is_id(const struct gpu_item *item, LLVMValueRef value)
{
    unsigned dimension;
    enum gpu_query query = gpu_query_of(value, &dimension);
    return query == GPU_GLOBAL_ID || query == GPU_LOCAL_ID ||
           value == gpu_item_param(item, GPU_ITEM_ID) ||
           value == gpu_item_param(item, GPU_ITEM_ID + 1);
}

/* Notes an instruction that follows from ids and arguments alone, with the function as its value if
 * it takes an id. Where work-items cooperate, a whole group must go the same way. A load from a
 * fixed place is as good as an argument. */
static void note_if_simple(const struct gpu_item *item, struct map *simple,
                           LLVMValueRef instruction)
{
    bool is = !LLVMIsAPHINode(instruction) && !LLVMIsAAllocaInst(instruction) &&
              !(item->survey->cooperates && is_id(item, instruction));
    bool varies = is_id(item, instruction);
    for (int i = 0; is && i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        is = LLVMIsAInstruction(operand) ? map_get(simple, operand) != NULL
                                         : !(item->survey->cooperates && is_id(item, operand));
        varies |= is_id(item, operand) || map_get(simple, operand) == item->function ||
                  operand == gpu_item_param(item, GPU_ITEM_GROUP) ||
                  operand == gpu_item_param(item, GPU_ITEM_GROUP + 1);
    }
    if (is && !(varies && gpu_reads(instruction)))
        map_put(simple, instruction, varies ? item->function : instruction);
}

static ir_values find_guards(const struct gpu_shaper *self, const struct gpu_item *item,
                             const struct ir_cfg *cfg)
{
    ir_values guards = {0};
    struct map simple = {.arena = self->arena};
    bool *leads = ARENA_NEW(self->arena, bool, cfg->blocks.count);
    for (unsigned b = 0; b < cfg->blocks.count; b++) {
        const struct ir_block *block = cfg->blocks.items[b];
        leads[b] = !block->loop;
        for (unsigned p = 0; p < block->predecessors.count; p++)
            leads[b] &= leads[block->predecessors.items[p]->number];
        IR_EACH_INSTRUCTION (each, block->ref) {
            leads[b] &= !gpu_may_write(each);
            if (leads[b])
                note_if_simple(item, &simple, each);
        }
        if (leads[b] && block->successors.count == 2) {
            leads[b] = map_get(&simple, LLVMGetCondition(block->terminator));
            if (leads[b])
                LIST_PUSH(self->arena, guards, block->terminator);
        }
    }
    return guards;
}

static bool is_filled_alike(const struct ir_dependence *differs, LLVMValueRef area)
{
    ir_values pointers = ir_derived_pointers(differs->arena, area);
    for (unsigned i = 0; i < pointers.count; i++) {
        IR_EACH_USE (use, pointers.items[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            bool writes = gpu_may_write(user);
            if ((writes && ir_depends(differs, user)) ||
                (!LLVMIsACallInst(user) && ir_escapes(pointers.items[i])))
                return false;
        }
    }
    return true;
}

static struct ir_dependence find_differences(const struct gpu_shaper *self,
                                             const struct gpu_item *item, const struct ir_cfg *cfg,
                                             unsigned axis)
{
    struct ir_dependence differs = ir_dependence_start(self->arena, cfg);
    ir_depend(&differs, gpu_item_param(item, GPU_ITEM_ID + axis));
    ir_depend(&differs, gpu_item_param(item, GPU_ITEM_GROUP + axis));
    IR_EACH_BLOCK (block, item->function)
        IR_EACH_INSTRUCTION (each, block)
            if (LLVMIsAAllocaInst(each) || (LLVMIsACallInst(each) && gpu_may_write(each) &&
                                            !gpu_is_barrier(each) && !LLVMIsAMemIntrinsic(each)))
                ir_depend(&differs, each);
    for (unsigned known = 0; known != differs.dependent.count;) {
        known = differs.dependent.count;
        for (unsigned i = 0; i < item->areas.count; i++) {
            LLVMValueRef area = LLVMGetParam(item->function, item->areas.items[i].pointer);
            if (!is_filled_alike(&differs, area))
                ir_depend(&differs, area);
        }
    }
    return differs;
}

/* Gives the paths from one side of a guard a meeting place of their own before the return. Without
 * it, the span of a later branch would take in the other side, and so the guard too. */
static void join_side(const struct gpu_shaper *self, LLVMValueRef function, LLVMBasicBlockRef start)
{
    const struct ir_cfg *cfg = ir_cfg_create(self->arena, function);
    const struct ir_block *side = ir_cfg_block(cfg, start),
                          *end = cfg->blocks.items[cfg->blocks.count - 1];
    if (side == end || side->predecessors.count > 1 || end->successors.count ||
        LLVMIsAPHINode(LLVMGetFirstInstruction(end->ref)))
        return;
    LLVMBasicBlockRef join = NULL;
    for (unsigned p = 0; p < end->predecessors.count; p++) {
        const struct ir_block *from = end->predecessors.items[p];
        if (from->number < side->number || from->number >= side->subtree_end)
            continue;
        if (!join) {
            join = LLVMInsertBasicBlockInContext(self->context, end->ref, "");
            ir_position_before(self->builder, end->terminator);
            LLVMPositionBuilderAtEnd(self->builder, join);
            LLVMBuildBr(self->builder, end->ref);
        }
        for (unsigned s = 0; s < from->successors.count; s++)
            if (from->successors.items[s] == end)
                LLVMSetSuccessor(from->terminator, s, join);
    }
}

bool gpu_compare(const struct gpu_shaper *self, const struct gpu_item *item, unsigned axis,
                 struct gpu_comparison *result)
{
    ir_canonicalise(item->function, NULL);
    ir_values guards = find_guards(self, item, ir_cfg_create(self->arena, item->function)),
              tests = {0};
    for (unsigned i = guards.count; i-- > 0;)
        for (unsigned s = 0; s < 2; s++)
            join_side(self, item->function, LLVMGetSuccessor(guards.items[i], s));
    const struct ir_cfg *cfg = ir_cfg_create(self->arena, item->function);
    for (unsigned i = 0; i < guards.count; i++) {
        LIST_PUSH(self->arena, tests, LLVMGetCondition(guards.items[i]));
        LLVMSetCondition(guards.items[i], LLVMGetPoison(self->i1));
    }
    /* A guard in the span of a later branch is copied with that, and so are all after it. */
    struct ir_dependence differs = {0};
    for (bool is_settled = false; !is_settled;) {
        differs = find_differences(self, item, cfg, axis);
        unsigned kept = 0;
        while (kept < guards.count && !ir_depends(&differs, guards.items[kept]))
            kept++;
        is_settled = kept == guards.count;
        while (guards.count > (is_settled ? 0 : kept)) {
            guards.count--;
            LLVMSetCondition(guards.items[guards.count], tests.items[guards.count]);
        }
        guards.count = kept;
    }
    *result = (struct gpu_comparison){differs, guards};
    for (unsigned i = 0; i < differs.dependent.count; i++)
        if (gpu_is_barrier(differs.dependent.items[i]))
            return false;
    /* If some neighbours had done their work when others parted, that would be done again. */
    IR_EACH_USE (use, gpu_item_param(item, GPU_ITEM_PARTED))
        if (ir_depends(&differs, LLVMGetUser(use)))
            return false;
    return !differs.may_not_join;
}

static void move(const struct gpu_shaper *self, const struct gpu_item *item,
                 const struct ir_jam *jam, struct ir_cloner *cloner, unsigned axis, unsigned steps,
                 bool are_adjacent)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef count = ir_int(self->i32, steps), id = gpu_item_param(item, GPU_ITEM_ID + axis),
                 group = gpu_item_param(item, GPU_ITEM_GROUP + axis);
    ir_position_before(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(item->function)));
    LLVMValueRef distance =
        are_adjacent ? count
                     : LLVMBuildNSWMul(builder, gpu_ask(self, GPU_LOCAL_SIZE, axis), count, "");
    map_put(&cloner->values, id, LLVMBuildNSWAdd(builder, id, distance, ""));
    map_put(&cloner->values, group, LLVMBuildNSWAdd(builder, group, count, ""));
    for (const struct gpu_area *area = item->areas.items;
         area < item->areas.items + item->areas.count; area++) {
        LLVMValueRef pointer = LLVMGetParam(item->function, area->pointer);
        if (!ir_depends(&jam->differs, pointer))
            continue;
        LLVMValueRef bytes = LLVMBuildNSWMul(builder, LLVMGetParam(item->function, area->stride),
                                             ir_int(self->i32, (int64_t)steps * area->copies), "");
        map_put(&cloner->values, pointer, ir_byte_offset(builder, pointer, bytes));
    }
}

/* `tests` has each neighbour's condition. */
static void agree(const struct gpu_shaper *self, const struct gpu_item *item, LLVMValueRef guard,
                  ir_values tests)
{
    LLVMBuilderRef builder = self->builder;
    ir_position_before(builder, guard);
    LLVMValueRef all = tests.items[0], any = all;
    for (unsigned i = 1; i < tests.count; i++) {
        all = LLVMBuildAnd(builder, all, tests.items[i], "");
        any = LLVMBuildOr(builder, any, tests.items[i], "");
    }
    LLVMSetCondition(guard, all);
    struct ir_fork fork =
        ir_fork_before(self->arena, builder, guard, LLVMBuildXor(builder, all, any, ""));
    ir_position_before(builder, fork.if_true);
    LLVMBuildStore(builder, ir_int(self->i32, 1), gpu_item_param(item, GPU_ITEM_PARTED));
    LLVMBuildRetVoid(builder);
    LLVMInstructionEraseFromParent(fork.if_true);
}

bool gpu_coarsen(const struct gpu_shaper *self, struct gpu_item *item, unsigned axis,
                 unsigned count, bool are_adjacent)
{
    struct gpu_comparison comparison;
    if (!gpu_compare(self, item, axis, &comparison))
        return false;
    struct ir_jam jam = {.differs = comparison.differs};
    ir_values guards = comparison.guards, *tests = ARENA_NEW(self->arena, ir_values, guards.count);
    for (unsigned i = 0; i < guards.count; i++)
        LIST_PUSH(self->arena, tests[i], LLVMGetCondition(guards.items[i]));
    ir_jam_start(&jam, self->builder);
    for (unsigned steps = count - 1; steps > 0; steps--) {
        struct ir_cloner cloner =
            ir_cloner_start(self->arena, self->builder, item->function, item->function);
        move(self, item, &jam, &cloner, axis, steps, are_adjacent);
        ir_jam_add_copy(&jam, &cloner);
        for (unsigned i = 0; i < guards.count; i++)
            LIST_PUSH(self->arena, tests[i], ir_cloned(&cloner, tests[i].items[0]));
    }
    for (unsigned i = 0; i < guards.count; i++)
        if (ir_depends(&jam.differs, tests[i].items[0]))
            agree(self, item, guards.items[i], tests[i]);
    for (unsigned i = 0; i < item->areas.count; i++)
        if (ir_depends(&jam.differs, LLVMGetParam(item->function, item->areas.items[i].pointer)))
            item->areas.items[i].copies *= count;
    return true;
}
