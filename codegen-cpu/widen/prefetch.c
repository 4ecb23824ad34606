/* Prefetch for loops that jump through a buffer, as `a[k * n + i]` does.
 *
 * Each iteration reads a few cache lines in a new page, where the processor's own prefetcher does
 * not follow. A light loop runs ahead far enough by itself; a heavy one waits for every miss. The
 * jump is measured as the loop runs.
 */
#include "codegen-cpu/analysis/forecast.h"
#include "codegen-cpu/analysis/walk.h"
#include "codegen-cpu/plan/cost.h"
#include "codegen-cpu/widen/access.h"

enum {
    HEAVY_LOOP = 48, /* in cpu_cost_of() units */
    ITERATIONS_AHEAD = 4,
    SHORTEST_JUMP = 2048, /* bytes */
    CACHE_LINE = 64,
    MAX_LINES = 8
};

static bool jumps_in(const struct widener *self, const struct ir_loop *loop, LLVMValueRef address)
{
    int64_t step = cpu_walk_step(self->shapes, loop, address);
    return step != CPU_STEP_UNKNOWN && (step >= SHORTEST_JUMP || step <= -SHORTEST_JUMP);
}

static bool is_heavy(const struct widener *self, const struct ir_loop *loop)
{
    unsigned cost = 0;
    for (unsigned i = loop->header->number; i <= loop->latch->number && cost < HEAVY_LOOP; i++)
        IR_EACH_INSTRUCTION (instruction, self->shapes->cfg->blocks.items[i]->ref)
            cost += cpu_cost_of(self->shapes, instruction);
    return cost >= HEAVY_LOOP;
}

static void prefetch_lanes(const struct widener *self, LLVMValueRef first, int64_t stride)
{
    int64_t span = stride * self->lanes * self->parts;
    for (int64_t line = 0; line < MAX_LINES && line * CACHE_LINE < span; line++)
        cpu_prefetch_ahead(self->build, first, line * CACHE_LINE);
}

void widen_prefetch(const struct widener *self, LLVMValueRef load, LLVMValueRef first,
                    int64_t stride)
{
    const struct ir_loop *loop = ir_cfg_block_of(self->shapes->cfg, load)->loop;
    if (!loop || stride < 0 || LLVMGetPointerAddressSpace(LLVMTypeOf(first)) != IR_GLOBAL ||
        !jumps_in(self, loop, ir_address_of(load)) || !is_heavy(self, loop))
        return;

    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i64 = self->build->i64;
    LLVMValueRef previous = ir_variable(builder, i64, "previous");
    LLVMValueRef now = LLVMBuildPtrToInt(builder, first, i64, "");
    LLVMValueRef before = LLVMBuildFreeze(builder, LLVMBuildLoad2(builder, i64, previous, ""), "");
    LLVMBuildStore(builder, now, previous);
    LLVMValueRef jump = LLVMBuildSub(builder, now, before, "");
    LLVMValueRef ahead = ir_byte_offset(
        builder, first, LLVMBuildMul(builder, jump, ir_int(i64, ITERATIONS_AHEAD), ""));

    prefetch_lanes(self, ahead, stride);
}

void widen_prefetch_call(const struct widener *self, LLVMValueRef call)
{
    struct cpu_shape shape = cpu_shape_of(self->shapes, LLVMGetOperand(call, 0));
    bool is_close =
        shape.kind == CPU_STRIDED && shape.stride >= -CACHE_LINE && shape.stride <= CACHE_LINE;
    if (is_close)
        prefetch_lanes(self, widen_scalar(self, LLVMGetOperand(call, 0)), shape.stride);
    for (unsigned i = 0; !is_close && i < self->parts * self->lanes; i++) {
        LLVMValueRef addresses = widen_vector(self, LLVMGetOperand(call, 0), 0, i / self->lanes);
        LLVMValueRef lane = ir_int(self->build->i32, i % self->lanes);
        cpu_prefetch_ahead(self->build, LLVMBuildExtractElement(self->builder, addresses, lane, ""),
                           0);
    }
}
