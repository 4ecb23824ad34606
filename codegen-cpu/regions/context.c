/* Decide how each value gets across the barriers at which it is live.
 *
 * Best is not to keep it: ids, indices and addresses are computed again, which also keeps their
 * strides visible. Next best is one copy for the group. The rest get an array in the context,
 * indexed by work-item; values that are never live at the same barrier share one.
 */
#include "codegen-cpu/regions/context.h"

#include "codegen-cpu/analysis/traffic.h"
#include "container/cpu_abi.h"
#include "ir/address.h"
#include "ir/clone.h"
#include "ir/guard_division.h"

#include <assert.h>

enum {
    RECOMPUTE_BUDGET = 24, /* instructions */
    /* The spare entries let a vector that is cut short be read whole, and put the arrays in
     * different cache sets. */
    ARRAY_LENGTH = CPU_MAX_GROUP_SIZE + CPU_MAX_STEP
};

/* An array with an element for each work-item, or one element that the group shares. */
struct array {
    bool shared;
    uint64_t offset, element_size;
    bool *busy_at; /* by barrier */
};

struct planner {
    struct cpu_build *build;
    struct cpu_form *form;
    cpu_block_list barriers;
    const struct ir_shapes *group, *along_x;
    struct map barrier_numbers; /* block to its place in `barriers` */
    LLVMValueRef *visited;
    ir_blocks live_in;
    LIST(struct array) arrays;
    struct cpu_context context;
};

/* Returns NULL if `value` is live at no barrier. */
static bool *barriers_crossed(struct planner *self, LLVMValueRef value)
{
    struct arena *arena = self->build->scratch;
    bool *live_at = NULL;
    ir_live_in_blocks(arena, self->group->cfg, value, self->visited, &self->live_in);
    for (unsigned i = 0; i < self->live_in.count; i++) {
        self->visited[self->live_in.items[i]->number] = NULL;
        LLVMBasicBlockRef *barrier = map_get(&self->barrier_numbers, self->live_in.items[i]->ref);
        if (barrier && !live_at)
            live_at = ARENA_NEW(arena, bool, self->barriers.count);
        if (barrier)
            live_at[barrier - self->barriers.items] = true;
    }
    return live_at;
}

static bool is_cheap(LLVMValueRef value)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    if (kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind)
        return false;
    if (ir_is_division(value))
        return ir_has_safe_divisor(value);
    return LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAICmpInst(value) ||
           LLVMIsASelectInst(value) || LLVMIsAGetElementPtrInst(value) || ir_is_min_or_max(value);
}

/* Whether `value` follows cheaply from parameters and from values common to the group. */
static bool follows_from_ids(const struct planner *self, LLVMValueRef value, int *budget)
{
    if (!LLVMIsAInstruction(value))
        return true;
    if (!is_cheap(value))
        return ir_is_uniform(self->group, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if ((i == 0 && --*budget < 0) || !follows_from_ids(self, LLVMGetOperand(value, i), budget))
            return false;
    return true;
}

static bool should_recompute(const struct planner *self, LLVMValueRef value)
{
    if (!is_cheap(value))
        return false;
    /* An address or a widened index is better kept as the narrower index that it comes from. */
    int allowance =
        LLVMIsAGetElementPtrInst(value) || LLVMIsASExtInst(value) || LLVMIsAZExtInst(value);
    int budget = RECOMPUTE_BUDGET;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        allowance -= !follows_from_ids(self, LLVMGetOperand(value, i), &budget);
    return allowance >= 0;
}

/* Gives each other block that uses `value` its own copy. */
static void recompute(struct planner *self, LLVMValueRef value)
{
    struct map copies = {.arena = self->build->scratch};
    map_put(&copies, LLVMGetInstructionParent(value), value);
    ir_values users = ir_users(self->build->scratch, value);
    for (unsigned u = 0; u < users.count; u++) {
        LLVMValueRef user = users.items[u];
        for (int i = 0; i < LLVMGetNumOperands(user); i++) {
            if (LLVMGetOperand(user, i) != value)
                continue;
            LLVMBasicBlockRef block = LLVMIsAPHINode(user) ? LLVMGetIncomingBlock(user, i)
                                                           : LLVMGetInstructionParent(user);
            if (!map_get(&copies, block)) {
                LLVMValueRef first = ir_first_non_phi(block);
                ir_position_before(self->build->builder, cpu_starts_with_barrier(block)
                                                             ? LLVMGetNextInstruction(first)
                                                             : first);
                map_put(&copies, block, ir_clone_instruction(self->build->builder, value));
            }
            LLVMSetOperand(user, i, map_get(&copies, block));
        }
    }
}

static LLVMTypeRef stored_type(const struct cpu_build *build, const struct cpu_kept_value *kept)
{
    return !kept->value || LLVMTypeOf(kept->value) == build->i1 ? build->i32
                                                                : LLVMTypeOf(kept->value);
}

static bool try_array(struct planner *self, struct array *array, struct cpu_kept_value *kept)
{
    if (array->shared != kept->shared ||
        array->element_size !=
            LLVMABISizeOfType(self->build->layout, stored_type(self->build, kept)))
        return false;
    for (unsigned b = 0; b < self->barriers.count; b++)
        if (array->busy_at[b] && kept->live_at[b])
            return false;
    for (unsigned b = 0; b < self->barriers.count; b++)
        array->busy_at[b] |= kept->live_at[b];
    kept->offset = array->offset;
    return true;
}

/* A phi that shares an array with its operand needs no copy from one to the other. */
static bool try_array_of(struct planner *self, LLVMValueRef relative, struct cpu_kept_value *kept)
{
    const struct cpu_kept_value *other = map_get(&self->context.by_value, relative);
    for (unsigned i = 0; other && i < self->arrays.count; i++)
        if (self->arrays.items[i].shared == other->shared &&
            self->arrays.items[i].offset == other->offset)
            return try_array(self, &self->arrays.items[i], kept);
    return false;
}

static void assign_array(struct planner *self, struct cpu_kept_value *kept)
{
    if (kept->value) {
        IR_EACH_USE (use, kept->value)
            if (LLVMIsAPHINode(LLVMGetUser(use)) && try_array_of(self, LLVMGetUser(use), kept))
                return;
        for (int i = 0; LLVMIsAPHINode(kept->value) && i < LLVMGetNumOperands(kept->value); i++)
            if (try_array_of(self, LLVMGetOperand(kept->value, i), kept))
                return;
    }
    for (unsigned i = 0; i < self->arrays.count; i++)
        if (try_array(self, &self->arrays.items[i], kept))
            return;

    uint64_t size = LLVMABISizeOfType(self->build->layout, stored_type(self->build, kept));
    uint64_t *used = kept->shared ? &self->form->shared_size : &self->form->context_size;
    struct array array = {
        .shared = kept->shared,
        .offset = cpu_round_up(*used, kept->shared ? cpu_arg_offset(1, size) : CPU_ALIGNMENT),
        .element_size = size,
        .busy_at = ARENA_NEW(self->build->scratch, bool, self->barriers.count),
    };
    *used = array.offset + size * (kept->shared ? 1 : ARRAY_LENGTH);
    try_array(self, &array, kept);
    LIST_PUSH(self->build->scratch, self->arrays, array);
}

static void keep(struct planner *self, LLVMValueRef value, bool *live_at)
{
    /* A work-item is in another lane after a barrier. */
    assert(ir_underlying_pointer(self->build->scratch, value) !=
           LLVMGetParam(self->form->item, CPU_LANE_MEMORY));
    struct cpu_kept_value *kept = ARENA_NEW(self->build->scratch, struct cpu_kept_value, 1);
    kept->value = value;
    kept->live_at = live_at;
    kept->shared = ir_is_uniform(self->group, value) && !cpu_may_part(self->form);
    kept->shape.kind = IR_VARYING;
    assign_array(self, kept);
    if (!kept->shared) {
        if (self->along_x && LLVMTypeOf(value) != self->build->i1)
            kept->shape = ir_shape_of(self->along_x, value);
        /* The first lane may be a work-item that has returned, and holds nothing. */
        if (self->context.waiting_for)
            kept->shape = ir_blend_shapes(kept->shape, kept->shape);
    }
    LIST_PUSH(self->build->scratch, self->context.values, kept);
    map_put(&self->context.by_value, value, kept);
}

static void plan_waiting(struct planner *self)
{
    bool partial = cpu_may_part(self->form);
    for (unsigned b = 0; b < self->barriers.count; b++)
        partial |=
            self->group->blocks[ir_cfg_block(self->group->cfg, self->barriers.items[b])->number]
                .partial;
    if (!partial)
        return;
    struct cpu_kept_value *kept = ARENA_NEW(self->build->scratch, struct cpu_kept_value, 1);
    kept->shape.kind = IR_VARYING;
    kept->live_at = ARENA_NEW(self->build->scratch, bool, self->barriers.count);
    for (unsigned b = 0; b < self->barriers.count; b++)
        kept->live_at[b] = true;
    assign_array(self, kept);
    self->context.waiting_for = kept;
}

struct cpu_context cpu_plan_context(struct cpu_build *build, struct cpu_form *form,
                                    cpu_block_list barriers)
{
    struct arena *arena = build->scratch;
    struct planner self = {
        .build = build,
        .form = form,
        .barriers = barriers,
        .group = cpu_shapes_across_barriers(&build->facts, form->item, IR_WHOLE_GROUP, NULL),
        .along_x = cpu_is_vector(form)
                       ? cpu_shapes_across_barriers(&build->facts, form->item, IR_ALONG_X, NULL)
                       : NULL,
        .barrier_numbers.arena = arena,
        .context.by_value.arena = arena,
    };
    const ir_blocks *blocks = &self.group->cfg->blocks;
    self.visited = ARENA_NEW(arena, LLVMValueRef, blocks->count);
    for (unsigned b = 0; b < barriers.count; b++)
        map_put(&self.barrier_numbers, barriers.items[b], &barriers.items[b]);
    plan_waiting(&self);

    ir_values all = {0};
    for (unsigned i = 0; i < blocks->count; i++)
        IR_EACH_INSTRUCTION (instruction, blocks->items[i]->ref)
            LIST_PUSH(arena, all, instruction);
    /* Last first, since recomputing a value makes its operands live in its place. */
    for (unsigned i = all.count; i-- > 0;) {
        bool *live_at = barriers_crossed(&self, all.items[i]);
        if (live_at && should_recompute(&self, all.items[i]))
            recompute(&self, all.items[i]);
        else if (live_at)
            keep(&self, all.items[i], live_at);
    }
    return self.context;
}

static LLVMValueRef address_of(struct cpu_build *build, LLVMValueRef region,
                               const struct cpu_kept_value *kept, enum cpu_param shared)
{
    LLVMValueRef offset = ir_int(build->i64, (int64_t)kept->offset);
    LLVMValueRef memory = LLVMGetParam(region, kept->shared ? shared : CPU_CONTEXT);
    LLVMValueRef start = LLVMBuildInBoundsGEP2(build->builder, build->i8, memory, &offset, 1, "");
    LLVMValueRef item = LLVMGetParam(region, CPU_ITEM);
    return kept->shared ? start
                        : LLVMBuildInBoundsGEP2(build->builder, stored_type(build, kept), start,
                                                &item, 1, "");
}

LLVMValueRef cpu_restore(struct cpu_build *build, LLVMValueRef region,
                         const struct cpu_kept_value *kept)
{
    LLVMValueRef value = LLVMBuildLoad2(build->builder, stored_type(build, kept),
                                        address_of(build, region, kept, CPU_SHARED_IN), "");
    if (kept->shape.kind != IR_VARYING)
        ir_promise_shape(value, kept->shape);
    if (kept->value && LLVMTypeOf(kept->value) == build->i1)
        return LLVMBuildICmp(build->builder, LLVMIntSLT, value, ir_int(build->i32, 0), "");
    return value;
}

void cpu_save(struct cpu_build *build, LLVMValueRef region, const struct cpu_kept_value *kept,
              LLVMValueRef value)
{
    if (LLVMTypeOf(value) == build->i1)
        value = LLVMBuildSExt(build->builder, value, build->i32, "");
    LLVMBuildStore(build->builder, value, address_of(build, region, kept, CPU_SHARED_OUT));
}
