/* Choose what is prefetched, what is merged, and what is written around the cache.
 *
 * The processor's own prefetcher stops at the end of each page, does not follow jumps from row to
 * row, and does not run far enough ahead to hide the last cache's latency.
 */
#include "codegen-cpu/plan/plan.h"
#include "codegen-cpu/regions/barriers.h"
#include "ir/analysis/affine.h"

enum {
    LEAD = 4096,     /* bytes */
    TILE_LEAD = 128, /* each row of a tile is a stream, so they come round more slowly */
    /* Bytes of one stream in a turn. With one line, Zen 5 loses a sixth of its bandwidth. */
    TURN = 1024,
    MAX_STREAM_STRIDE = 32, /* bytes between work-items */
    MAX_STREAMS = 6,        /* whose leads together fit a first-level cache */
    MAX_COLUMNS = 4,
    MAX_IN_TILE_LOOP = 16,
    HEAVY_LOOP = 48,
    MANY_JUMPS = 4,
    TRIPS_AHEAD = 4,
    SHARED_TRIPS_AHEAD = 16,
    SHORTEST_JUMP = 2048, /* bytes */
    MAX_UNROLLED_COST = 120
};

static void add(struct cpu_build *build, const struct cpu_form *form, struct cpu_prefetch prefetch)
{
    LIST_PUSH(build->arena, form->kernel->schedule.forms[form->kind].prefetches, prefetch);
}

static bool is_in_buffer(LLVMValueRef access)
{
    return ir_address_of(access) &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(ir_address_of(access))) == IR_GLOBAL;
}

static bool rises_along_x(const struct ir_shapes *shapes, LLVMValueRef access, int64_t most)
{
    struct ir_shape shape = ir_shape_of(shapes, ir_address_of(access));
    return shape.kind == IR_STRIDED && shape.stride > 0 && shape.stride <= most;
}

/* A loop with a barrier loads a tile's rows, or a piece of each work-item's own row, in a region
 * that has no other work to do while it waits. A bundle's rows are longer, and mostly in the cache.
 */
void cpu_plan_tiles(struct cpu_build *build, struct cpu_form *form)
{
    if (form->kind == CPU_BUNDLE || !form->barrier_count)
        return;
    const struct ir_shapes *shapes = ir_shapes_of(&build->facts, form->item, IR_ALONG_X);
    unsigned *counts = ARENA_NEW(build->scratch, unsigned, shapes->cfg->blocks.count);
    ir_values all = ir_instructions(build->scratch, form->item);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef load = all.items[i], address = ir_address_of(load);
        const struct ir_loop *loop = ir_cfg_block_of(shapes->cfg, load)->loop;
        if (!LLVMIsALoadInst(load) || !is_in_buffer(load) || !loop ||
            !ir_loop_defines(shapes->cfg, loop, address))
            continue;
        bool is_row = form->kernel->is_tiled && rises_along_x(shapes, load, CPU_PIECE);
        bool is_piece =
            ir_shape_of(shapes, address).kind == IR_VARYING && ir_access_size(load) >= CPU_PIECE;
        if ((is_row || is_piece) && cpu_has_barrier(shapes->cfg, loop) &&
            counts[loop->header->number]++ < MAX_IN_TILE_LOOP)
            add(build, form, (struct cpu_prefetch){load, .trips = 1});
    }
}

/* The first access to each buffer, or distant part of one, that work-items walk in step. */
static ir_values find_streams(const struct cpu_planner *self, ir_values accesses)
{
    struct ir_affine sums[MAX_STREAMS];
    ir_values streams = {0};
    for (unsigned i = 0; i < accesses.count && streams.count < MAX_STREAMS; i++) {
        LLVMValueRef access = accesses.items[i];
        if (!rises_along_x(self->shapes, access, MAX_STREAM_STRIDE) ||
            map_get(&self->of_form->streamed, access))
            continue;
        sums[streams.count] = ir_affine_of(self->shapes->facts, ir_address_of(access), NULL, NULL);
        bool is_new = true;
        int64_t distance;
        for (unsigned k = 0; k < streams.count; k++)
            is_new &= !ir_distance_between(&sums[k], &sums[streams.count], &distance) ||
                      distance <= -LEAD || distance >= LEAD;
        if (is_new)
            LIST_PUSH(self->build->scratch, streams, access);
    }
    return streams;
}

/* A light loop that jumps through a buffer, as `a[k * n + i]` does, runs ahead far enough by
 * itself. A heavy one waits for every miss, as do one that gathers and one whose mask depends on
 * its last trip.
 * One with many such loads is a stencil, whose next pass needs the lines beside them. */
static void plan_jumps(const struct cpu_planner *self, const struct ir_block *block)
{
    const struct ir_loop *loop = block->loop;
    unsigned cost = 0;
    ir_values light = {0};
    IR_EACH_INSTRUCTION (load, block->ref) {
        if (!LLVMIsALoadInst(load) || !is_in_buffer(load) ||
            !rises_along_x(self->shapes, load, CPU_CACHE_LINE))
            continue;
        int64_t step =
            ir_step_in_loop(self->shapes->facts, self->shapes->cfg, loop, ir_address_of(load));
        if (step != IR_STEP_UNKNOWN && step > CPU_CACHE_LINE &&
            cpu_is_shared_walk(self->shapes, loop)) {
            add(self->build, self->form, (struct cpu_prefetch){load, .trips = SHARED_TRIPS_AHEAD});
            continue;
        }
        if (step == IR_STEP_UNKNOWN || (step < SHORTEST_JUMP && step > -SHORTEST_JUMP))
            continue;
        if (!cost)
            cost = cpu_cost_of_blocks(self->build->target->costs, self->shapes,
                                      loop->header->number, loop->latch->number);
        if (cost >= HEAVY_LOOP || self->estimate.gathering)
            add(self->build, self->form, (struct cpu_prefetch){load, .trips = TRIPS_AHEAD});
        else
            LIST_PUSH(self->build->scratch, light, load);
    }
    ir_values streams = find_streams(self, light);
    for (unsigned i = 0; streams.count >= MANY_JUMPS && i < streams.count; i++)
        add(self->build, self->form,
            (struct cpu_prefetch){streams.items[i], .bytes = 2LL * TILE_LEAD});
}

/* In a band, each lane of a column starts a new cache line every few rows. A gather is so many
 * operations that the processor cannot run past it to the next miss. The far end of the next pass's
 * rows is fetched, since the band above has had the near one. */
static void plan_columns(const struct cpu_planner *self, ir_values accesses)
{
    const struct ir_shapes *along_y =
        ir_shapes_of(&self->build->facts, self->region->scalar, IR_ALONG_Y);
    for (unsigned i = 0, count = 0; i < accesses.count && count < MAX_COLUMNS; i++) {
        if (!cpu_walks_column(self->shapes, along_y, accesses.items[i]))
            continue;
        int64_t stride = ir_shape_of(along_y, ir_address_of(accesses.items[i])).stride,
                rows = CPU_BAND_ROWS;
        while (rows > 1 && (rows * stride > CPU_CACHE_LINE || rows * stride < -CPU_CACHE_LINE))
            rows /= 2;
        add(self->build, self->form,
            (struct cpu_prefetch){accesses.items[i],
                                  .items = self->schedule->parts * self->whole->lanes,
                                  .bytes = (rows - 1) * stride, .period = (unsigned)rows});
        count++;
    }
}

static bool is_only_written(struct arena *arena, LLVMValueRef buffer)
{
    ir_values pointers = ir_derived_pointers(arena, buffer);
    for (unsigned i = 0; i < pointers.count; i++)
        IR_EACH_USE (use, pointers.items[i])
            if (ir_address_of(LLVMGetUser(use)) && !LLVMIsAStoreInst(LLVMGetUser(use)))
                return false;
    return true;
}

/* Whether it fills whole lines of a buffer which the kernel does not read. Only fused groups are
 * sure to have long rows, and a release does not wait for such stores. */
static bool may_stream(const struct cpu_planner *self, LLVMValueRef access)
{
    if (!self->build->target->system->family->streaming_fence || !self->whole->fuses_groups ||
        self->form->kernel->synchronises || !LLVMIsAStoreInst(access) ||
        self->shapes->blocks[ir_cfg_block_of(self->shapes->cfg, access)->number].partial)
        return false;
    struct ir_shape shape = ir_shape_of(self->shapes, ir_address_of(access));
    LLVMValueRef buffer = ir_underlying_pointer(self->build->scratch, ir_address_of(access));
    return shape.kind == IR_STRIDED && shape.stride == ir_access_size(access) &&
           LLVMIsAArgument(buffer) && is_only_written(self->build->scratch, buffer);
}

/* Some processors need several streams to keep the memory busy, while Zen 5 is slowed by more than
 * a few. So a long row is walked in turns, if the region does so little that only memory holds it
 * up. */
static void plan_turns(const struct cpu_planner *self, ir_values streams)
{
    struct cpu_region_schedule *schedule = self->schedule;
    unsigned wish = self->build->wishes.order;
    if (!self->whole->fuses_groups || cpu_has_strips(self->of_form) ||
        schedule->order != CPU_ROW_BY_ROW || schedule->parts > cpu_parts_to_stream(self) ||
        self->region->border || schedule->is_large ||
        (wish ? wish - 1 != CPU_IN_TURNS : cpu_reads(self->region->scalar, CPU_GLOBAL_ID + 1)))
        return;
    schedule->order = CPU_IN_TURNS;
    schedule->turn_items = TURN / sizeof(float);
    for (unsigned i = 0; i < streams.count; i++)
        while (schedule->turn_items *
                   ir_shape_of(self->shapes, ir_address_of(streams.items[i])).stride >
               TURN)
            schedule->turn_items /= 2;
}

/* The id says where lines start only in an array that is indexed by the id alone. */
static LLVMValueRef store_to_align(const struct cpu_planner *self, ir_values accesses)
{
    for (unsigned i = 0; i < accesses.count; i++) {
        LLVMValueRef access = accesses.items[i];
        struct ir_shape shape = ir_shape_of(self->shapes, ir_address_of(access));
        if (LLVMIsAStoreInst(access) && shape.kind == IR_STRIDED &&
            shape.stride == ir_access_size(access) && (shape.stride == 4 || shape.stride == 8))
            return access;
    }
    return NULL;
}

void cpu_plan_memory(const struct cpu_planner *self)
{
    const ir_blocks *blocks = &self->shapes->cfg->blocks;
    ir_values accesses = {0}; /* to buffers, outside loops */
    bool has_loop = false;
    for (unsigned i = 0; i < blocks->count; i++) {
        has_loop |= blocks->items[i]->loop != NULL;
        if (blocks->items[i]->loop) {
            plan_jumps(self, blocks->items[i]);
            continue;
        }
        IR_EACH_INSTRUCTION (access, blocks->items[i]->ref) {
            if (is_in_buffer(access))
                LIST_PUSH(self->build->scratch, accesses, access);
            if (is_in_buffer(access) && may_stream(self, access))
                map_put(&self->of_form->streamed, access, access);
        }
    }

    ir_values streams = self->region->repeats ? (ir_values){0} : find_streams(self, accesses);
    if (streams.count && !has_loop)
        plan_turns(self, streams);
    enum cpu_order order = self->schedule->order;
    self->of_form->wants_long_rows = self->whole->fuses_groups && !has_loop &&
                                     order != CPU_IN_BANDS &&
                                     (!self->estimate.scattered || self->form->kind == CPU_COLUMNS);
    if (self->of_form->wants_long_rows && !cpu_has_strips(self->of_form))
        self->schedule->aligned_store = store_to_align(self, accesses);
    int64_t lead = self->form->kernel->is_tiled || order == CPU_IN_BANDS ? TILE_LEAD : LEAD;
    for (unsigned i = 0; i < streams.count; i++)
        add(self->build, self->form,
            (struct cpu_prefetch){streams.items[i],
                                  .bytes = order == CPU_IN_TURNS ? lead / CPU_TURNS : lead});
    /* Jammed rows must all take the same branches. */
    if (order == CPU_IN_BANDS && self->schedule->rows == 1)
        plan_columns(self, accesses);
}

unsigned cpu_piece_length(const struct ir_shapes *shapes, LLVMValueRef access)
{
    LLVMTypeRef type = ir_accessed_type(access);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    unsigned width = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    bool is_word =
        kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind || width == 32 || width == 64;
    return is_word && !cpu_is_dense(shapes, access) ? (unsigned)(CPU_PIECE / ir_access_size(access))
                                                    : 0;
}

unsigned cpu_count_in_word(const struct ir_shapes *shapes, LLVMValueRef access)
{
    LLVMTypeRef type = ir_accessed_type(access);
    unsigned width = LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    return (width == 8 || width == 16) && !cpu_is_dense(shapes, access) ? 32 / width : 0;
}

/* For a small loop of one block that all lanes run alike and that writes nothing. */
unsigned cpu_unrolling_for_pieces(const struct cpu_build *build, const struct ir_shapes *shapes,
                                  const struct ir_block *block)
{
    if (!ir_is_loop_header(block) || block->loop->latch != block ||
        shapes->blocks[block->number].partial ||
        cpu_cost_of_blocks(build->target->costs, shapes, block->number, block->number) >
            MAX_UNROLLED_COST)
        return 0;
    unsigned count = 0;
    IR_EACH_INSTRUCTION (instruction, block->ref) {
        if (LLVMIsAStoreInst(instruction) || ir_runs_per_lane(instruction))
            return 0;
        if (LLVMIsALoadInst(instruction) && cpu_piece_length(shapes, instruction) &&
            cpu_walks_along(shapes, instruction))
            count = cpu_piece_length(shapes, instruction);
    }
    return count;
}
