/* Choose how many registers each value of a region spans.
 *
 * A work-item's loop is usually one chain of dependent operations, which leaves the processor
 * waiting on latency. Running two or four vectors of work-items together gives it independent
 * chains, and shares the loop's uniform work between them. The limit is the register file.
 */
#include "codegen-cpu/build.h"
#include "codegen-cpu/plan/estimate.h"
#include "codegen-cpu/plan/one_lane.h"
#include "codegen-cpu/transform/order_chains.h"
#include "container/cpu_abi.h"

enum {
    MAX_PARTS = 4,
    MAX_STACKED = 8, /* vectors, over all rows: what two pipelines of four stages need */
    TILE_WIDTH = 16, /* the usual one */
    SHORT_ROW = 8,
    /* Of a first-level cache, at least. Rows are often a multiple of 4 KiB apart, and then it holds
     * a line from no more of them than this. */
    CACHE_WAYS = 8,
    SPILL_FACTOR = 3,
    SHORT_PASS = 40,
    HEAVY_PASS = 100,
    SHORT_CHAIN = 24, /* cycles */
    /* Beyond this, the copies no longer fit the cache of decoded instructions. */
    MAX_TOTAL_COST = 1600,
    MAX_PRIVATE_BYTES = 16 * 1024 /* for all lanes: half of a first-level cache */
};

/* Without a loop or a long chain, the processor overlaps one pass with the next by itself. */
static bool needs_company(struct cpu_estimate estimate)
{
    return estimate.has_loop || (estimate.cost >= SHORT_PASS && estimate.latency > SHORT_CHAIN);
}

static unsigned wanted_parts(const struct cpu_path *path, const struct cpu_region *region,
                             struct cpu_estimate estimate)
{
    if (2 * estimate.walking > estimate.cost)
        return 1; /* see CACHE_WAYS */
    if (estimate.reads_records)
        return estimate.has_loop ? 2 : 1; /* more addresses would not fit the general registers */
    /* Lanes that leave a loop early idle until the last one does, which is worth it for gathers. */
    if (estimate.has_divergent_loop)
        return 3 * estimate.gathering > estimate.cost ? MAX_PARTS : 2;
    if (estimate.has_loop)
        return MAX_PARTS;
    /* One vector of bytes moves too little to pay for a pass. */
    if (path->kernel->fuses_groups && estimate.cost < SHORT_PASS && estimate.widest_access &&
        estimate.widest_access < 4)
        return MAX_PARTS;
    /* Between barriers in a loop, passes are so short that starting one costs as much. */
    bool is_brief = region->repeats && !path->kernel->is_tiled && estimate.cost < 2 * SHORT_PASS;
    return (needs_company(estimate) ? 2 : 1) *
           (is_brief && path->kernel->report->width <= SHORT_ROW ? 2 : 1);
}

/* Along the path's own x or y; zero if there is none. */
static unsigned required_size(const struct cpu_path *path, unsigned dimension)
{
    unsigned other = cpu_is_on_columns(path) ? path->kernel->column_dimension : 0;
    if (dimension == 0 || dimension == other)
        dimension = other - dimension;
    return path->kernel->required_size[dimension];
}

/* At most. */
static unsigned sub_group_size(const struct cpu_kernel_state *kernel)
{
    return kernel->required_sub_group_size ? kernel->required_sub_group_size
                                           : CPU_MAX_SUB_GROUP_SIZE;
}

static unsigned choose_parts(const struct cpu_build *build, const struct cpu_path *path,
                             const struct cpu_region *region, struct cpu_estimate estimate)
{
    unsigned parts = wanted_parts(path, region, estimate);
    unsigned required = path->kernel->fuses_groups ? 0 : required_size(path, 0);
    unsigned lanes = path->kernel->report->width;
    /* Spilling costs little while the processor, which could do three operations in a cycle, waits
     * for a result. It gains nothing while it waits for the divider. */
    bool waits = 2 * estimate.latency >= estimate.cost && 2 * estimate.dividing < estimate.cost;
    unsigned room = build->target->registers * (waits ? SPILL_FACTOR : 1);
    unsigned pressure = estimate.pressure - (waits ? estimate.invariants : 0);
    while (parts > 1 &&
           (parts * pressure > room || parts * estimate.cost > MAX_TOTAL_COST ||
            (required && parts * lanes > required) ||
            (path->kernel->has_sub_groups && parts * lanes > sub_group_size(path->kernel)) ||
            path->lane_memory * parts * lanes > MAX_PRIVATE_BYTES))
        parts /= 2;
    return parts;
}

static void choose_rows(const struct cpu_build *build, const struct cpu_path *path,
                        struct cpu_region *region, struct cpu_estimate estimate)
{
    const unsigned required[] = {required_size(path, 0), required_size(path, 1)};
    unsigned lanes = path->kernel->report->width;
    unsigned width = required[0] && required[0] < TILE_WIDTH ? required[0] : TILE_WIDTH;
    if (!required[0] && path->kernel->longest_side && path->kernel->longest_side < TILE_WIDTH)
        width = SHORT_ROW;
    if (!path->kernel->is_tiled || region->bounds || estimate.reads_records || width < lanes ||
        !needs_company(estimate))
        return;
    region->row_parts = width / lanes;
    region->rows = MAX_STACKED / region->row_parts;
    /* The rows share some values, so the estimates are too high. */
    while (region->rows > 1 &&
           (region->rows * region->row_parts * estimate.pressure > 2 * build->target->registers ||
            region->rows * region->row_parts * estimate.cost > MAX_TOTAL_COST ||
            required[1] % region->rows))
        region->rows /= 2;
}

static void relieve_registers(struct cpu_build *build, const struct cpu_shapes *shapes,
                              struct cpu_estimate estimate)
{
    unsigned room = build->target->registers * 3 / 4;
    for (unsigned i = 0;
         estimate.pressure > build->target->registers && i < shapes->cfg->blocks.count; i++)
        if (shapes->cfg->blocks.items[i]->loop)
            cpu_order_chains(build, shapes, shapes->cfg->blocks.items[i]->ref,
                             (estimate.pressure + room - 1) / room);
}

unsigned cpu_lanes_for(const struct cpu_build *build, const struct cpu_kernel_state *kernel)
{
    unsigned lanes = build->target->lanes;
    if (build->options->lanes)
        return build->options->lanes < lanes ? build->options->lanes : lanes;
    if (kernel->has_sub_groups && sub_group_size(kernel) < lanes)
        return sub_group_size(kernel);
    if (kernel->fuses_groups || kernel->columns.vectorised || lanes <= SHORT_ROW)
        return lanes;
    if (kernel->required_size[0])
        return kernel->required_size[0] <= SHORT_ROW ? SHORT_ROW : lanes;
    /* Work-items have an element each in a tile, which may also have a border. */
    bool has_small_tiles =
        kernel->is_tiled && kernel->longest_side >= SHORT_ROW / 2 && kernel->longest_side < lanes;
    return has_small_tiles ? SHORT_ROW : lanes;
}

static bool only_transposes(struct cpu_build *build, const struct cpu_path *path,
                            struct cpu_estimate estimate)
{
    return path->kernel->report->width > CACHE_WAYS && !path->kernel->columns.vectorised &&
           !needs_company(estimate) && cpu_walks_columns(build, path);
}

/* A bundle's groups take the place of parts. */
static void choose_bundle_rows(struct cpu_build *build, struct cpu_path *path)
{
    path->step = path->kernel->report->width;
    for (unsigned r = 0; r < path->regions.count; r++) {
        struct cpu_region *region = &path->regions.items[r];
        struct cpu_estimate estimate = cpu_estimate_region(
            build->scratch, cpu_analyse_shapes(build->scratch, region->scalar, CPU_ALONG_X));
        region->parts = region->row_parts = 1;
        region->rows = needs_company(estimate) ? build->target->registers / 2 / path->groups : 1;
        while (region->rows > 1 && (region->rows * estimate.pressure > build->target->registers ||
                                    region->rows * estimate.cost > MAX_TOTAL_COST ||
                                    path->kernel->required_size[1] % region->rows))
            region->rows /= 2;
        if (build->notes)
            text_format(build->notes, "; %s: latency %u, cost %u, pressure %u, %u rows\n",
                        ir_name(region->scalar), estimate.latency, estimate.cost, estimate.pressure,
                        region->rows);
    }
}

void cpu_choose_width(struct cpu_build *build, struct cpu_path *path)
{
    if (cpu_is_bundle(path)) {
        choose_bundle_rows(build, path);
        return;
    }
    struct cpu_kernel_report *report = path->kernel->report;
    unsigned forced = build->options->lanes;
    report->width = cpu_lanes_for(build, path->kernel);
    for (unsigned r = 0; r < path->regions.count; r++) {
        struct cpu_region *region = &path->regions.items[r];
        const struct cpu_shapes *shapes =
            cpu_analyse_shapes(build->scratch, region->scalar, CPU_ALONG_X);
        struct cpu_estimate estimate = cpu_estimate_region(build->scratch, shapes);
        if (!forced && cpu_choose_one_lane(build, path, shapes, estimate))
            return;
        if (!forced && only_transposes(build, path, estimate))
            report->width = CACHE_WAYS;
        relieve_registers(build, shapes, estimate);
        region->is_large = estimate.cost > MAX_TOTAL_COST;
        region->parts =
            forced ? forced / report->width : choose_parts(build, path, region, estimate);
        region->is_heavy = estimate.cost >= HEAVY_PASS && 4 * estimate.gathering < estimate.cost;
        choose_rows(build, path, region, estimate);
        if (region->parts * report->width > path->step)
            path->step = region->parts * report->width;
        if (build->notes)
            text_format(build->notes, "; %s: latency %u, cost %u, pressure %u, %u x %u lanes\n",
                        ir_name(region->scalar), estimate.latency, estimate.cost, estimate.pressure,
                        region->parts, report->width);
    }
    report->step = path->step;
}
