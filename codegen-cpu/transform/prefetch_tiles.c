/* In a loop with a barrier, prefetch what the next iteration will load.
 *
 *   before:  tile[y][x] = b[(t + y) * n + x];     after:  prefetch(&b[(t + 16 + y) * n + x]);
 *            barrier(); ...; t += 16;                     tile[y][x] = b[(t + y) * n + x];
 *
 * A tile's rows are far apart, so the processor's own prefetcher does not follow them, and the
 * region that copies them has no other work to do while it waits. The same goes for work-items that
 * each load a piece of a row of their own.
 */
#include "codegen-cpu/analysis/forecast.h"
#include "codegen-cpu/plan/cost.h"
#include "codegen-cpu/regions/barriers.h"
#include "ir/passes.h"

enum {
    MAX_STRIDE = 16,     /* bytes between work-items */
    SHORTEST_PIECE = 16, /* bytes, to be worth a prefetch for each work-item */
    MAX_PREFETCHES = 16  /* in one loop */
};

struct tile_loop {
    struct cpu_build *build;
    const struct cpu_shapes *shapes;
    const struct ir_loop *loop;
    bool is_tiled;
};

static bool is_invariant(const struct tile_loop *self, LLVMValueRef value)
{
    return !ir_loop_defines(self->shapes->cfg, self->loop, value);
}

static LLVMValueRef in_this_iteration(const void *data, LLVMValueRef value)
{
    const struct tile_loop *self = data;
    bool is_counter =
        LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == self->loop->header->ref;
    return is_counter || is_invariant(self, value) ? value : NULL;
}

static LLVMValueRef in_next_iteration(const void *data, LLVMValueRef value)
{
    const struct tile_loop *self = data;
    if (is_invariant(self, value))
        return value;
    if (!in_this_iteration(self, value))
        return NULL;
    return cpu_forecast(self->build->builder, ir_incoming_value(value, self->loop->latch->ref),
                        in_this_iteration, self);
}

static bool prefetch(const struct tile_loop *self, LLVMValueRef load)
{
    LLVMValueRef address = LLVMIsALoadInst(load) ? ir_address_of(load) : NULL;
    if (!address || LLVMGetPointerAddressSpace(LLVMTypeOf(address)) != IR_GLOBAL ||
        is_invariant(self, address))
        return false;
    struct cpu_shape shape = cpu_shape_of(self->shapes, address);
    bool is_row = self->is_tiled && shape.kind == CPU_STRIDED && shape.stride > 0 &&
                  shape.stride <= MAX_STRIDE;
    if (!is_row && !(shape.kind == CPU_VARYING && cpu_access_size(load) >= SHORTEST_PIECE))
        return false;
    ir_position_before(self->build->builder, load);
    LLVMValueRef next = cpu_forecast(self->build->builder, address, in_next_iteration, self);
    if (next)
        cpu_prefetch_ahead(self->build, next, 0);
    return next;
}

static bool loads_pieces(LLVMValueRef item)
{
    IR_EACH_BLOCK (block, item)
        IR_EACH_INSTRUCTION (instruction, block)
            if (LLVMIsALoadInst(instruction) && cpu_access_size(instruction) >= SHORTEST_PIECE)
                return true;
    return false;
}

void cpu_prefetch_tiles(struct cpu_build *build, struct cpu_path *path)
{
    /* A bundle reads longer rows, mostly from the cache, and would only lose. */
    if (cpu_is_bundle(path) || !(path->kernel->is_tiled || loads_pieces(path->item)) ||
        !cpu_isolate_barriers(build, path->item).count)
        return;
    ir_canonicalise(path->item, build->machine);
    struct tile_loop self = {build, cpu_analyse_shapes(build->scratch, path->item, CPU_ALONG_X),
                             NULL, path->kernel->is_tiled};
    const ir_blocks *blocks = &self.shapes->cfg->blocks;
    for (unsigned h = 0; h < blocks->count; h++) {
        self.loop = blocks->items[h]->loop;
        if (!ir_is_loop_header(blocks->items[h]) || !cpu_has_barrier(self.shapes->cfg, self.loop))
            continue;
        unsigned count = 0;
        for (unsigned i = h; i <= self.loop->latch->number; i++)
            IR_EACH_INSTRUCTION (instruction, blocks->items[i]->ref)
                if (blocks->items[i]->loop == self.loop && count < MAX_PREFETCHES)
                    count += prefetch(&self, instruction);
    }
    ir_run_on_function(path->item, "dce", build->machine);
}
