/* Estimate the cycles of one trip of a loop, along its longest path that has no rare block and no
 * call. A shorter one only skips work, as at the border of a stencil or where no lane is on. */
#include "codegen-cpu/listing/code.h"
#include "codegen-cpu/listing/machine_model.h"
#include "codegen-cpu/target.h"

enum {
    LONGEST_ESTIMATED = 6000
};

/* The longest way from the start of a block back to its loop's header. */
struct way {
    unsigned length; /* in instructions; 0 if there is none */
    unsigned own;    /* those of the block, up to the branch that it takes */
    const struct code_block *next;
};

struct search {
    const struct code_loop *loop;
    struct map ways; /* by block */
};

static const struct way *way_from(struct search *search, const struct code_block *block);

static void try_way(struct search *search, struct way *best, unsigned own,
                    const struct code_block *next)
{
    if (!next || next->loop != search->loop || next->is_rare)
        return;
    bool ends = next == search->loop->header;
    unsigned rest = ends ? 0 : way_from(search, next)->length;
    if ((ends || rest) && own + rest > best->length)
        *best = (struct way){own + rest, own, next};
}

static const struct way *way_from(struct search *search, const struct code_block *block)
{
    struct way *way = map_get(&search->ways, block), best = {0};
    if (way)
        return way;
    /* It stays empty for now, which cuts any cycle that is no loop. */
    way = ARENA_NEW(search->ways.arena, struct way, 1);
    map_put(&search->ways, block, way);
    unsigned count = block->instructions.count;
    for (unsigned i = 0; i < count; i++)
        try_way(search, &best, i + 1, block->instructions.items[i]->target);
    if (!count || !block->instructions.items[count - 1]->is_jump)
        try_way(search, &best, count, block->next);
    if (!block->calls)
        *way = best;
    return way;
}

static double estimate_cycles(const struct code_loop *loop, const struct cpu_target *target,
                              unsigned *count)
{
    if (loop->instructions > LONGEST_ESTIMATED)
        return 0;
    struct arena arena = {0};
    struct search search = {loop, {.arena = &arena}};
    struct text path = {0};
    *count = way_from(&search, loop->header)->length;
    for (const struct code_block *block = *count ? loop->header : NULL; block;) {
        const struct way *way = way_from(&search, block);
        for (unsigned i = 0; i < way->own; i++)
            text_format(&path, "%s\n", block->instructions.items[i]->text);
        block = way->next == loop->header ? NULL : way->next;
    }
    double cycles =
        *count ? machine_model_cycles(target->system->triple, target->tune, path.bytes) : 0;
    text_free(&path);
    arena_free(&arena);
    return cycles;
}

struct cpu_loop_estimate code_estimate(const struct code_loop *loop, enum cpu_isa isa,
                                       struct arena *arena)
{
    struct cpu_loop_estimate estimate = {.where = code_place_of(loop, arena),
                                         .is_over_items = !loop->exit.is_kernels,
                                         .items = loop->mark.items,
                                         .model = cpu_target_of(isa)->tune};
    if (!loop->holds_usual_loop)
        estimate.cycles = estimate_cycles(loop, cpu_target_of(isa), &estimate.instructions);
    return estimate;
}
