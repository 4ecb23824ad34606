#include "codegen-cpu/plan/one_lane.h"

#include "codegen-cpu/analysis/walk.h"
#include "codegen-cpu/plan/cost.h"
#include "ir/passes.h"

enum {
    FILLING_COST = 4,      /* of a loop that only clears an array */
    MOST_OUTSIDE_LOOPS = 4 /* arithmetic, as a multiple of one trip of each */
};

static bool is_innermost(const struct ir_cfg *cfg, const struct ir_loop *loop)
{
    for (unsigned i = loop->header->number; i <= loop->latch->number; i++)
        if (cfg->blocks.items[i]->loop != loop)
            return false;
    return true;
}

struct traffic {
    unsigned cost, scattered;
    bool stores;
    LLVMValueRef scatter; /* a store among the scattered accesses */
};

static void add_traffic(const struct cpu_shapes *shapes, const struct ir_block *block,
                        struct traffic *traffic)
{
    IR_EACH_INSTRUCTION (instruction, block->ref) {
        unsigned cost = cpu_cost_of(shapes, instruction);
        traffic->cost += cost;
        traffic->stores |= LLVMIsAStoreInst(instruction) != NULL;
        if (!ir_is_plain_access(instruction) || cpu_is_dense(shapes, instruction))
            continue;
        traffic->scattered += cost;
        if (LLVMIsAStoreInst(instruction))
            traffic->scatter = instruction;
    }
}

/* Returns a scatter in an innermost loop, if every such loop has one, and does little else but
 * gather. No one knows which of them runs longest. */
static LLVMValueRef find_ruling_scatter(const struct cpu_shapes *shapes)
{
    const ir_blocks *blocks = &shapes->cfg->blocks;
    struct traffic loops = {0}, rest = {0};
    for (unsigned i = 0; i < blocks->count; i++) {
        const struct ir_loop *loop = blocks->items[i]->loop;
        if (!ir_is_loop_header(blocks->items[i]) || !is_innermost(shapes->cfg, loop)) {
            add_traffic(shapes, blocks->items[i], &rest);
            continue;
        }
        struct traffic own = {0};
        for (unsigned k = i; k <= loop->latch->number; k++)
            add_traffic(shapes, blocks->items[k], &own);
        bool only_fills = own.stores && own.cost <= FILLING_COST;
        if (!only_fills && (!own.scatter || 5 * own.scattered < 3 * own.cost))
            return NULL;
        loops.cost += own.cost;
        loops.scatter = own.scatter ? own.scatter : loops.scatter;
        i = loop->latch->number;
    }
    return rest.cost - rest.scattered <= MOST_OUTSIDE_LOOPS * loops.cost ? loops.scatter : NULL;
}

/* Whether most arithmetic in the source fills a whole register already. */
static bool is_written_in_vectors(const struct cpu_build *build, const struct cpu_path *one_lane)
{
    int balance = 0;
    for (unsigned r = 0; r < one_lane->regions.count; r++) {
        ir_values all = ir_instructions(build->scratch, one_lane->regions.items[r].scalar);
        for (unsigned i = 0; i < all.count; i++) {
            LLVMTypeRef type = LLVMTypeOf(all.items[i]);
            if (!LLVMIsABinaryOperator(all.items[i]) && !ir_calls(all.items[i], "llvm.fm"))
                continue;
            balance +=
                LLVMSizeOfTypeInBits(build->layout, type) >= 32ULL * build->target->lanes ? 1 : -1;
        }
    }
    return balance > 0;
}

/* LLVM's vectorisers then work within each work-item. Built-ins go element by element, and so do
 * tests such as `a.s0 == b.s0 || a.s1 == b.s1`, so there is work for them even in vector types. */
static bool keep_one_lane(struct cpu_build *build, struct cpu_kernel_state *kernel, const char *why,
                          LLVMValueRef cause, const char *passes)
{
    cpu_keep_one_lane(build, kernel,
                      arena_format(build->arena, "%s, so it is faster as it is", why), cause);
    for (unsigned r = 0; passes && r < kernel->one_lane.regions.count; r++)
        ir_run_on_function(kernel->one_lane.regions.items[r].scalar, passes, build->machine);
    return true;
}

bool cpu_choose_one_lane(struct cpu_build *build, const struct cpu_path *path,
                         const struct cpu_shapes *shapes, struct cpu_estimate estimate)
{
    static const char regroup[] =
        "simplifycfg<bonus-inst-threshold=4>,slp-vectorizer,vector-combine," IR_INSTCOMBINE;
    static const char vectorise_loops[] = "loop(indvars),loop-vectorize," IR_INSTCOMBINE;
    struct cpu_kernel_state *kernel = path->kernel;
    if (estimate.has_loop && estimate.pressure >= 2 * build->target->registers &&
        is_written_in_vectors(build, &kernel->one_lane))
        return keep_one_lane(build, kernel, "its own vector types fill the registers",
                             shapes->cfg->blocks.items[0]->terminator, regroup);
    if (path->regions.count > 1 || kernel->columns.vectorised)
        return false;

    /* A gather loads no faster than scalar code, and in sparse rows many lanes are idle. */
    if (estimate.ragged_walk && 5 * estimate.gathering >= 4 * estimate.cost)
        return keep_one_lane(
            build, kernel, "a divergent loop does little but gather along each work-item's own row",
            estimate.ragged_walk, NULL);
    LLVMValueRef scatter = find_ruling_scatter(shapes);
    if (scatter && cpu_walks_along(shapes, scatter))
        return keep_one_lane(build, kernel,
                             "a loop does little but load and store along each work-item's own row",
                             scatter, vectorise_loops);
    if (scatter && !build->target->has_mask_registers)
        return keep_one_lane(
            build, kernel,
            "a loop does little but gather and scatter, which takes an access for each lane here",
            scatter, NULL);
    if (!estimate.has_loop && estimate.field_store && estimate.fields > 2 * CPU_COST_GATHER &&
        4 * estimate.fields >= 3 * estimate.cost)
        return keep_one_lane(
            build, kernel,
            "it does little but load and store the fields of each work-item's own record",
            estimate.field_store, regroup);
    return false;
}
