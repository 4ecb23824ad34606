/* Prefetch what later work-items will touch, in each buffer that they walk in step.
 *
 *   before:  y[i] += x[i];       after:  prefetch(&x[i + 1024]); prefetch(&y[i + 1024]); ...
 *
 * The processor's own prefetcher stops at the end of each page, and does not run far enough ahead
 * to hide the last cache's latency.
 */
#include "codegen-cpu/analysis/address_sum.h"
#include "codegen-cpu/analysis/forecast.h"
#include "codegen-cpu/analysis/shape.h"
#include "codegen-cpu/finish/streaming.h"

enum {
    LEAD = 4096,     /* bytes */
    TILE_LEAD = 128, /* each row of a tile is a stream, so they come round more slowly */
    /* Bytes of one stream in a turn. With one line, Zen 5 loses a sixth of its bandwidth. */
    TURN = 1024,
    MAX_STRIDE = 32, /* bytes between work-items */
    MAX_STREAMS = 6  /* whose leads together fit a first-level cache */
};

struct streams {
    LLVMValueRef accesses[MAX_STREAMS];
    struct cpu_address_sum sums[MAX_STREAMS];
    unsigned count;
};

static bool is_stream(struct cpu_build *build, const struct cpu_path *path,
                      const struct cpu_shapes *shapes, LLVMValueRef access)
{
    LLVMValueRef address = ir_address_of(access);
    if (!address || LLVMGetPointerAddressSpace(LLVMTypeOf(address)) != IR_GLOBAL)
        return false;
    struct cpu_shape shape = cpu_shape_of(shapes, address);
    return shape.kind == CPU_STRIDED && shape.stride > 0 && shape.stride <= MAX_STRIDE &&
           !cpu_may_stream(build, path, shapes, access);
}

static void add_if_new(struct arena *arena, struct streams *streams, LLVMValueRef access)
{
    struct cpu_address_sum *sum = &streams->sums[streams->count];
    if (streams->count == MAX_STREAMS || !cpu_sum_address(arena, ir_address_of(access), sum))
        return;
    for (unsigned i = 0; i < streams->count; i++) {
        int64_t distance;
        if (cpu_distance_between(&streams->sums[i], sum, &distance) && distance > -LEAD &&
            distance < LEAD)
            return;
    }
    streams->accesses[streams->count++] = access;
}

/* Whether the region does so little, on rows so long, that only memory can hold it up. */
static bool only_streams(const struct cpu_path *path, const struct cpu_region *region)
{
    return path->kernel->fuses_groups && !path->kernel->is_tiled && region->parts == 1 &&
           !region->border && !region->is_large && !cpu_reads(region->scalar, CPU_GLOBAL_ID + 1);
}

/* A power of two, and at least one vector. */
static unsigned items_in_turn(const struct cpu_shapes *shapes, const struct streams *streams)
{
    unsigned items = TURN / sizeof(float);
    for (unsigned i = 0; i < streams->count; i++)
        while (items * cpu_shape_of(shapes, ir_address_of(streams->accesses[i])).stride > TURN)
            items /= 2;
    return items;
}

static void prefetch_in_region(struct cpu_build *build, const struct cpu_path *path,
                               struct cpu_region *region)
{
    const struct cpu_shapes *shapes =
        cpu_analyse_shapes(build->scratch, region->scalar, CPU_ALONG_X);
    struct streams streams = {0};
    bool has_loop = false;
    for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
        const struct ir_block *block = shapes->cfg->blocks.items[i];
        has_loop |= block->loop != NULL;
        IR_EACH_INSTRUCTION (instruction, block->ref)
            if (!block->loop && is_stream(build, path, shapes, instruction))
                add_if_new(build->scratch, &streams, instruction);
    }
    if (streams.count && !has_loop && only_streams(path, region))
        region->turn_items = items_in_turn(shapes, &streams);
    int64_t lead = path->kernel->is_tiled || path->has_bands ? TILE_LEAD : LEAD;
    for (unsigned i = 0; i < streams.count; i++) {
        ir_position_before(build->builder, streams.accesses[i]);
        cpu_prefetch_ahead(build, ir_address_of(streams.accesses[i]),
                           region->turn_items ? lead / CPU_TURNS : lead);
    }
}

void cpu_prefetch_streams(struct cpu_build *build, struct cpu_path *path)
{
    for (unsigned r = 0; r < path->regions.count; r++)
        if (!path->regions.items[r].repeats)
            prefetch_in_region(build, path, &path->regions.items[r]);
}
