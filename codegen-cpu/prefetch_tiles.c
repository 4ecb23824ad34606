/* In a loop with a barrier, prefetch what the next iteration will load.
 *
 *   before:  tile[y][x] = b[(t + y) * n + x];     after:  prefetch(&b[(t + 16 + y) * n + x]);
 *            barrier(); ...; t += 16;                     tile[y][x] = b[(t + y) * n + x];
 *
 * A tile's rows are far apart, so the processor's own prefetcher does not follow them, and the
 * region that copies them has no other work to do while it waits. The same goes for work-items that
 * each load a piece of a row of their own.
 */
#include "codegen-cpu/barriers.h"
#include "codegen-cpu/cost.h"
#include "ir/clone.h"
#include "ir/guard_division.h"
#include "ir/passes.h"

enum {
    MAX_DEPTH = 10,
    MAX_STRIDE = 16,     /* bytes between work-items */
    SHORTEST_PIECE = 16, /* bytes, to be worth a prefetch for each work-item */
    MAX_PREFETCHES = 16  /* in one loop */
};

struct forecast {
    struct cpu_build *build;
    const struct cpu_shapes *shapes;
    const struct ir_loop *loop;
    bool is_tiled;
};

static bool is_invariant(const struct forecast *self, LLVMValueRef value)
{
    return !LLVMIsAInstruction(value) ||
           !ir_loop_contains(self->loop, ir_cfg_block_of(self->shapes->cfg, value));
}

/* Builds what `value` will be, `ahead` iterations on: 0 or 1. Returns NULL unless it is simple
 * arithmetic on the loop's counters. */
static LLVMValueRef predict(const struct forecast *self, LLVMValueRef value, bool ahead,
                            unsigned depth)
{
    if (is_invariant(self, value))
        return value;
    if (LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == self->loop->header->ref)
        return ahead ? predict(self, ir_incoming_value(value, self->loop->latch->ref), false, 0)
                     : value;
    LLVMValueRef operands[3];
    unsigned count = (unsigned)LLVMGetNumOperands(value);
    if (depth == MAX_DEPTH || count > COUNT_OF(operands) || ir_is_division(value) ||
        !(LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) ||
          LLVMIsAGetElementPtrInst(value)))
        return NULL;
    for (unsigned i = 0; i < count; i++) {
        operands[i] = predict(self, LLVMGetOperand(value, i), ahead, depth + 1);
        if (!operands[i])
            return NULL;
    }
    /* Past the last iteration the result may be poison, which a prefetch tolerates. */
    LLVMValueRef copy = ir_clone_instruction(self->build->builder, value);
    for (unsigned i = 0; i < count; i++)
        LLVMSetOperand(copy, i, operands[i]);
    return copy;
}

static bool prefetch(const struct forecast *self, LLVMValueRef load)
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
    LLVMValueRef next = predict(self, address, true, 0);
    if (next)
        cpu_prefetch_ahead(self->build, next, 0);
    return next;
}

void cpu_prefetch_ahead(struct cpu_build *build, LLVMValueRef address, int64_t lead)
{
    if (lead)
        address = ir_byte_offset(build->builder, address, ir_int(build->i64, lead));
    /* For reading, into every cache level, as data. */
    LLVMTypeRef type = LLVMTypeOf(address);
    LLVMValueRef args[] = {address, ir_int(build->i32, 0), ir_int(build->i32, 3),
                           ir_int(build->i32, 1)};
    ir_intrinsic(build->builder, "llvm.prefetch", &type, 1, args, COUNT_OF(args));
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
    struct forecast self = {build, cpu_analyse_shapes(build->scratch, path->item, CPU_ALONG_X),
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
