#include "codegen-cpu/plan/cost.h"

#include "codegen-cpu/calls.h"
#include "codegen-cpu/state.h"
#include "ir/analysis/affine.h"
#include "ir/guard_division.h"

#include <stdlib.h>

enum {
    MAX_DEPTH = 4,
    WIDEST_SPREAD = 4,
    DENSE_STRIDE = 16, /* bytes */
    RARITY = 100       /* how much less often a rare edge is taken than the other */
};

unsigned cpu_registers_for(const struct ir_shapes *shapes, LLVMValueRef value)
{
    struct ir_shape shape = ir_shape_of(shapes, value);
    LLVMTypeRef type = LLVMTypeOf(value);
    if (shape.kind <= IR_STRIDED || LLVMGetTypeKind(type) == LLVMVoidTypeKind)
        return 0;
    /* Most 64-bit integers and pointers are addresses, which widening narrows to 32 bits. */
    if (LLVMIsAGetElementPtrInst(value) || LLVMIsASExtInst(value) || LLVMIsAZExtInst(value))
        return 1;
    return (unsigned)(LLVMStoreSizeOfType(ir_layout(shapes->cfg->function), type) + 3) / 4;
}

bool cpu_divides(LLVMValueRef instruction)
{
    return ir_opcode(instruction) == LLVMFDiv || ir_calls(instruction, "llvm.sqrt.") ||
           ir_calls(instruction, "__ioc_rsqrt") || ir_is_division(instruction);
}

unsigned cpu_record_length(const struct ir_shapes *shapes, LLVMValueRef access)
{
    LLVMTypeRef type = ir_accessed_type(access);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    unsigned bits = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    if (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind && bits != 8 && bits != 16 &&
        bits != 32 && bits != 64)
        return 0;
    struct ir_shape shape = ir_shape_of(shapes, ir_address_of(access));
    int64_t size = ir_access_size(access), length = shape.stride / size;
    return shape.kind == IR_STRIDED && shape.stride % size == 0 && length > 1 &&
                   length <= CPU_MAX_FIELDS
               ? (unsigned)length
               : 0;
}

bool cpu_is_record(LLVMValueRef access)
{
    return ir_access_size(access) >= CPU_PIECE;
}

bool cpu_is_dense(const struct ir_shapes *shapes, LLVMValueRef access)
{
    struct ir_shape shape = ir_shape_of(shapes, ir_address_of(access));
    int64_t size = ir_access_size(access);
    int64_t limit = size > DENSE_STRIDE ? size : DENSE_STRIDE;
    return shape.kind != IR_VARYING && shape.stride >= -limit && shape.stride <= limit;
}

unsigned cpu_cost_of(const struct cpu_costs *costs, const struct ir_shapes *shapes,
                     LLVMValueRef instruction)
{
    if (ir_calls(instruction, CPU_LANES))
        return LLVMGetNumArgOperands(instruction) ? 1 : 0;
    if (ir_runs_per_lane(instruction) || ir_calls(instruction, "__ioc_cold_"))
        return costs->per_lane;
    if (cpu_kept_callee(instruction))
        return costs->per_lane;
    LLVMValueRef address = ir_address_of(instruction);
    if (address) {
        struct ir_shape shape = ir_shape_of(shapes, address);
        if (shape.kind == IR_UNIFORM)
            return 1;
        /* A wider stride is as costly as a gather, unless the access fills most of it. */
        int64_t widest = WIDEST_SPREAD * ir_access_size(instruction);
        return shape.kind == IR_STRIDED && shape.stride >= -widest && shape.stride <= widest
                   ? costs->contiguous
                   : costs->gather;
    }
    unsigned registers = cpu_registers_for(shapes, instruction);
    if (cpu_divides(instruction))
        return costs->divide * registers * (ir_calls(instruction, "__ioc_rsqrt") ? 2 : 1);
    return LLVMIsAExtractElementInst(instruction) || LLVMIsAInsertElementInst(instruction)
               ? 0
               : registers;
}

unsigned cpu_latency_of(const struct cpu_costs *costs, const struct ir_shapes *shapes,
                        LLVMValueRef instruction)
{
    if (!cpu_registers_for(shapes, instruction) || LLVMIsAPHINode(instruction))
        return 0;
    unsigned cost = cpu_cost_of(costs, shapes, instruction);
    if (cost >= costs->divide || !cost)
        return cost;
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(instruction));
    if (kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind)
        return ir_opcode(instruction) == LLVMMul ? costs->multiply_latency : 1;
    return LLVMIsABitCastInst(instruction) ? 0 : costs->real_latency;
}

bool cpu_is_rare(const struct ir_block *block)
{
    if (block->predecessors.count != 1)
        return false;
    const struct ir_block *from = block->predecessors.items[0];
    LLVMValueRef weights = LLVMGetMetadata(
        from->terminator, LLVMGetMDKindIDInContext(ir_context(from->terminator), "prof", 4));
    if (!weights || from->successors.count != 2)
        return false;
    /* The node ends with the weights of the two edges. */
    unsigned last = LLVMGetMDNodeNumOperands(weights) - 1,
             first = from->successors.items[0] == block;
    uint64_t own = LLVMConstIntGetZExtValue(LLVMGetOperand(weights, last - first));
    uint64_t other = LLVMConstIntGetZExtValue(LLVMGetOperand(weights, last - !first));
    return own * RARITY < other;
}

bool cpu_walks_column(const struct ir_shapes *along_x, const struct ir_shapes *along_y,
                      LLVMValueRef instruction)
{
    LLVMValueRef address = ir_address_of(instruction);
    return address && !cpu_is_dense(along_x, instruction) &&
           ir_shape_of(along_y, address).kind == IR_STRIDED && cpu_is_dense(along_y, instruction);
}

bool cpu_walks_along(const struct ir_shapes *shapes, LLVMValueRef access)
{
    const struct ir_loop *loop = ir_cfg_block_of(shapes->cfg, access)->loop;
    return loop && ir_step_in_loop(shapes->facts, shapes->cfg, loop, ir_address_of(access)) ==
                       ir_access_size(access);
}

int64_t cpu_distance_per_trip(const struct ir_shapes *shapes, const struct ir_loop *loop,
                              LLVMValueRef access)
{
    int64_t step =
        loop ? ir_step_in_loop(shapes->facts, shapes->cfg, loop, ir_address_of(access)) : 0;
    return step == IR_STEP_UNKNOWN ? 0 : llabs(step);
}

bool cpu_jumps(const struct ir_shapes *shapes, const struct ir_loop *loop, LLVMValueRef access,
               int64_t least)
{
    LLVMValueRef address = ir_address_of(access);
    return LLVMGetPointerAddressSpace(LLVMTypeOf(address)) == IR_GLOBAL &&
           !ir_is_uniform(shapes, address) && cpu_distance_per_trip(shapes, loop, access) >= least;
}

bool cpu_goes_down_columns(const struct ir_shapes *shapes, LLVMValueRef instruction)
{
    return ir_is_plain_access(instruction) && cpu_is_dense(shapes, instruction) &&
           cpu_jumps(shapes, ir_cfg_block_of(shapes->cfg, instruction)->loop, instruction,
                     CPU_CACHE_LINE);
}

bool cpu_is_shared_walk(const struct ir_shapes *shapes, const struct ir_loop *loop)
{
    if (loop->exits.count != 1 || loop->exits.items[0]->predecessors.count != 1 ||
        loop->latch->successors.count != 2)
        return false;
    LLVMValueRef test = LLVMGetCondition(loop->latch->terminator);
    if (!LLVMIsAICmpInst(test))
        return false;
    unsigned moving = ir_is_uniform(shapes, LLVMGetOperand(test, 0));
    struct ir_shape shape = ir_shape_of(shapes, LLVMGetOperand(test, moving));
    return ir_is_uniform(shapes, LLVMGetOperand(test, !moving)) && shape.kind == IR_STRIDED &&
           shape.stride >= -1 && shape.stride <= 1;
}

uint64_t cpu_weight_of(const struct ir_block *block)
{
    uint64_t weight = 1;
    for (unsigned depth = 0; block->loop && depth < block->loop->depth && depth < MAX_DEPTH;
         depth++)
        weight *= CPU_TRIPS;
    return weight;
}

unsigned cpu_cost_of_blocks(const struct cpu_costs *costs, const struct ir_shapes *shapes,
                            unsigned first, unsigned last)
{
    unsigned cost = 0;
    for (unsigned i = first; i <= last; i++)
        IR_EACH_INSTRUCTION (instruction, shapes->cfg->blocks.items[i]->ref)
            cost += cpu_cost_of(costs, shapes, instruction);
    return cost;
}
