/* Prefetch for loops that jump through a buffer, as `i += get_global_size(0)` does.
 *
 * Each iteration reads a few cache lines in a new page, where the processor's own prefetcher does
 * not follow. A light loop runs ahead far enough by itself; a heavy one waits for every miss. The
 * jump is measured as the loop runs, which needs no analysis of its induction variables.
 */
#include "codegen-cpu/cost.h"
#include "codegen-cpu/widen/access.h"

enum {
    HEAVY_LOOP = 48, /* in cpu_cost_of() units */
    ITERATIONS_AHEAD = 4,
    CACHE_LINE = 64,
    MAX_LINES = 4
};

/* Whether `value` follows from a strided phi of the loop that steps by an unknown amount. */
static bool jumps_in(const struct widener *self, const struct ir_loop *loop, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || cpu_is_uniform(self->shapes, value))
        return false;
    if (LLVMIsAPHINode(value)) {
        if (LLVMGetInstructionParent(value) != loop->header->ref)
            return false;
        LLVMValueRef next = ir_incoming_value(value, loop->latch->ref);
        return (ir_opcode(next) == LLVMAdd || LLVMIsAGetElementPtrInst(next)) &&
               !LLVMIsAConstant(LLVMGetOperand(next, 1));
    }
    for (int i = 0; !LLVMIsALoadInst(value) && i < LLVMGetNumOperands(value); i++)
        if (!cpu_is_uniform(self->shapes, LLVMGetOperand(value, i)))
            return jumps_in(self, loop, LLVMGetOperand(value, i));
    return false;
}

static bool is_heavy(const struct widener *self, const struct ir_loop *loop)
{
    unsigned cost = 0;
    for (unsigned i = loop->header->number; i <= loop->latch->number && cost < HEAVY_LOOP; i++)
        IR_EACH_INSTRUCTION (instruction, self->shapes->cfg->blocks.items[i]->ref)
            cost += cpu_cost_of(self->shapes, instruction);
    return cost >= HEAVY_LOOP;
}

void widen_prefetch(const struct widener *self, LLVMValueRef load, LLVMValueRef first,
                    int64_t stride)
{
    const struct ir_loop *loop = ir_cfg_block_of(self->shapes->cfg, load)->loop;
    if (!loop || stride < 0 || LLVMGetPointerAddressSpace(LLVMTypeOf(first)) != IR_GLOBAL ||
        !jumps_in(self, loop, ir_address_of(load)) || !is_heavy(self, loop))
        return;

    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i32 = self->build->i32, i64 = self->build->i64, pointer = LLVMTypeOf(first);
    LLVMValueRef previous = ir_variable(builder, i64, "previous");
    LLVMValueRef now = LLVMBuildPtrToInt(builder, first, i64, "");
    LLVMValueRef before = LLVMBuildFreeze(builder, LLVMBuildLoad2(builder, i64, previous, ""), "");
    LLVMBuildStore(builder, now, previous);
    LLVMValueRef jump = LLVMBuildSub(builder, now, before, "");
    LLVMValueRef ahead = ir_byte_offset(
        builder, first, LLVMBuildMul(builder, jump, ir_int(i64, ITERATIONS_AHEAD), ""));

    int64_t span = stride * self->lanes * self->parts;
    for (int64_t line = 0; line < MAX_LINES && line * CACHE_LINE < span; line++) {
        /* For reading, into every cache level, as data. */
        LLVMValueRef args[] = {ir_byte_offset(builder, ahead, ir_int(i64, line * CACHE_LINE)),
                               ir_int(i32, 0), ir_int(i32, 3), ir_int(i32, 1)};
        ir_intrinsic(builder, "llvm.prefetch", &pointer, 1, args, COUNT_OF(args));
    }
}
