/* Turn a region's leading guards into bounds of the work-item loop.
 *
 *   before:  for each x: if (x < n) body;       after:  for each x in the run where x < n: body;
 *
 * A guard is a branch, before anything that work-items do for themselves, that compares a strided
 * value with a uniform one and has nothing to do on one side. The body then needs no mask, and
 * `if (lid < s)` costs nothing for the work-items beyond s.
 *
 * The guards move to a `bounds` function. Called for one work-item, it returns how many, from that
 * one on, go the same way: positive if they must run the region, negative if not. A run also ends
 * where a compared value wraps. For idle work-items, it does the region's group-wide work itself.
 */
#include "codegen-cpu/transform/ranges/ranges.h"
#include "ir/address.h"
#include "ir/clone.h"
#include "ir/passes.h"

#include <stdlib.h>

enum {
    MAX_DEPTH = 8
};

struct block_role {
    bool idle;    /* from here to the end there is only group-wide work */
    bool leading; /* `bounds` can work out where it goes */
    bool reached; /* from a leading block, without passing a busy one */
};

struct trimmer {
    struct cpu_build *build;
    LLVMValueRef region;
    const struct ir_shapes *shapes;
    struct block_role *roles;
    ir_blocks guards;
};

static bool is_access_to(const struct trimmer *self, LLVMValueRef access, enum cpu_param param)
{
    return ir_underlying_pointer(self->build->scratch, ir_address_of(access)) ==
           LLVMGetParam(self->region, param);
}

static bool has_own_work(const struct trimmer *self, const struct ir_block *block)
{
    IR_EACH_INSTRUCTION (instruction, block->ref)
        if (!ir_lets_accesses_pass(instruction) ||
            (LLVMIsAStoreInst(instruction) && !is_access_to(self, instruction, CPU_SHARED_OUT)))
            return true;
    return block->loop;
}

/* Whether `bounds` and the region are sure to agree on a value, even if the kernel has a race. */
static bool is_stable(const struct trimmer *self, LLVMValueRef value, unsigned depth)
{
    if (!LLVMIsAInstruction(value))
        return true;
    if (LLVMIsALoadInst(value))
        return is_access_to(self, value, CPU_SHARED_IN);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (depth == MAX_DEPTH || !is_stable(self, LLVMGetOperand(value, i), depth + 1))
            return false;
    return true;
}

/* Lists the comparisons that make a condition vary. Returns false if anything else does. */
static bool find_comparisons(const struct trimmer *self, LLVMValueRef condition, unsigned depth,
                             ir_values *found)
{
    if (ir_is_uniform(self->shapes, condition))
        return true;
    if (LLVMIsAICmpInst(condition)) {
        struct cpu_edge edge;
        LIST_PUSH(self->build->scratch, *found, condition);
        return cpu_edge_of(self->shapes, condition, &edge) &&
               ir_shape_of(self->shapes, edge.moving).exact;
    }
    if (depth == MAX_DEPTH || !(LLVMIsABinaryOperator(condition) || LLVMIsASelectInst(condition)))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(condition); i++)
        if (!find_comparisons(self, LLVMGetOperand(condition, i), depth + 1, found))
            return false;
    return true;
}

static bool is_idle(const struct trimmer *self, const struct ir_block *block)
{
    return self->roles[block->number].idle;
}

static bool can_lead(struct trimmer *self, struct ir_block *block)
{
    for (unsigned p = 0; p < block->predecessors.count; p++)
        if (!self->roles[block->predecessors.items[p]->number].leading)
            return false;
    if (is_idle(self, block) || has_own_work(self, block))
        return false;
    if (block->successors.count < 2)
        return true;
    LLVMValueRef condition = LLVMGetCondition(block->terminator);
    if (ir_is_uniform(self->shapes, condition))
        return is_stable(self, condition, 0);

    ir_values comparisons = {0};
    if ((!is_idle(self, block->successors.items[0]) &&
         !is_idle(self, block->successors.items[1])) ||
        !find_comparisons(self, condition, 0, &comparisons))
        return false;
    LIST_PUSH(self->build->scratch, self->guards, block);
    return true;
}

static void assign_roles(struct trimmer *self)
{
    const ir_blocks *blocks = &self->shapes->cfg->blocks;
    for (unsigned i = blocks->count; i-- > 0;) {
        self->roles[i].idle = !has_own_work(self, blocks->items[i]);
        for (unsigned s = 0; s < blocks->items[i]->successors.count; s++)
            self->roles[i].idle &= is_idle(self, blocks->items[i]->successors.items[s]);
    }
    self->roles[0].reached = true;
    for (unsigned i = 0; i < blocks->count; i++) {
        struct block_role *role = &self->roles[i];
        role->leading = can_lead(self, blocks->items[i]);
        if (role->leading || (role->idle && role->reached))
            for (unsigned s = 0; s < blocks->items[i]->successors.count; s++)
                self->roles[blocks->items[i]->successors.items[s]->number].reached = true;
    }
}

/* The number of further work-items for which the comparison is sure to give the same answer. */
static LLVMValueRef steps_unchanged(const struct trimmer *self, const struct ir_cloner *cloner,
                                    LLVMValueRef comparison)
{
    struct cpu_edge edge;
    cpu_edge_of(self->shapes, comparison, &edge);
    edge.moving = ir_cloned(cloner, edge.moving);
    edge.limit = ir_cloned(cloner, edge.limit);
    return LLVMBuildUDiv(self->build->builder, cpu_distance_to_edge(self->build->builder, edge),
                         ir_int(self->build->i64, llabs(edge.stride)), "");
}

static void shorten_run(const struct trimmer *self, const struct ir_cloner *cloner,
                        const struct ir_block *guard, LLVMValueRef further)
{
    LLVMBuilderRef builder = self->build->builder;
    ir_values comparisons = {0};
    find_comparisons(self, LLVMGetCondition(guard->terminator), 0, &comparisons);
    ir_position_before(builder, ir_cloned(cloner, guard->terminator));
    LLVMValueRef steps = LLVMBuildLoad2(builder, self->build->i64, further, "");
    for (unsigned i = 0; i < comparisons.count; i++)
        steps = ir_binary_intrinsic(builder, "llvm.umin", steps,
                                    steps_unchanged(self, cloner, comparisons.items[i]));
    LLVMBuildStore(builder, steps, further);
}

static void return_run(const struct cpu_build *build, LLVMValueRef further, bool busy)
{
    LLVMValueRef steps = LLVMBuildLoad2(build->builder, build->i64, further, "");
    LLVMValueRef run = LLVMBuildNSWAdd(build->builder, steps, ir_int(build->i64, 1), "");
    LLVMBuildRet(build->builder, busy ? run : LLVMBuildNSWNeg(build->builder, run, ""));
}

static LLVMValueRef make_bounds(const struct trimmer *self)
{
    struct cpu_build *build = self->build;
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef bounds = ir_add_function_like(
        self->region, arena_format(build->scratch, "%s.bounds", ir_name(self->region)), build->i64);
    LLVMBasicBlockRef start = LLVMAppendBasicBlockInContext(build->context, bounds, "");
    LLVMBasicBlockRef busy = LLVMAppendBasicBlockInContext(build->context, bounds, "busy");

    struct ir_cloner cloner = ir_cloner_start(build->scratch, builder, self->region, bounds);
    const ir_blocks *blocks = &self->shapes->cfg->blocks;
    for (unsigned i = 0; i < blocks->count; i++) {
        if (self->roles[i].leading || (self->roles[i].idle && self->roles[i].reached))
            ir_clone_block(&cloner, blocks->items[i]->ref);
        else
            map_put(&cloner.values, LLVMBasicBlockAsValue(blocks->items[i]->ref),
                    LLVMBasicBlockAsValue(busy));
    }
    ir_cloner_finish(&cloner);

    LLVMPositionBuilderAtEnd(builder, start);
    LLVMValueRef further = LLVMBuildAlloca(builder, build->i64, "further");
    LLVMBuildStore(
        builder,
        LLVMBuildNUWSub(builder, LLVMGetParam(bounds, CPU_REMAINING), ir_int(build->i64, 1), ""),
        further);
    LLVMBuildBr(builder, map_get(&cloner.blocks, blocks->items[0]->ref));
    LLVMPositionBuilderAtEnd(builder, busy);
    return_run(build, further, true);
    for (unsigned i = 0; i < self->guards.count; i++)
        shorten_run(self, &cloner, self->guards.items[i], further);
    for (unsigned i = 0; i < cloner.originals.count; i++) {
        LLVMValueRef copy = ir_cloned(&cloner, cloner.originals.items[i]);
        if (LLVMIsAReturnInst(copy)) {
            ir_position_before(builder, copy);
            return_run(build, further, false);
            LLVMInstructionEraseFromParent(copy);
        }
    }
    /* The plan asks which ids it reads. */
    ir_run_on_function(bounds, "dce", build->machine);
    return bounds;
}

void cpu_split_at_guards(struct cpu_build *build, struct cpu_form *form)
{
    for (unsigned r = 0; !form->schedule->holds_sub_groups && r < form->regions.count; r++) {
        struct cpu_region *region = &form->regions.items[r];
        struct trimmer self = {.build = build, .region = region->scalar};
        self.shapes = ir_shapes_of(&build->facts, region->scalar, IR_ALONG_X);
        self.roles = ARENA_NEW(build->scratch, struct block_role, self.shapes->cfg->blocks.count);
        assign_roles(&self);
        region->is_idle = self.roles[0].idle && form->regions.count > 1;
        if (!region->is_idle && (!self.guards.count || !form->schedule->splits_at_guards))
            continue;

        region->bounds = make_bounds(&self);
        for (unsigned i = 0; i < self.guards.count; i++) {
            const struct ir_block *guard = self.guards.items[i];
            LLVMSetCondition(guard->terminator,
                             ir_int(build->i1, is_idle(&self, guard->successors.items[1])));
        }
        ir_canonicalise(region->scalar, build->machine);
    }
}
