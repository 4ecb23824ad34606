/* Partial linearisation, after Moll and Hack, "Partial Control-Flow Linearization" (PLDI 2018).
 *
 * Blocks are visited in order, each with the set of places where other lanes may be waiting. A
 * divergent branch goes to the first of its targets and that set, and defers the rest. A uniform
 * branch does the same for each edge, and so stays a branch. Because the order keeps dominator
 * subtrees together, a definition still dominates its uses.
 *
 * In a masked loop, the back edge and every exit lead to one test at the end of the loop.
 *
 * A block that may find all its lanes off is skipped, with its subtree, when that is worth a
 * branch or when the subtree must not run for nobody.
 */
#include "codegen-cpu/plan/linearise.h"

#include "codegen-cpu/calls.h"
#include "codegen-cpu/plan/cost.h"
#include "ir/guard_division.h"

#include <assert.h>
#include <string.h>

enum {
    WORTH_SKIPPING = 16 /* in cpu_cost_of() units */
};

typedef LIST(cpu_node) node_set; /* ascending */

struct lineariser {
    struct arena *arena;
    const struct ir_shapes *shapes;
    struct cpu_linear_block *plan;
    node_set *waiting;     /* by node */
    bool *deferred;        /* by node: lanes may wait there while other code runs */
    unsigned *cost_before; /* by block: the sum over all earlier ones */
};

static void insert(struct arena *arena, node_set *set, cpu_node node)
{
    unsigned at = 0;
    while (at < set->count && set->items[at] < node)
        at++;
    if (at < set->count && set->items[at] == node)
        return;
    LIST_PUSH(arena, *set, node);
    memmove(set->items + at + 1, set->items + at, (set->count - 1 - at) * sizeof node);
    set->items[at] = node;
}

/* Chooses where to go from `from`, with lanes bound for each of `targets`. */
static cpu_node route(struct lineariser *self, cpu_node from, node_set targets)
{
    for (unsigned i = 0; i < self->waiting[from].count; i++)
        insert(self->arena, &targets, self->waiting[from].items[i]);
    assert(targets.count);
    cpu_node next = targets.items[0];
    for (unsigned i = 1; i < targets.count; i++) {
        insert(self->arena, &self->waiting[next], targets.items[i]);
        self->deferred[targets.items[i]] = true;
    }
    return next;
}

/* The node that an edge from inside `loop` to `target` leads to. */
static cpu_node node_for_edge(const struct lineariser *self, const struct ir_loop *loop,
                              const struct ir_block *target)
{
    for (; loop && (target == loop->header || !ir_loop_contains(loop, target)); loop = loop->parent)
        if (self->plan[loop->header->number].masked_loop)
            return cpu_repeat_node(loop);
        else if (target == loop->header)
            break;
    return cpu_block_node(target);
}

static bool must_have_a_lane(const struct ir_shapes *shapes, const struct ir_block *block)
{
    if (ir_is_loop_header(block) ||
        (block->successors.count == 2 && !shapes->blocks[block->number].divergent_branch))
        return true;
    IR_EACH_INSTRUCTION (instruction, block->ref) {
        LLVMValueRef address = ir_address_of(instruction);
        if ((address && ir_is_uniform(shapes, address)) ||
            (address && cpu_is_record(instruction)) ||
            (ir_is_division(instruction) && !ir_has_safe_divisor(instruction)) ||
            ir_calls(instruction, "__ioc_cold_") || cpu_kept_callee(instruction))
            return true;
    }
    /* Such a phi is assigned without regard to the mask. */
    for (unsigned s = 0; s < block->successors.count; s++)
        IR_EACH_PHI (phi, block->successors.items[s]->ref)
            if (ir_shape_of(shapes, phi).kind <= IR_STRIDED &&
                !ir_is_loop_header(block->successors.items[s]))
                return true;
    return false;
}

/* With no lane on, an address is often past the buffer's end. A masked access to a page that is not
 * there takes hundreds of cycles. */
static bool reaches_a_buffer(const struct ir_block *block)
{
    IR_EACH_INSTRUCTION (instruction, block->ref) {
        LLVMValueRef address = ir_address_of(instruction);
        if (address && LLVMGetPointerAddressSpace(LLVMTypeOf(address)) == IR_GLOBAL)
            return true;
    }
    return false;
}

static void add_up_costs(struct lineariser *self, const struct cpu_costs *costs)
{
    const ir_blocks *blocks = &self->shapes->cfg->blocks;
    for (unsigned i = 0; i < blocks->count; i++) {
        const struct ir_block *block = blocks->items[i];
        unsigned cost =
            must_have_a_lane(self->shapes, block) || reaches_a_buffer(block) ? WORTH_SKIPPING : 0;
        self->cost_before[i + 1] =
            self->cost_before[i] + cost + cpu_cost_of_blocks(costs, self->shapes, i, i);
    }
}

/* Whether the block is entered only by uniform branches that carry all the lanes of its anchor. */
static bool is_entered_whole(const struct lineariser *self, const struct ir_block *block)
{
    const struct ir_block *owner = self->plan[block->anchor->number].mask_owner;
    for (unsigned p = 0; p < block->predecessors.count; p++) {
        unsigned from = block->predecessors.items[p]->number;
        if (self->shapes->blocks[from].divergent_branch || self->plan[from].mask_owner != owner)
            return false;
    }
    return !self->deferred[cpu_block_node(block)];
}

static bool lanes_wait_in_loop(const struct lineariser *self, cpu_node node,
                               const struct ir_loop *loop)
{
    const node_set *waiting = &self->waiting[node];
    return waiting->count && (!loop || waiting->items[0] <= cpu_repeat_node(loop));
}

static void choose_mask(struct lineariser *self, const struct ir_block *block)
{
    struct cpu_linear_block *plan = &self->plan[block->number];
    plan->mask_owner = block;
    if (!block->anchor || plan->masked_loop)
        return;
    plan->blends = !ir_is_loop_header(block) && !is_entered_whole(self, block);
    if (!plan->blends || ir_leads_to(self->shapes->cfg, block->anchor, block)) {
        plan->mask_owner = self->plan[block->anchor->number].mask_owner;
        return;
    }
    /* With no lane waiting elsewhere, all are here, so there is at least one. */
    unsigned cost = self->cost_before[block->subtree_end] - self->cost_before[block->number];
    if ((cost >= WORTH_SKIPPING || cpu_is_rare(block)) &&
        lanes_wait_in_loop(self, cpu_block_node(block), block->loop))
        plan->skip = route(self, cpu_block_node(block), (node_set){0});
}

/* An unmasked loop cannot be left while lanes may wait inside it. Masks any such loop, and returns
 * false if there was one. */
static bool can_leave(struct lineariser *self, cpu_node from, const struct ir_loop *loop,
                      cpu_node target)
{
    for (; loop && target > cpu_repeat_node(loop); loop = loop->parent) {
        if (lanes_wait_in_loop(self, from, loop)) {
            self->plan[loop->header->number].masked_loop = true;
            return false;
        }
    }
    return true;
}

static bool route_block(struct lineariser *self, const struct ir_block *block)
{
    struct cpu_linear_block *plan = &self->plan[block->number];
    cpu_node node = cpu_block_node(block);
    bool divergent = self->shapes->blocks[block->number].divergent_branch;
    node_set targets = {0};
    for (unsigned s = 0; s < block->successors.count; s++) {
        cpu_node target = node_for_edge(self, block->loop, block->successors.items[s]);
        if (!can_leave(self, node, block->loop, target))
            return false;
        if (!divergent)
            targets = (node_set){0};
        insert(self->arena, &targets, target);
        if (!divergent)
            plan->next[s] = target <= node ? target : route(self, node, targets);
    }
    if (divergent)
        plan->next[0] = plan->next[1] = route(self, node, targets);
    return true;
}

static bool route_exits(struct lineariser *self, const struct ir_loop *loop)
{
    node_set targets = {0};
    for (unsigned i = 0; i < loop->exits.count; i++) {
        cpu_node target = node_for_edge(self, loop->parent, loop->exits.items[i]);
        /* The lanes of one masked loop may part here, some leaving the loop around it. */
        if (loop->parent && target > cpu_repeat_node(loop->parent)) {
            self->plan[loop->parent->header->number].masked_loop = true;
            return false;
        }
        insert(self->arena, &targets, target);
    }
    self->plan[loop->header->number].after_loop = route(self, cpu_repeat_node(loop), targets);
    return true;
}

/* Returns false if it found one more loop to mask, and must start again. */
static bool try_plan(struct lineariser *self)
{
    const ir_blocks *blocks = &self->shapes->cfg->blocks;
    self->waiting = ARENA_NEW(self->arena, node_set, 2 * (size_t)blocks->count);
    self->deferred = ARENA_NEW(self->arena, bool, 2 * (size_t)blocks->count);
    for (unsigned i = 0; i < blocks->count; i++) {
        const struct ir_block *block = blocks->items[i];
        self->plan[i] = (struct cpu_linear_block){
            .masked_loop = self->plan[i].masked_loop || self->shapes->blocks[i].divergent_loop};
        choose_mask(self, block);
        if (!route_block(self, block))
            return false;
        const struct ir_loop *loop = block->loop;
        if (loop && loop->latch == block && self->plan[loop->header->number].masked_loop &&
            !route_exits(self, loop))
            return false;
    }
    return true;
}

struct cpu_linear_block *cpu_linearise(const struct cpu_costs *costs,
                                       const struct ir_shapes *shapes)
{
    struct arena *arena = shapes->arena;
    unsigned count = shapes->cfg->blocks.count;
    struct lineariser self = {
        .arena = arena,
        .shapes = shapes,
        .plan = ARENA_NEW(arena, struct cpu_linear_block, count),
        .cost_before = ARENA_NEW(arena, unsigned, count + 1),
    };
    add_up_costs(&self, costs);
    while (!try_plan(&self))
        continue;
    return self.plan;
}

static void note_node(struct text *notes, const char *label, cpu_node node)
{
    text_format(notes, ", %s %s%u", label, node % 2 ? "test after " : "", node / 2);
}

void cpu_describe_linear_order(const struct cpu_costs *costs, const struct ir_shapes *shapes,
                               struct text *out)
{
    const struct cpu_linear_block *plan = cpu_linearise(costs, shapes);
    text_format(out, "; order of %s\n", ir_name(shapes->cfg->function));
    for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
        unsigned targets = shapes->cfg->blocks.items[i]->successors.count;
        text_format(out, "; block %u: mask of %u", i, plan[i].mask_owner->number);
        if (plan[i].masked_loop)
            note_node(out, "masked loop until", plan[i].after_loop);
        if (plan[i].skip)
            note_node(out, "skips to", plan[i].skip);
        if (targets)
            note_node(out, "goes to", plan[i].next[0]);
        if (targets == 2 && !shapes->blocks[i].divergent_branch)
            note_node(out, "or to", plan[i].next[1]);
        text_format(out, "\n");
    }
}
