/* Find the kernels that could be vectorised, but are faster one work-item at a time. */
#include "codegen-cpu/analysis/neighbours.h"
#include "codegen-cpu/plan/plan.h"

enum {
    MOST_LANE_STEPS = 2048, /* each is a branch, and LLVM's time grows faster than they do */
    MOST_SELDOM_RUN = 1000, /* the cost of a region that is worth widening for odd launches */
    LONGEST_ROW_STEP = 4,   /* elements */
    FILLING_COST = 4,       /* of a loop that only clears an array */
    MOST_OUTSIDE_LOOPS = 4  /* arithmetic, as a multiple of one trip of each */
};

static bool is_innermost(const struct ir_cfg *cfg, const struct ir_loop *loop)
{
    for (unsigned i = loop->header->number; i <= loop->latch->number; i++)
        if (cfg->blocks.items[i]->loop != loop)
            return false;
    return true;
}

static bool stays_in_row(const struct ir_shapes *shapes, LLVMValueRef access)
{
    int64_t distance =
        cpu_distance_per_trip(shapes, ir_cfg_block_of(shapes->cfg, access)->loop, access);
    return distance && distance <= LONGEST_ROW_STEP * ir_access_size(access);
}

struct traffic {
    unsigned cost, scattered;
    bool stores, has_columns;
    LLVMValueRef scatter; /* a store among the scattered accesses */
};

static void add_traffic(const struct cpu_costs *costs, const struct ir_shapes *shapes,
                        const struct ir_block *block, struct traffic *traffic)
{
    IR_EACH_INSTRUCTION (instruction, block->ref) {
        unsigned cost = cpu_cost_of(costs, shapes, instruction);
        traffic->cost += cost;
        traffic->stores |= LLVMIsAStoreInst(instruction) != NULL;
        traffic->has_columns |= cpu_goes_down_columns(shapes, instruction);
        if (!ir_is_plain_access(instruction) || cpu_is_dense(shapes, instruction))
            continue;
        traffic->scattered += cost;
        if (LLVMIsAStoreInst(instruction))
            traffic->scatter = instruction;
    }
}

/* Returns a scatter in an innermost loop, if every such loop has one, and does little else but
 * gather. No one knows which of them runs longest. */
static LLVMValueRef find_ruling_scatter(const struct cpu_costs *costs,
                                        const struct ir_shapes *shapes)
{
    const ir_blocks *blocks = &shapes->cfg->blocks;
    struct traffic loops = {0}, rest = {0};
    for (unsigned i = 0; i < blocks->count; i++) {
        const struct ir_loop *loop = blocks->items[i]->loop;
        if (!ir_is_loop_header(blocks->items[i]) || !is_innermost(shapes->cfg, loop)) {
            add_traffic(costs, shapes, blocks->items[i], &rest);
            continue;
        }
        struct traffic own = {0};
        for (unsigned k = i; k <= loop->latch->number; k++)
            add_traffic(costs, shapes, blocks->items[k], &own);
        bool only_fills = own.stores && own.cost <= FILLING_COST;
        if (!only_fills && (!own.scatter || own.has_columns || 5 * own.scattered < 3 * own.cost))
            return NULL;
        loops.cost += own.cost;
        loops.scatter = own.scatter ? own.scatter : loops.scatter;
        i = loop->latch->number;
    }
    return rest.cost - rest.scattered <= MOST_OUTSIDE_LOOPS * loops.cost ? loops.scatter : NULL;
}

/* Whether most arithmetic in the source fills a whole register already. */
static bool is_written_in_vectors(const struct cpu_build *build, const struct cpu_form *one_lane)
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

static bool refuse(const struct cpu_planner *self, enum cpu_refusal refusal, LLVMValueRef cause,
                   enum cpu_tuning tuning)
{
    cpu_refuse(self->build, self->form->kernel, refusal, cause);
    self->whole->tuning = tuning;
    return true;
}

/* How many times the widened instruction does something for each lane in turn. */
static unsigned rounds_of_lanes(const struct cpu_planner *self, LLVMValueRef instruction)
{
    if (!ir_is_plain_access(instruction))
        return ir_runs_per_lane(instruction) && !ir_calls(instruction, CPU_LANES);
    if (cpu_is_dense(self->shapes, instruction) ||
        (LLVMIsALoadInst(instruction) && self->build->target->has_gather))
        return 0;
    /* Words move four at a time. */
    LLVMTypeRef type = ir_accessed_type(instruction);
    bool is_small = LLVMSizeOfTypeInBits(self->build->layout, ir_scalar_type(type)) < 32;
    return is_small && type != ir_scalar_type(type) ? LLVMGetVectorSize(type) : 1;
}

/* Returns one such instruction, if they are so many that the vector form would be huge, and so much
 * of the work that it would gain little. */
static LLVMValueRef find_code_explosion(const struct cpu_planner *self)
{
    const struct cpu_costs *costs = self->build->target->costs;
    ir_values all = ir_instructions(self->build->scratch, self->region->scalar);
    LLVMValueRef example = NULL;
    uint64_t steps = 0, wish = self->build->wishes.step;
    for (unsigned i = 0; i < all.count; i++) {
        unsigned rounds = rounds_of_lanes(self, all.items[i]);
        steps += (uint64_t)rounds * (wish ? wish : self->whole->lanes);
        example = rounds ? all.items[i] : example;
    }
    uint64_t work = cpu_cost_of_blocks(costs, self->shapes, 0, self->shapes->cfg->blocks.count - 1);
    if (self->form->kernel->is_seldom_run && work > MOST_SELDOM_RUN)
        return all.items[0];
    return steps > MOST_LANE_STEPS && steps > work / 8 ? example : NULL;
}

void cpu_plan_one_lane(struct cpu_build *build, struct cpu_kernel_state *kernel)
{
    (void)build;
    struct cpu_schedule *schedule = &kernel->schedule;
    if (kernel->is_seldom_run)
        schedule->tuning = CPU_UNTUNED;
    if (kernel->general && schedule->forms[CPU_ROWS].is_used && !schedule->has_rival)
        schedule->forms[CPU_ONE_LANE].is_used = false;
}

bool cpu_prefer_one_lane(const struct cpu_planner *self)
{
    const struct cpu_target *target = self->build->target;
    struct cpu_estimate estimate = self->estimate;
    LLVMValueRef explosion = find_code_explosion(self);
    if (explosion)
        return refuse(self, CPU_REFUSED_TOO_LARGE, explosion, CPU_VECTORISE_LOOPS);
    if (self->build->wishes.step)
        return false;
    /* Built-ins go element by element, and so do tests such as `a.s0 == b.s0 || a.s1 == b.s1`, so
     * there are scalars to regroup even here. */
    if (estimate.has_loop && estimate.pressure >= 2 * target->registers &&
        is_written_in_vectors(self->build, &self->form->kernel->forms[CPU_ONE_LANE]))
        return refuse(self, CPU_REFUSED_OWN_VECTORS, self->shapes->cfg->blocks.items[0]->terminator,
                      CPU_REGROUP_SCALARS);
    if (self->form->regions.count > 1 || self->whole->forms[CPU_COLUMNS].is_used)
        return false;

    /* A gather loads no faster than scalar code, and in sparse rows many lanes are idle. */
    if (estimate.ragged_walk && 5 * estimate.gathering >= 4 * estimate.work)
        return refuse(self, CPU_REFUSED_RAGGED_ROWS, estimate.ragged_walk, CPU_UNROLL_ROWS);
    LLVMValueRef scatter = find_ruling_scatter(target->costs, self->shapes);
    if (scatter && stays_in_row(self->shapes, scatter))
        return refuse(self, CPU_REFUSED_OWN_ROWS, scatter, CPU_VECTORISE_LOOPS);
    if (scatter && !target->has_mask_registers)
        return refuse(self, CPU_REFUSED_SCATTERS, scatter, CPU_REGROUP_SCALARS);
    if (!estimate.has_loop && estimate.field_store &&
        estimate.fields > 2ULL * target->costs->gather && 4 * estimate.fields >= 3 * estimate.work)
        return refuse(self, CPU_REFUSED_OWN_RECORDS, estimate.field_store, CPU_REGROUP_SCALARS);
    return false;
}
