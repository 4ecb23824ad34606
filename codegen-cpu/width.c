/* Choose how many registers each value of a region spans.
 *
 * A work-item's loop is usually one chain of dependent operations, which leaves the processor
 * waiting on latency. Running two or four vectors of work-items together gives it independent
 * chains, and shares the loop's uniform work between them. The limit is the register file.
 */
#include "codegen-cpu/build.h"
#include "codegen-cpu/cost.h"
#include "codegen-cpu/order_chains.h"
#include "codegen-cpu/walk.h"
#include "ir/passes.h"

enum {
    MAX_PARTS = 4,
    MAX_STACKED = 8, /* vectors, over all rows: what two pipelines of four stages need */
    TILE_WIDTH = 16, /* the usual one */
    SHORT_ROW = 8,
    SPILL_FACTOR = 3,
    SHORT_PASS = 40,
    SHORT_CHAIN = 24, /* cycles */
    /* Beyond this, the copies no longer fit the cache of decoded instructions. */
    MAX_TOTAL_COST = 1600,
    MAX_PRIVATE_BYTES = 16 * 1024 /* for all lanes: half of a first-level cache */
};

struct estimate {
    unsigned cost, pressure;
    unsigned invariants; /* of that pressure, what a loop only reads, and could from memory */
    unsigned latency;    /* of the longest chain of operations */
    bool has_loop, has_divergent_loop;
    unsigned gathering;       /* of the cost, loads from anywhere */
    LLVMValueRef ragged_walk; /* a load along each work-item's own row, in a divergent loop */
    bool reads_records;       /* each lane loads vectors from an address of its own */
};

/* The most registers that are live at once in `block`, given those live at its end. */
static unsigned pressure_in(struct arena *arena, const struct cpu_shapes *shapes,
                            const struct ir_block *block, ir_values live_out)
{
    struct map live = {.arena = arena};
    unsigned now = 0;
    for (unsigned i = 0; i < live_out.count; i++) {
        now += map_get(&live, live_out.items[i]) ? 0 : cpu_registers_for(shapes, live_out.items[i]);
        map_put(&live, live_out.items[i], live_out.items[i]);
    }
    unsigned most = now;
    for (LLVMValueRef instruction = block->terminator; instruction && !LLVMIsAPHINode(instruction);
         instruction = LLVMGetPreviousInstruction(instruction)) {
        if (map_get(&live, instruction))
            now -= cpu_registers_for(shapes, instruction);
        for (int k = 0; k < LLVMGetNumOperands(instruction); k++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, k);
            if (!LLVMIsAInstruction(operand) || map_get(&live, operand))
                continue;
            map_put(&live, operand, operand);
            now += cpu_registers_for(shapes, operand);
        }
        most = now > most ? now : most;
    }
    return most;
}

static bool is_used_in(const struct ir_cfg *cfg, LLVMValueRef value, const struct ir_loop *loop)
{
    IR_EACH_USE (use, value)
        if (ir_loop_contains(loop, ir_cfg_block_of(cfg, LLVMGetUser(use))))
            return true;
    return false;
}

/* A value that only passes through a loop can be spilled around it for free, and is left out. */
static ir_values *find_live_out(struct arena *arena, const struct cpu_shapes *shapes)
{
    const struct ir_cfg *cfg = shapes->cfg;
    ir_values *live_out = ARENA_NEW(arena, ir_values, cfg->blocks.count);
    LLVMValueRef *visited = ARENA_NEW(arena, LLVMValueRef, cfg->blocks.count);
    ir_values all = ir_instructions(arena, cfg->function);
    ir_blocks live_in = {0};
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef value = all.items[i];
        for (int k = 0; LLVMIsAPHINode(value) && k < LLVMGetNumOperands(value); k++) {
            const struct ir_block *from = ir_cfg_block(cfg, LLVMGetIncomingBlock(value, k));
            LIST_PUSH(arena, live_out[from->number], LLVMGetOperand(value, k));
        }
        if (!cpu_registers_for(shapes, value))
            continue;
        ir_live_in_blocks(arena, cfg, value, visited, &live_in);
        for (unsigned b = 0; b < live_in.count; b++) {
            for (unsigned p = 0; p < live_in.items[b]->predecessors.count; p++) {
                const struct ir_block *from = live_in.items[b]->predecessors.items[p];
                if (!from->loop || is_used_in(cfg, value, from->loop))
                    LIST_PUSH(arena, live_out[from->number], value);
            }
        }
    }
    return live_out;
}

static unsigned invariants_in(const struct cpu_shapes *shapes, const struct ir_block *block,
                              ir_values live_out)
{
    struct map seen = {.arena = shapes->arena};
    unsigned registers = 0;
    for (unsigned i = 0; block->loop && i < live_out.count; i++) {
        LLVMValueRef value = live_out.items[i];
        if (LLVMIsAInstruction(value) && !map_get(&seen, value) &&
            !ir_loop_contains(block->loop, ir_cfg_block_of(shapes->cfg, value)))
            registers += cpu_registers_for(shapes, value);
        map_put(&seen, value, value);
    }
    return registers;
}

/* Returns when the result is ready, and enters that in `ready`. */
static unsigned schedule(struct map *ready, const struct cpu_shapes *shapes,
                         LLVMValueRef instruction)
{
    unsigned *time = ARENA_NEW(ready->arena, unsigned, 1);
    for (int k = 0; k < LLVMGetNumOperands(instruction); k++) {
        const unsigned *operand = map_get(ready, LLVMGetOperand(instruction, k));
        *time = operand && *operand > *time ? *operand : *time;
    }
    *time += cpu_latency_of(shapes, instruction);
    map_put(ready, instruction, time);
    return *time;
}

static void note_gather(struct estimate *estimate, const struct cpu_shapes *shapes,
                        const struct ir_loop *loop, LLVMValueRef load)
{
    int64_t size = (int64_t)LLVMStoreSizeOfType(ir_layout(shapes->cfg->function), LLVMTypeOf(load));
    estimate->gathering += cpu_cost_of(shapes, load);
    estimate->reads_records |= cpu_registers_for(shapes, load) >= 4;
    /* Smaller elements share their gathers: see widen/subword.c. */
    if (loop && shapes->blocks[loop->header->number].divergent_loop && size >= 4 &&
        cpu_walk_step(shapes, loop, ir_address_of(load)) == size)
        estimate->ragged_walk = load;
}

static struct estimate estimate_region(struct arena *arena, const struct cpu_shapes *shapes)
{
    const ir_blocks *blocks = &shapes->cfg->blocks;
    struct estimate estimate = {0};
    for (unsigned i = 0; i < blocks->count; i++) {
        /* A loop that only steps the group's counters, between barriers, does not count. */
        IR_EACH_INSTRUCTION (instruction, blocks->items[i]->ref)
            estimate.has_loop |= blocks->items[i]->loop && !cpu_is_uniform(shapes, instruction);
        estimate.has_divergent_loop |= shapes->blocks[i].divergent_loop;
    }
    struct map ready = {.arena = arena};
    const ir_values *live_out = find_live_out(arena, shapes);
    for (unsigned i = 0; i < blocks->count; i++) {
        if (cpu_is_rare(blocks->items[i])) {
            i = blocks->items[i]->subtree_end - 1;
            continue;
        }
        if (estimate.has_loop && !blocks->items[i]->loop)
            continue;
        IR_EACH_INSTRUCTION (instruction, blocks->items[i]->ref) {
            estimate.cost += cpu_cost_of(shapes, instruction);
            unsigned time = schedule(&ready, shapes, instruction);
            estimate.latency = time > estimate.latency ? time : estimate.latency;
            if (LLVMIsALoadInst(instruction) &&
                cpu_shape_of(shapes, ir_address_of(instruction)).kind == CPU_VARYING)
                note_gather(&estimate, shapes, blocks->items[i]->loop, instruction);
        }
        unsigned pressure = pressure_in(arena, shapes, blocks->items[i], live_out[i]);
        if (pressure > estimate.pressure) {
            estimate.pressure = pressure;
            estimate.invariants = invariants_in(shapes, blocks->items[i], live_out[i]);
        }
    }
    return estimate;
}

static unsigned choose_parts(const struct cpu_build *build, const struct cpu_path *path,
                             struct estimate estimate)
{
    /* Without a loop, the processor overlaps one short pass with the next by itself. Lanes that
     * leave a divergent loop early idle until the last one does, so it pays to stay narrower. */
    unsigned parts = MAX_PARTS;
    if (estimate.reads_records)
        parts = 1; /* the addresses would not fit the general registers */
    else if (!estimate.has_loop)
        parts = estimate.cost < SHORT_PASS ? 1 : 2;
    else if (estimate.has_divergent_loop)
        parts = 2;

    unsigned required = path->kernel->fuses_groups ? 0 : path->kernel->required_size[0];
    unsigned lanes = path->kernel->report->width;
    /* Spilling costs little while the processor, which could do three operations in a cycle, waits.
     */
    bool waits = 2 * estimate.latency >= estimate.cost;
    unsigned room = build->target->registers * (waits ? SPILL_FACTOR : 1);
    unsigned pressure = estimate.pressure - (waits ? estimate.invariants : 0);
    while (parts > 1 && (parts * pressure > room || parts * estimate.cost > MAX_TOTAL_COST ||
                         (required && parts * lanes > required) ||
                         path->lane_memory * parts * lanes > MAX_PRIVATE_BYTES))
        parts /= 2;
    return parts;
}

static void choose_rows(const struct cpu_build *build, const struct cpu_path *path,
                        struct cpu_region *region, struct estimate estimate)
{
    const unsigned *required = path->kernel->required_size, lanes = path->kernel->report->width;
    unsigned width = required[0] && required[0] < TILE_WIDTH ? required[0] : TILE_WIDTH;
    if (!required[0] && path->kernel->longest_side && path->kernel->longest_side < TILE_WIDTH)
        width = SHORT_ROW;
    if (!path->kernel->is_tiled || region->bounds || estimate.reads_records || width < lanes ||
        (!estimate.has_loop && estimate.cost < SHORT_PASS))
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

/* Built-ins work element by element, and so do tests such as `a.s0 == b.s0 || a.s1 == b.s1`. */
static void regroup_elements(const struct cpu_build *build, const struct cpu_path *one_lane)
{
    for (unsigned r = 0; r < one_lane->regions.count; r++)
        ir_run_on_function(
            one_lane->regions.items[r].scalar,
            "simplifycfg<bonus-inst-threshold=4>,slp-vectorizer,vector-combine," IR_INSTCOMBINE,
            build->machine);
}

static void relieve_registers(struct cpu_build *build, const struct cpu_shapes *shapes,
                              struct estimate estimate)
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
    if (kernel->fuses_groups || kernel->columns.vectorised || lanes <= SHORT_ROW)
        return lanes;
    if (kernel->required_size[0])
        return kernel->required_size[0] <= SHORT_ROW ? SHORT_ROW : lanes;
    /* Work-items have an element each in a tile, which may also have a border. */
    bool has_small_tiles =
        kernel->is_tiled && kernel->longest_side >= SHORT_ROW / 2 && kernel->longest_side < lanes;
    return has_small_tiles ? SHORT_ROW : lanes;
}

/* A bundle's groups take the place of parts. */
static void choose_bundle_rows(struct cpu_build *build, struct cpu_path *path)
{
    path->step = path->kernel->report->width;
    for (unsigned r = 0; r < path->regions.count; r++) {
        struct cpu_region *region = &path->regions.items[r];
        struct estimate estimate = estimate_region(
            build->scratch, cpu_analyse_shapes(build->scratch, region->scalar, CPU_ALONG_X));
        region->parts = region->row_parts = 1;
        bool waits = estimate.has_loop || estimate.latency > SHORT_CHAIN;
        region->rows = waits ? build->target->registers / 2 / path->groups : 1;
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
        struct estimate estimate = estimate_region(build->scratch, shapes);
        if (!forced && estimate.has_loop && estimate.pressure >= 2 * build->target->registers &&
            is_written_in_vectors(build, &path->kernel->one_lane)) {
            cpu_keep_one_lane(build, path->kernel,
                              "its own vector types fill the registers, so it is faster as it is",
                              LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(region->scalar)));
            regroup_elements(build, &path->kernel->one_lane);
            return;
        }
        /* Sparse rows: a gather loads no faster than scalar code, and many lanes are idle. */
        if (!forced && path->regions.count == 1 && estimate.ragged_walk &&
            5 * estimate.gathering >= 4 * estimate.cost) {
            cpu_keep_one_lane(build, path->kernel,
                              "a divergent loop does little but gather along each work-item's own "
                              "row, so it is faster as it is",
                              estimate.ragged_walk);
            return;
        }
        relieve_registers(build, shapes, estimate);
        region->is_large = estimate.cost > MAX_TOTAL_COST;
        region->parts = forced ? forced / report->width : choose_parts(build, path, estimate);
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
