#include "codegen-cpu/analysis/walk.h"

#include "codegen-cpu/plan/cost.h"
#include "ir/address.h"

enum {
    MAX_DEPTH = 10
};

struct walk {
    const struct cpu_shapes *shapes;
    const struct ir_loop *loop;
    LLVMValueRef counter; /* the phi whose own increment is being added up, or NULL */
};

static int64_t add(int64_t left, int64_t right)
{
    int64_t sum;
    if (left == CPU_STEP_UNKNOWN || right == CPU_STEP_UNKNOWN)
        return CPU_STEP_UNKNOWN;
    bool is_far = left == CPU_STEP_FAR || right == CPU_STEP_FAR;
    return is_far || __builtin_add_overflow(left, right, &sum) ? CPU_STEP_FAR : sum;
}

static int64_t scale(int64_t step, int64_t factor)
{
    int64_t product;
    if (step == CPU_STEP_UNKNOWN || step == CPU_STEP_FAR || step == 0)
        return step;
    return __builtin_mul_overflow(step, factor, &product) ? CPU_STEP_FAR : product;
}

/* The mask and the right shifts are instcombine's spellings of an extension. */
static int64_t with_constant(LLVMOpcode opcode, int64_t step, int64_t constant)
{
    bool is_shift = constant >= 0 && constant <= 32;
    if (opcode == LLVMMul || (opcode == LLVMShl && is_shift))
        return scale(step, opcode == LLVMMul ? constant : INT64_C(1) << constant);
    if ((opcode == LLVMAShr || opcode == LLVMLShr) && is_shift)
        return step == CPU_STEP_FAR || step == CPU_STEP_UNKNOWN ? step : step >> constant;
    return opcode == LLVMAnd && constant == UINT32_MAX ? step : CPU_STEP_UNKNOWN;
}

static int64_t step_of(struct walk walk, LLVMValueRef value, unsigned depth);

static int64_t gep_step(struct walk walk, LLVMValueRef gep, unsigned depth)
{
    struct ir_offset offset = {0};
    ir_add_gep_offset(walk.shapes->arena, gep, &offset);
    int64_t step =
        add(step_of(walk, LLVMGetOperand(gep, 0), depth), walk.counter ? offset.constant : 0);
    for (unsigned i = 0; i < offset.terms.count; i++)
        step = add(step, scale(step_of(walk, offset.terms.items[i].value, depth),
                               offset.terms.items[i].factor));
    return step;
}

static int64_t phi_step(struct walk walk, LLVMValueRef phi, unsigned depth)
{
    if (walk.counter || LLVMGetInstructionParent(phi) != walk.loop->header->ref)
        return phi == walk.counter ? 0 : CPU_STEP_UNKNOWN;
    walk.counter = phi;
    return step_of(walk, ir_incoming_value(phi, walk.loop->latch->ref), depth);
}

static int64_t step_of(struct walk walk, LLVMValueRef value, unsigned depth)
{
    int64_t constant = CPU_STEP_FAR;
    if (!LLVMIsAInstruction(value) ||
        !ir_loop_contains(walk.loop, ir_cfg_block_of(walk.shapes->cfg, value))) {
        (void)ir_constant_int(value, &constant);
        return walk.counter ? constant : 0;
    }
    LLVMOpcode opcode = depth++ < MAX_DEPTH ? ir_opcode(value) : 0;
    if (opcode == LLVMPHI)
        return phi_step(walk, value, depth);
    if (opcode == LLVMGetElementPtr)
        return gep_step(walk, value, depth);
    if (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc)
        return step_of(walk, LLVMGetOperand(value, 0), depth);
    if (!opcode || !LLVMIsABinaryOperator(value))
        return CPU_STEP_UNKNOWN;

    int64_t left = step_of(walk, LLVMGetOperand(value, 0), depth);
    int64_t right = step_of(walk, LLVMGetOperand(value, 1), depth);
    if (opcode == LLVMAdd || opcode == LLVMSub || (opcode == LLVMOr && LLVMGetIsDisjoint(value)))
        return add(left, opcode == LLVMSub ? scale(right, -1) : right);
    if (ir_constant_int(LLVMGetOperand(value, 1), &constant))
        return with_constant(opcode, left, constant);
    return opcode == LLVMMul && !walk.counter && (!left || !right)
               ? add(add(left, right), CPU_STEP_FAR)
               : CPU_STEP_UNKNOWN;
}

int64_t cpu_walk_step(const struct cpu_shapes *shapes, const struct ir_loop *loop,
                      LLVMValueRef value)
{
    return step_of((struct walk){shapes, loop, NULL}, value, 0);
}

bool cpu_walks_along(const struct cpu_shapes *shapes, LLVMValueRef access)
{
    const struct ir_loop *loop = ir_cfg_block_of(shapes->cfg, access)->loop;
    return loop && cpu_walk_step(shapes, loop, ir_address_of(access)) == cpu_access_size(access);
}
