/* Write the linearised control flow, with its masks.
 *
 * Phis and masks become variables, which `sroa` turns back into values. Taking an edge assigns the
 * target's phis in the lanes that take it, and adds those lanes to the target's mask. That also
 * captures a value at the moment when its lane leaves a loop.
 */
#include "codegen-cpu/plan/cost.h"
#include "codegen-cpu/widen/widener.h"

#include <llvm-c/DebugInfo.h>

struct block_state {
    LLVMValueRef *mask_variables, *masks; /* by part, if the block owns its mask */
    ir_blocks anchored;
};

struct control {
    struct widener *widener;
    LLVMBasicBlockRef *starts; /* by node */
    struct block_state *blocks;
    struct map phis; /* phi to a struct wide_value of allocas */
};

static LLVMValueRef read(const struct widener *self, LLVMValueRef variable)
{
    return LLVMBuildLoad2(self->builder, LLVMGetAllocatedType(variable), variable, "");
}

static unsigned vector_count(const struct widener *self, LLVMValueRef phi)
{
    return ir_shape_of(self->shapes, phi).exact
               ? 0
               : widen_component_count(LLVMTypeOf(phi)) * self->parts;
}

static void declare_phi(struct control *control, LLVMValueRef phi)
{
    struct widener *self = control->widener;
    LLVMTypeRef type = LLVMTypeOf(phi);
    struct wide_value *variables = ARENA_NEW(self->arena, struct wide_value, 1);
    if (ir_shape_of(self->shapes, phi).kind <= IR_STRIDED)
        variables->scalar = ir_variable(self->builder, type, ir_name(phi));
    variables->vectors = ARENA_NEW(self->arena, LLVMValueRef, vector_count(self, phi));
    for (unsigned i = 0; i < vector_count(self, phi); i++)
        variables->vectors[i] = ir_variable(
            self->builder, widen_type(self, widen_component_type(type, i / self->parts)),
            ir_name(phi));
    map_put(&control->phis, phi, variables);
}

static void declare_block(struct control *control, struct ir_block *block)
{
    struct widener *self = control->widener;
    struct block_state *state = &control->blocks[block->number];
    IR_EACH_PHI (phi, block->ref)
        declare_phi(control, phi);
    if (block->anchor)
        LIST_PUSH(self->arena, control->blocks[block->anchor->number].anchored, block);
    if (self->plan[block->number].mask_owner != block)
        return;
    state->masks = ARENA_NEW(self->arena, LLVMValueRef, self->parts);
    if (block->anchor)
        state->mask_variables = ARENA_NEW(self->arena, LLVMValueRef, self->parts);
    for (unsigned part = 0; part < self->parts; part++) {
        if (block->anchor)
            state->mask_variables[part] =
                ir_variable(self->builder, widen_type(self, self->build->i1), "mask");
        else
            state->masks[part] = self->masks[part];
    }
}

static void forget(const struct widener *self, LLVMValueRef variable)
{
    LLVMBuildStore(self->builder, LLVMGetPoison(LLVMGetAllocatedType(variable)), variable);
}

/* No lane has arrived at `block` yet. */
static void clear(const struct control *control, const struct ir_block *block)
{
    const struct widener *self = control->widener;
    const LLVMValueRef *masks = control->blocks[block->number].mask_variables;
    for (unsigned part = 0; masks && part < self->parts; part++)
        LLVMBuildStore(self->builder, LLVMConstNull(LLVMGetAllocatedType(masks[part])),
                       masks[part]);
    IR_EACH_PHI (phi, block->ref) {
        const struct wide_value *variables = map_get(&control->phis, phi);
        if (variables->scalar)
            forget(self, variables->scalar);
        for (unsigned i = 0; i < vector_count(self, phi); i++)
            forget(self, variables->vectors[i]);
    }
}

static void take_edge(const struct control *control, const struct ir_block *from,
                      const struct ir_block *to, const LLVMValueRef *masks)
{
    const struct widener *self = control->widener;
    LLVMBuilderRef builder = self->builder;
    IR_EACH_PHI (phi, to->ref) {
        const struct wide_value *variables = map_get(&control->phis, phi);
        LLVMValueRef value = ir_incoming_value(phi, from->ref);
        if (LLVMIsUndef(value))
            continue;
        if (variables->scalar)
            LLVMBuildStore(builder, widen_scalar(self, value), variables->scalar);
        for (unsigned i = 0; i < vector_count(self, phi); i++) {
            LLVMValueRef vector = widen_vector(self, value, i / self->parts, i % self->parts);
            if (self->plan[to->number].blends)
                vector = LLVMBuildSelect(builder, masks[i % self->parts], vector,
                                         read(self, variables->vectors[i]), "");
            LLVMBuildStore(builder, vector, variables->vectors[i]);
        }
    }
    const LLVMValueRef *variables = control->blocks[to->number].mask_variables;
    for (unsigned part = 0; variables && part < self->parts; part++)
        LLVMBuildStore(builder, LLVMBuildOr(builder, read(self, variables[part]), masks[part], ""),
                       variables[part]);
}

static void take_both_edges(const struct control *control, const struct ir_block *block)
{
    const struct widener *self = control->widener;
    LLVMValueRef masks[2][CPU_MAX_STEP] = {0};
    for (unsigned part = 0; part < self->parts; part++) {
        LLVMValueRef taken = widen_vector(self, LLVMGetCondition(block->terminator), 0, part);
        masks[0][part] = widen_and(self, self->masks[part], taken);
        masks[1][part] = LLVMBuildXor(self->builder, masks[0][part], self->masks[part], "");
    }
    for (unsigned s = 0; s < 2; s++)
        take_edge(control, block, block->successors.items[s], masks[s]);
}

static void write_terminator(const struct control *control, const struct ir_block *block)
{
    const struct widener *self = control->widener;
    const cpu_node *next = self->plan[block->number].next;
    LLVMBuilderRef builder = self->builder;
    if (!block->successors.count) {
        widen_return(self, block->terminator);
        return;
    }
    if (self->shapes->blocks[block->number].divergent_branch) {
        take_both_edges(control, block);
        LLVMBuildBr(builder, control->starts[next[0]]);
        return;
    }
    LLVMBasicBlockRef edges[2] = {LLVMGetInsertBlock(builder)};
    if (block->successors.count == 2) {
        edges[1] = widen_new_block(self, "");
        edges[0] = widen_new_block(self, "");
        LLVMValueRef condition = widen_scalar(self, LLVMGetCondition(block->terminator));
        LLVMValueRef branch = LLVMBuildCondBr(builder, condition, edges[0], edges[1]);
        for (unsigned s = 0; s < 2; s++)
            if (cpu_is_rare(block->successors.items[s]))
                ir_set_likely(branch, s == 1);
    }
    for (unsigned s = 0; s < COUNT_OF(edges) && edges[s]; s++) {
        LLVMPositionBuilderAtEnd(builder, edges[s]);
        take_edge(control, block, block->successors.items[s], self->masks);
        LLVMBuildBr(builder, control->starts[next[s]]);
    }
}

static void enter_block(const struct control *control, const struct ir_block *block)
{
    struct widener *self = control->widener;
    const struct cpu_linear_block *plan = &self->plan[block->number];
    const struct block_state *state = &control->blocks[block->number];
    for (unsigned part = 0; state->mask_variables && part < self->parts; part++)
        state->masks[part] = read(self, state->mask_variables[part]);
    self->masks = control->blocks[plan->mask_owner->number].masks;
    self->entered =
        block->loop && self->plan[block->loop->header->number].masked_loop
            ? control->blocks[self->plan[block->loop->preheader->number].mask_owner->number].masks
            : NULL;
    self->first_lane_on = plan->mask_owner->number == 0 && !self->is_callee;
    self->has_lane_on = self->first_lane_on || self->plan[plan->mask_owner->number].skip ||
                        ir_is_loop_header(plan->mask_owner);
    if (plan->skip) {
        LLVMBasicBlockRef body = widen_new_block(self, "some");
        LLVMValueRef branch =
            LLVMBuildCondBr(self->builder, widen_any(self, self->masks, self->parts), body,
                            control->starts[plan->skip]);
        if (cpu_is_rare(block))
            ir_set_likely(branch, false);
        LLVMPositionBuilderAtEnd(self->builder, body);
    }

    IR_EACH_PHI (phi, block->ref) {
        const struct wide_value *variables = map_get(&control->phis, phi);
        struct wide_value *wide = widen_define(self, phi);
        if (variables->scalar)
            wide->scalar = read(self, variables->scalar);
        for (unsigned i = 0; i < vector_count(self, phi); i++)
            wide->vectors[i] = read(self, variables->vectors[i]);
    }
    if (plan->masked_loop)
        clear(control, block);
    for (unsigned i = 0; i < state->anchored.count; i++)
        clear(control, state->anchored.items[i]);
}

static void write_repeat_test(const struct control *control, const struct ir_loop *loop)
{
    const struct widener *self = control->widener;
    LLVMPositionBuilderAtEnd(self->builder, control->starts[cpu_repeat_node(loop)]);
    LLVMValueRef masks[CPU_MAX_STEP] = {0};
    for (unsigned part = 0; part < self->parts; part++)
        masks[part] = read(self, control->blocks[loop->header->number].mask_variables[part]);
    LLVMBuildCondBr(self->builder, widen_any(self, masks, self->parts),
                    control->starts[cpu_block_node(loop->header)],
                    control->starts[self->plan[loop->header->number].after_loop]);
}

static bool ends_masked_loop(const struct widener *self, const struct ir_block *block)
{
    return block->loop && block->loop->latch == block &&
           self->plan[block->loop->header->number].masked_loop;
}

static void write_block(const struct control *control, const struct ir_block *block)
{
    struct widener *self = control->widener;
    LLVMValueRef first = ir_first_non_phi(block->ref);
    LLVMPositionBuilderAtEnd(self->builder, control->starts[cpu_block_node(block)]);
    LLVMSetCurrentDebugLocation2(self->builder, LLVMInstructionGetDebugLoc(first));
    enter_block(control, block);
    for (LLVMValueRef at = first; at; at = LLVMGetNextInstruction(at)) {
        LLVMSetCurrentDebugLocation2(self->builder, LLVMInstructionGetDebugLoc(at));
        if (at != block->terminator)
            widen_instruction(self, at);
    }
    write_terminator(control, block);
    if (ends_masked_loop(self, block))
        write_repeat_test(control, block->loop);
}

void widen_control_flow(struct widener *self)
{
    const ir_blocks *blocks = &self->shapes->cfg->blocks;
    struct control control = {
        .widener = self,
        .starts = ARENA_NEW(self->arena, LLVMBasicBlockRef, 2 * (size_t)blocks->count),
        .blocks = ARENA_NEW(self->arena, struct block_state, blocks->count),
        .phis.arena = self->arena,
    };
    for (unsigned i = 0; i < blocks->count; i++) {
        struct ir_block *block = blocks->items[i];
        declare_block(&control, block);
        control.starts[cpu_block_node(block)] = LLVMAppendBasicBlockInContext(
            self->build->context, self->function, ir_name(LLVMBasicBlockAsValue(block->ref)));
        if (ends_masked_loop(self, block))
            control.starts[cpu_repeat_node(block->loop)] =
                LLVMAppendBasicBlockInContext(self->build->context, self->function, "repeat");
    }
    LLVMBuildBr(self->builder, control.starts[0]);
    for (unsigned i = 0; i < blocks->count; i++)
        write_block(&control, blocks->items[i]);
}
