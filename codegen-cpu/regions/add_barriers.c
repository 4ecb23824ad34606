/* Add the barriers that are not in the source. There are no more after this pass.
 *
 * A barrier is harmless wherever the whole group is known to be together, unless a work-item may
 * hold a lock there. Some make the regions smaller. Others stand in for one that the program has
 * left out:
 *
 *   for (i = 0; i < 256; i++) tile[i] = 0;
 *   while (...) { tile[id] = x; barrier(); ... }
 *
 * The specification promises nothing for this race, but published programs have it. They get by
 * where work-items run nearly in step, or where the compiler puts barriers round loops and branches
 * that have one. Here, the last work-item's clearing would undo all the others' stores.
 */
#include "codegen-cpu/analysis/traffic.h"
#include "codegen-cpu/regions/barriers.h"
#include "codegen-cpu/regions/regions.h"
#include "ir/analysis/dependence.h"
#include "ir/analysis/shape.h"

enum {
    MAX_OVERLAP = 4,
    MOST_COPIED = 80 /* instructions */
};

/* Adds barriers to a function whose own are isolated, and leaves the new ones to be isolated. */
typedef void adder(struct cpu_build *build, const struct ir_shapes *shapes);

static bool is_together(const struct ir_shapes *shapes, const struct ir_block *block)
{
    return !shapes->blocks[block->number].partial;
}

/* Whether the end of `block` leads into a loop with a barrier, or chooses whether one is met. */
static bool decides_barrier(const struct ir_cfg *cfg, const struct ir_block *block)
{
    if (block->successors.count < 2) {
        const struct ir_loop *next =
            block->successors.count ? block->successors.items[0]->loop : NULL;
        return next && next->preheader == block && cpu_has_barrier(cfg, next);
    }
    struct ir_span span = ir_span_of_branch(cfg, block);
    for (unsigned i = span.start + 1; i < span.end; i++)
        if (cpu_starts_with_barrier(cfg->blocks.items[i]->ref))
            return true;
    return false;
}

/* The stores to local memory since the last barrier, each kind including those before it. */
enum stored {
    NOTHING,
    SOMETHING,
    THE_SAME_BY_ALL
};

static bool is_same_store_by_all(const struct ir_shapes *shapes, const struct ir_block *block,
                                 LLVMValueRef writer)
{
    bool is_plain = LLVMIsAMemIntrinsic(writer) || LLVMIsAStoreInst(writer);
    for (int i = 0; is_plain && i < LLVMGetNumOperands(writer); i++)
        is_plain = ir_is_uniform(shapes, LLVMGetOperand(writer, i));
    return is_plain && is_together(shapes, block);
}

/* The last place before `instruction` where the whole group is together. */
static LLVMValueRef last_meeting(const struct ir_shapes *shapes, LLVMValueRef instruction)
{
    const struct ir_block *block = ir_cfg_block_of(shapes->cfg, instruction);
    for (; !is_together(shapes, block); block = block->anchor)
        instruction = block->anchor->terminator;
    return instruction;
}

static void add_omitted(struct cpu_build *build, const struct ir_shapes *shapes)
{
    const struct ir_cfg *cfg = shapes->cfg;
    const struct cpu_traffic *traffic = cpu_traffic_between_barriers(build->scratch, cfg);
    enum stored *at_end = ARENA_NEW(build->scratch, enum stored, cfg->blocks.count);
    for (unsigned i = 0; i < cfg->blocks.count; i++) {
        const struct ir_block *block = cfg->blocks.items[i];
        enum stored stored = NOTHING;
        for (unsigned p = 0; !cpu_starts_with_barrier(block->ref) && p < block->predecessors.count;
             p++) {
            enum stored other = at_end[block->predecessors.items[p]->number];
            stored = other > stored ? other : stored;
        }
        IR_EACH_INSTRUCTION (writer, block->ref) {
            if (!(cpu_traffic_of(build->scratch, writer) & CPU_WRITES_LOCAL))
                continue;
            if (is_same_store_by_all(shapes, block, writer)) {
                stored = THE_SAME_BY_ALL;
                continue;
            }
            if (stored == THE_SAME_BY_ALL) {
                LLVMValueRef meeting = last_meeting(shapes, writer);
                cpu_add_barrier_before(build, meeting, CPU_GROUP_BARRIER);
                for (unsigned k = ir_cfg_block_of(cfg, meeting)->number; k < i; k++)
                    at_end[k] = NOTHING;
            }
            stored = SOMETHING;
        }
        if (stored && (traffic[i].after & (CPU_READS_LOCAL | CPU_WRITES_LOCAL)) &&
            is_together(shapes, block) && decides_barrier(cfg, block)) {
            cpu_add_barrier_before(build, block->terminator, CPU_GROUP_BARRIER);
            stored = NOTHING;
        }
        at_end[i] = stored;
    }
}

static void add_at_start(struct cpu_build *build, const struct ir_shapes *shapes,
                         const struct ir_block *block)
{
    if (is_together(shapes, block))
        cpu_add_barrier_before(build, ir_first_non_phi(block->ref), CPU_GROUP_BARRIER);
}

/* With barriers at its head and exits, a loop's own test is in a region by itself, and runs once
 * for the group. */
static void add_round_loops(struct cpu_build *build, const struct ir_shapes *shapes)
{
    const ir_blocks *blocks = &shapes->cfg->blocks;
    for (unsigned i = 0; i < blocks->count; i++) {
        const struct ir_loop *loop = blocks->items[i]->loop;
        if (!ir_is_loop_header(blocks->items[i]) || !cpu_has_barrier(shapes->cfg, loop))
            continue;
        add_at_start(build, shapes, loop->header);
        for (unsigned e = 0; e < loop->exits.count; e++)
            add_at_start(build, shapes, loop->exits.items[e]);
    }
}

/* The starts of the regions that reach a block, as far as they are counted. */
struct origins {
    const struct ir_block *starts[MAX_OVERLAP + 1];
    unsigned count;
};

static void add_origins(struct origins *to, const struct origins *from)
{
    for (unsigned i = 0; i < from->count && to->count <= MAX_OVERLAP; i++) {
        unsigned at = 0;
        while (at < to->count && to->starts[at] != from->starts[i])
            at++;
        if (at == to->count)
            to->starts[to->count++] = from->starts[i];
    }
}

static unsigned size_up_to_barriers(struct arena *arena, const struct ir_block *block)
{
    struct map seen = {.arena = arena};
    cpu_block_list blocks = {0};
    LIST_PUSH(arena, blocks, block->ref);
    map_put(&seen, block->ref, block->ref);
    cpu_add_reachable(&seen, &blocks, false);
    unsigned size = 0;
    for (unsigned i = 0; i < blocks.count; i++)
        IR_EACH_INSTRUCTION (instruction, blocks.items[i])
            size++;
    return size;
}

/* Whether several regions would each have a copy of much code from here on. */
static bool is_copied_at_length(struct arena *arena, const struct ir_cfg *cfg,
                                const struct ir_block *block, unsigned origins)
{
    origins += ir_is_loop_header(block) && cpu_has_barrier(cfg, block->loop);
    return origins > 1 && block->predecessors.count > 1 &&
           (origins - 1) * size_up_to_barriers(arena, block) > MOST_COPIED;
}

/* After n barriers that may each be skipped, n regions would hold the rest of the kernel. A loop's
 * first trip is likewise in the region before it. Without `shapes`, the barriers are those of
 * sub-groups that rejoin, which may stand anywhere. */
static void add_at_overlaps(struct cpu_build *build, const struct ir_cfg *cfg,
                            const struct ir_shapes *shapes)
{
    const ir_blocks *blocks = &cfg->blocks;
    struct origins *origins = ARENA_NEW(build->scratch, struct origins, blocks->count);
    for (unsigned i = 0; i < blocks->count; i++) {
        const struct ir_block *block = blocks->items[i];
        for (unsigned p = 0; p < block->predecessors.count; p++)
            add_origins(&origins[i], &origins[block->predecessors.items[p]->number]);
        bool starts_region = i == 0 || cpu_starts_with_barrier(block->ref);
        if (!starts_region && (!shapes || is_together(shapes, block)) &&
            (origins[i].count > MAX_OVERLAP ||
             is_copied_at_length(build->scratch, cfg, block, origins[i].count))) {
            cpu_add_barrier_before(build, ir_first_non_phi(block->ref),
                                   shapes ? CPU_GROUP_BARRIER : CPU_SUB_GROUP_BARRIER);
            starts_region = true;
        }
        if (starts_region)
            origins[i] = (struct origins){{block}, 1};
    }
}

static void limit_overlap(struct cpu_build *build, const struct ir_shapes *shapes)
{
    add_at_overlaps(build, shapes->cfg, shapes);
}

/* A work-item that may hold a lock must not wait for the others. */
static void add_for_rejoining(struct cpu_build *build, const struct cpu_form *form)
{
    if (!form->kernel->yields) {
        ir_canonicalise(form->item, build->machine);
        cpu_isolate_barriers(build, form->item);
        add_at_overlaps(build, ir_cfg_create(build->scratch, form->item), NULL);
    }
    cpu_rejoin_after_trips(build, form->item);
}

/* Work-items that skip a barrier would wait at one of ours, and the group could go either way. */
static bool may_skip_barrier(const struct ir_shapes *shapes)
{
    for (unsigned i = 0; i < shapes->cfg->blocks.count; i++)
        if (shapes->blocks[i].partial && cpu_starts_with_barrier(shapes->cfg->blocks.items[i]->ref))
            return true;
    return false;
}

/* What the tests that lead to a barrier are made from. The whole group must agree on those. */
static struct map find_deciders(struct arena *arena, LLVMValueRef function)
{
    const struct ir_cfg *cfg = ir_cfg_create(arena, function);
    struct map found = {.arena = arena};
    ir_values pending = {0};
    for (unsigned i = 0; i < cfg->blocks.count; i++)
        if (cfg->blocks.items[i]->successors.count == 2 &&
            decides_barrier(cfg, cfg->blocks.items[i]))
            LIST_PUSH(arena, pending, LLVMGetCondition(cfg->blocks.items[i]->terminator));
    while (pending.count) {
        LLVMValueRef value = pending.items[--pending.count];
        if (!LLVMIsAInstruction(value) || map_get(&found, value))
            continue;
        map_put(&found, value, value);
        for (int k = 0; k < LLVMGetNumOperands(value); k++)
            LIST_PUSH(arena, pending, LLVMGetOperand(value, k));
    }
    return found;
}

static void add_all(struct cpu_build *build, const struct cpu_form *form)
{
    ir_canonicalise(form->item, build->machine);
    if (cpu_may_part(form))
        return;
    /* A barrier of the group's could part a sub-group's collective from its word. */
    adder *const adders[] = {form->kernel->has_sub_groups ? NULL : add_omitted,
                             form->kind == CPU_BUNDLE ? add_round_loops : NULL, limit_overlap};
    for (unsigned i = 0; i < COUNT_OF(adders); i++) {
        if (!adders[i])
            continue;
        cpu_isolate_barriers(build, form->item);
        struct map trusted =
            adders[i] == add_omitted ? find_deciders(build->scratch, form->item) : (struct map){0};
        const struct ir_shapes *shapes =
            cpu_shapes_across_barriers(&build->facts, form->item, IR_WHOLE_GROUP, &trusted);
        if (may_skip_barrier(shapes) ||
            cpu_may_wait_within_group(build->scratch, shapes->cfg, shapes->blocks))
            return;
        adders[i](build, shapes);
    }
}

void cpu_add_barriers(struct cpu_build *build, struct cpu_form *form)
{
    if (form->kernel->rejoins && cpu_may_part(form))
        add_for_rejoining(build, form);
    if (cpu_isolate_barriers(build, form->item).count)
        add_all(build, form);
    form->barrier_count = cpu_isolate_barriers(build, form->item).count;
}
