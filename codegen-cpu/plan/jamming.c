/* Choose what runs together, along each axis, and the order of the loops over work-items.
 *
 * A work-item's loop is usually one chain of dependent operations, which leaves the processor
 * waiting on latency. Its neighbours give it independent chains, and share the work that they have
 * in common:
 *
 *   along x, as further vectors side by side: the parts;
 *   along y, as jammed rows, which share such loads as a matrix's column;
 *   along the groups, as a bundle, which fills a common tile once.
 *
 * The limits are the same for all three: the registers, and the size of the code.
 */
#include "codegen-cpu/analysis/neighbours.h"
#include "codegen-cpu/plan/plan.h"
#include "codegen-cpu/regions/barriers.h"
#include "container/cpu_abi.h"

enum {
    MAX_GROUPS = 4,
    MAX_VECTORS = 8, /* over all of a tile's rows: what two pipelines of four stages need */
    ROWS_IN_BAND = 4,
    TILE_WIDTH = 16, /* the usual one */
    SHORT_ROW = 8,
    SPILL_FACTOR = 3,
    FAR_ARRAYS_FACTOR = 16, /* they then fit a second-level cache */
    MAX_ADDED_INSTRUCTIONS = 2000
};

/* Each copy takes so much of the room. A room of 0 is no limit. */
struct limit {
    uint64_t each, room;
};

/* Returns the largest power of two up to `wanted` that keeps within the limits, or 0. */
static unsigned most_that_fit(unsigned wanted, const struct limit *limits, size_t count)
{
    for (size_t i = 0; i < count; i++)
        while (limits[i].room && wanted * limits[i].each > limits[i].room)
            wanted /= 2;
    return wanted;
}

#define MOST_THAT_FIT(wanted, ...)                                                                 \
    most_that_fit(wanted, (struct limit[]){__VA_ARGS__}, COUNT_OF(((struct limit[]){__VA_ARGS__})))

/* A wish stands in for a choice that is free. */
static unsigned chosen(unsigned wish, unsigned count)
{
    count = wish ? wish : count;
    return count ? count : 1;
}

/* Along the form's own x or y; zero if there is none. */
static unsigned required_size(const struct cpu_planner *self, unsigned dimension)
{
    unsigned other = self->form->kind == CPU_COLUMNS ? self->whole->column_dimension : 0;
    if (dimension == 0 || dimension == other)
        dimension = other - dimension;
    return self->form->kernel->required_size[dimension];
}

/* A pass should move a cache line of each buffer, for one prefetch and one address. */
unsigned cpu_parts_to_stream(const struct cpu_planner *self)
{
    struct cpu_estimate estimate = self->estimate;
    bool streams = self->whole->fuses_groups && !estimate.has_loop && !estimate.scattered &&
                   estimate.cost < CPU_SHORT_PASS && estimate.widest_access >= 4;
    return streams && estimate.widest_access * self->whole->lanes < CPU_CACHE_LINE ? 2 : 1;
}

static unsigned wanted_parts(const struct cpu_planner *self)
{
    struct cpu_estimate estimate = self->estimate;
    if (2 * estimate.walking > estimate.work)
        return 1; /* see cache_ways */
    if (estimate.reads_records)
        return estimate.has_loop ? 2 : 1; /* more addresses would not fit the general registers */
    /* Lanes that leave a loop early idle until the last one does, which is worth it for gathers. */
    if (estimate.has_divergent_loop)
        return 3 * estimate.gathering > estimate.work ? CPU_MAX_PARTS : 2;
    if (estimate.has_masked_loop && !self->build->target->has_mask_registers &&
        estimate.work <= (uint64_t)CPU_TRIPS * estimate.cost)
        return 2; /* its masks take vector registers, and no inner loop makes up for that */
    if (estimate.has_loop)
        return CPU_MAX_PARTS;
    /* One vector of bytes moves too little to pay for a pass. */
    if (self->whole->fuses_groups && estimate.cost < CPU_SHORT_PASS && estimate.widest_access &&
        estimate.widest_access < 4)
        return CPU_MAX_PARTS;
    if (cpu_parts_to_stream(self) > 1)
        return cpu_parts_to_stream(self);
    /* Between barriers in a loop, passes are so short that starting one costs as much. */
    bool is_brief = self->region->repeats && !self->form->kernel->is_tiled &&
                    estimate.cost < 2 * CPU_SHORT_PASS;
    return (cpu_needs_company(estimate) ? 2 : 1) *
           (is_brief && self->whole->lanes <= SHORT_ROW ? 2 : 1);
}

static unsigned choose_parts(const struct cpu_planner *self)
{
    const struct cpu_target *target = self->build->target;
    const struct cpu_kernel_state *kernel = self->form->kernel;
    struct cpu_estimate estimate = self->estimate;
    unsigned lanes = self->whole->lanes;
    if (self->build->wishes.step)
        return self->build->wishes.step / lanes;
    /* Spilling costs little while the processor, which could do three operations in a cycle, waits
     * for a result. It gains nothing while it waits for the divider. */
    bool waits = 2 * estimate.latency >= estimate.cost && 2 * estimate.dividing < estimate.work;
    return chosen(
        self->build->wishes.parts,
        MOST_THAT_FIT(wanted_parts(self),
                      {estimate.pressure - (waits ? estimate.invariants : 0),
                       (uint64_t)target->registers * (waits ? SPILL_FACTOR : 1)},
                      {estimate.size, target->costs->largest_pass},
                      {self->form->lane_memory * lanes,
                       (uint64_t)target->costs->private_bytes * (waits ? FAR_ARRAYS_FACTOR : 1)},
                      {lanes, self->whole->fuses_groups ? 0 : required_size(self, 0)},
                      {lanes, cpu_largest_sub_group(kernel)}));
}

/* `registers` may be more than there are, since the rows share some values. */
static void jam_tile_rows(const struct cpu_planner *self, unsigned wanted, unsigned parts,
                          unsigned registers)
{
    unsigned height = required_size(self, 1);
    self->schedule->row_parts = parts;
    self->schedule->rows =
        chosen(self->build->wishes.rows,
               MOST_THAT_FIT(cpu_needs_company(self->estimate) ? wanted : 1,
                             {(uint64_t)parts * self->estimate.pressure, registers},
                             {(uint64_t)parts * self->estimate.cost,
                              self->build->target->costs->largest_pass},
                             {1, height & -height}));
}

/* A tile's rows are a vector or two long. With the rows as the inner loop, there is less overhead,
 * and what depends on x alone, such as a column of a matrix, can stay in registers. */
static void plan_tile(const struct cpu_planner *self)
{
    unsigned required = required_size(self, 0), lanes = self->whole->lanes;
    uint64_t side = self->form->kernel->longest_side;
    unsigned width = required && required < TILE_WIDTH ? required : TILE_WIDTH;
    /* With no array to go by, one vector for each row suits both the usual widths. */
    if (!required &&
        (side ? side < TILE_WIDTH
              : self->estimate.has_loop && !self->form->barrier_count && lanes == SHORT_ROW))
        width = SHORT_ROW;
    self->schedule->order = CPU_DOWN_THE_GROUP;
    /* A second walk down the tile would find few of its lines left in the cache. */
    if (self->schedule->parts == 1 && !self->build->wishes.parts && !self->build->wishes.step &&
        !cpu_needs_company(self->estimate) && width == 2 * lanes &&
        2 * self->estimate.pressure <= self->build->target->registers)
        self->schedule->parts = 2;
    if (!self->estimate.reads_records && width >= lanes)
        jam_tile_rows(self, MAX_VECTORS / (width / lanes), width / lanes,
                      2 * self->build->target->registers);
}

struct survey {
    bool walks_columns;
    unsigned cost, common_cost; /* of the loops, and of their part that is the same in each row */
    unsigned sums;              /* registers that each row carries round them */
};

static struct survey survey_rows(const struct cpu_planner *self)
{
    const struct ir_shapes *along_x = self->shapes;
    const struct ir_shapes *along_y =
        ir_shapes_of(&self->build->facts, self->region->scalar, IR_ALONG_Y);
    struct survey survey = {0};
    for (unsigned i = 0; i < along_x->cfg->blocks.count; i++) {
        const struct ir_block *block = along_x->cfg->blocks.items[i];
        IR_EACH_INSTRUCTION (instruction, block->ref) {
            survey.walks_columns |= cpu_walks_column(along_x, along_y, instruction);
            unsigned cost =
                block->loop ? cpu_cost_of(self->build->target->costs, along_x, instruction) : 0;
            survey.cost += cost;
            if (ir_is_uniform(along_x, instruction))
                continue;
            if (ir_is_uniform(along_y, instruction))
                survey.common_cost += cost;
            else if (LLVMIsAPHINode(instruction) && ir_is_loop_header(block))
                survey.sums += cpu_registers_for(along_x, instruction);
        }
    }
    return survey;
}

static bool can_run_in_bands(const struct cpu_planner *self)
{
    static const unsigned within_group[] = {CPU_LOCAL_ID + 1, CPU_LOCAL_ID + 2, CPU_GROUP_ID + 1};
    const struct cpu_region *region = self->region;
    for (unsigned i = 0; i < COUNT_OF(within_group); i++)
        if (cpu_reads(region->scalar, within_group[i]) ||
            (region->bounds && cpu_reads(region->bounds, within_group[i])))
            return false;
    if (self->whole->prefers_columns && self->form->kind != CPU_COLUMNS)
        return false;
    return self->whole->fuses_groups && !region->border && !cpu_has_strips(self->of_form) &&
           cpu_reads(region->scalar, CPU_GLOBAL_ID + 1);
}

bool cpu_walks_columns(const struct cpu_planner *self)
{
    return can_run_in_bands(self) && survey_rows(self).walks_columns;
}

/* Bands pay if an access is contiguous along y and not along x, as in a transposition, or if the
 * rows have much of a loop's work in common, as in a matrix product. */
static void plan_bands(const struct cpu_planner *self)
{
    const struct cpu_target *target = self->build->target;
    struct cpu_region_schedule *schedule = self->schedule;
    struct survey survey = survey_rows(self);
    unsigned cost = ROWS_IN_BAND * survey.cost - (ROWS_IN_BAND - 1) * survey.common_cost;
    unsigned parts = MOST_THAT_FIT(
        schedule->parts, {(uint64_t)ROWS_IN_BAND * chosen(0, survey.sums), target->registers / 2},
        {cost, target->costs->largest_pass / 2});
    bool shares = parts && survey.common_cost && 5 * survey.common_cost >= survey.cost;
    unsigned rows = chosen(self->build->wishes.rows, shares ? ROWS_IN_BAND : 1),
             wish = self->build->wishes.order;
    if (wish ? wish - 1 != CPU_IN_BANDS : !survey.walks_columns && rows == 1)
        return;
    schedule->order = CPU_IN_BANDS;
    schedule->rows = rows;
    schedule->row_parts = chosen(0, parts);
}

void cpu_plan_jamming(const struct cpu_planner *self)
{
    unsigned registers = self->build->target->registers, wish = self->build->wishes.order;
    LLVMValueRef bounds = self->region->bounds;
    bool is_tile = self->form->kernel->is_tiled &&
                   !(bounds && (self->region->is_idle || cpu_reads_row(bounds) ||
                                cpu_reads(bounds, CPU_ITEM)));
    if (self->form->kind == CPU_BUNDLE) {
        /* Its groups take the place of parts. */
        self->schedule->parts = 1;
        self->schedule->order = is_tile ? CPU_DOWN_THE_GROUP : CPU_ROW_BY_ROW;
        jam_tile_rows(self, registers / 2 / self->whole->groups, 1, registers);
        return;
    }
    self->schedule->parts = choose_parts(self);
    if (is_tile && (!wish || wish - 1 == CPU_DOWN_THE_GROUP))
        plan_tile(self);
    else if (can_run_in_bands(self))
        plan_bands(self);
}

/* Rows that would take a loop, or much of their work, one after another gain nothing. */
bool cpu_rows_gain(const struct ir_dependence *differs)
{
    unsigned serial = 0;
    for (unsigned i = 0; i < differs->cfg->blocks.count; i++) {
        if (!differs->guarded[i])
            continue;
        if (ir_is_loop_header(differs->cfg->blocks.items[i]))
            return false;
        IR_EACH_INSTRUCTION (instruction, differs->cfg->blocks.items[i]->ref)
            serial++;
    }
    return 2 * serial < differs->dependent.count;
}

bool cpu_might_bundle(struct cpu_build *build, const struct cpu_kernel_state *kernel)
{
    LLVMValueRef item = kernel->forms[CPU_ONE_LANE].item;
    if (cpu_refusal_by_options(build->options) || build->wishes.step || !cpu_is_tiled(kernel) ||
        kernel->required_size[0] % cpu_lanes_for(build, kernel) ||
        cpu_reads(item, CPU_WORKSPACE_SIZE))
        return false;
    /* There is no room to copy a `local` argument, whose size is not known. */
    for (unsigned i = CPU_FIRST_ARGUMENT; i < LLVMCountParams(item); i++)
        if (LLVMTypeOf(LLVMGetParam(item, i)) == LLVMTypeOf(LLVMGetParam(item, CPU_LOCAL_MEMORY)) &&
            cpu_reads(item, i))
            return false;
    ir_values all = ir_instructions(build->scratch, item);
    for (unsigned i = 0; i < all.count; i++)
        if (ir_calls(all.items[i], CPU_BARRIER) && cpu_is_in_loop(build->scratch, all.items[i]))
            return true;
    return false;
}

/* With one load for each multiplication, a group of a matrix product on its own is bound by loads.
 */
static bool shares_local_loads(const struct ir_dependence *differs)
{
    ir_values all = ir_instructions(differs->arena, differs->cfg->function);
    for (unsigned i = 0; i < all.count; i++)
        if (LLVMIsALoadInst(all.items[i]) && cpu_reaches_local_memory(all.items[i]) &&
            !ir_depends(differs, all.items[i]) && ir_cfg_block_of(differs->cfg, all.items[i])->loop)
            return true;
    return false;
}

/* The registers for a group's running values, such as sums, in the loop that has most. */
static unsigned carried_registers(const struct cpu_build *build,
                                  const struct ir_dependence *differs)
{
    unsigned most = 0;
    for (unsigned i = 0; i < differs->cfg->blocks.count; i++) {
        unsigned bytes = 0;
        IR_EACH_PHI (phi, differs->cfg->blocks.items[i]->ref)
            if (ir_is_loop_header(differs->cfg->blocks.items[i]) && ir_depends(differs, phi))
                bytes += (unsigned)LLVMStoreSizeOfType(build->layout, LLVMTypeOf(phi));
        most = bytes / 4 > most ? bytes / 4 : most;
    }
    return most;
}

void cpu_plan_bundle(struct cpu_build *build, struct cpu_kernel_state *kernel)
{
    struct cpu_schedule *schedule = &kernel->schedule;
    struct ir_dependence differs;
    if (!cpu_compare_groups(&build->facts, kernel->forms[CPU_BUNDLE].item, &differs))
        return;
    unsigned size = differs.dependent.count;
    schedule->groups =
        chosen(build->wishes.groups,
               MOST_THAT_FIT(shares_local_loads(&differs) ? MAX_GROUPS : 1,
                             {carried_registers(build, &differs), build->target->registers / 2},
                             {size, size + MAX_ADDED_INSTRUCTIONS}));
    schedule->forms[CPU_BUNDLE].is_used = schedule->groups > 1;
    /* With short groups, the kernel cannot tell where the row of whole ones ends. */
    schedule->repeats_group =
        schedule->groups > 2 && !kernel->allows_short_groups && cpu_can_repeat_group(&differs);
}
