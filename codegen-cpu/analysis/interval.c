#include "codegen-cpu/analysis/interval.h"

#include "codegen-cpu/build.h"
#include "ir/guard_division.h"

enum {
    MAX_DEPTH = 12,
    MAX_SCALE = 16 /* as a factor or a shift, which keeps the sums well within 64 bits */
};

struct seer {
    const struct cpu_shapes *shapes;
    struct ir_cloner *cloner;
};

static const struct cpu_interval unknown = {0};

bool cpu_is_signed(LLVMIntPredicate predicate)
{
    return predicate >= LLVMIntSGT;
}

/* Builds it without its flags, and unable to trap, since the region might not reach it. */
static LLVMValueRef repeat(LLVMBuilderRef builder, LLVMValueRef value, const LLVMValueRef *operands)
{
    if (LLVMIsAFreezeInst(value))
        return LLVMBuildFreeze(builder, operands[0], "");
    if (LLVMIsACastInst(value))
        return LLVMBuildCast(builder, ir_opcode(value), operands[0], LLVMTypeOf(value), "");
    if (LLVMIsASelectInst(value))
        return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    if (LLVMIsAICmpInst(value))
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(value), operands[0], operands[1], "");
    if (LLVMIsACallInst(value))
        return ir_binary_intrinsic(builder, "llvm.umax", operands[0], operands[1]);
    if (ir_is_division(value) && !ir_has_safe_divisor(value))
        return ir_build_safe_division(builder, ir_opcode(value), operands[0], operands[1]);
    /* The stride counts on a disjoint `or` being a sum, which it need not be in an idle lane. */
    bool is_sum = ir_opcode(value) == LLVMOr && LLVMGetIsDisjoint(value);
    return LLVMBuildBinOp(builder, is_sum ? LLVMAdd : ir_opcode(value), operands[0], operands[1],
                          "");
}

/* Returns 0 for a value that repeat() cannot build. */
static int operand_count(LLVMValueRef value)
{
    if (ir_calls(value, "llvm.umax."))
        return 2;
    bool is_resize = LLVMIsATruncInst(value) || LLVMIsASExtInst(value) || LLVMIsAZExtInst(value);
    return is_resize || LLVMIsABinaryOperator(value) || LLVMIsAFreezeInst(value) ||
                   LLVMIsASelectInst(value) || LLVMIsAICmpInst(value)
               ? LLVMGetNumOperands(value)
               : 0;
}

static LLVMValueRef foresee(struct seer self, LLVMValueRef value, unsigned depth)
{
    /* These do not move with the global id. */
    static const enum cpu_param unsteady[] = {CPU_LANE, CPU_REMAINING, CPU_ITEM};
    for (unsigned i = 0; i < COUNT_OF(unsteady); i++)
        if (value == LLVMGetParam(self.shapes->cfg->function, unsteady[i]))
            return NULL;
    if (LLVMIsAConstantInt(value) || map_get(&self.cloner->values, value))
        return ir_cloned(self.cloner, value);
    int count = depth < MAX_DEPTH ? operand_count(value) : 0;
    LLVMValueRef operands[3] = {0};
    for (int i = 0; i < count; i++) {
        operands[i] = foresee(self, LLVMGetOperand(value, i), depth + 1);
        if (!operands[i])
            return NULL;
    }
    if (!count)
        return NULL;
    LLVMValueRef copy = repeat(self.cloner->builder, value, operands);
    map_put(&self.cloner->values, value, copy);
    return copy;
}

LLVMValueRef cpu_foresee(const struct cpu_shapes *shapes, struct ir_cloner *cloner,
                         LLVMValueRef value)
{
    LLVMValueRef copy =
        cpu_shape_of(shapes, value).exact ? foresee((struct seer){shapes, cloner}, value, 0) : NULL;
    return copy ? LLVMBuildFreeze(cloner->builder, copy, "") : NULL;
}

static LLVMValueRef extended(struct seer self, LLVMValueRef value, bool is_signed)
{
    LLVMValueRef copy = cpu_foresee(self.shapes, self.cloner, value);
    LLVMTypeRef i64 = LLVMInt64TypeInContext(ir_context(value));
    return copy ? LLVMBuildIntCast2(self.cloner->builder, copy, i64, is_signed, "") : NULL;
}

/* For a uniform counter that steps up without wrapping while it, or its next value, is below a
 * limit. */
static struct cpu_interval counter_interval(struct seer self, LLVMValueRef phi)
{
    const struct ir_block *header = ir_cfg_block_of(self.shapes->cfg, phi);
    if (!ir_is_loop_header(header) || !cpu_is_uniform(self.shapes, phi) ||
        header->loop->latch->successors.count != 2)
        return unknown;
    const struct ir_block *latch = header->loop->latch;
    LLVMValueRef next = ir_incoming_value(phi, latch->ref),
                 test = LLVMGetCondition(latch->terminator);
    int64_t step;
    if (ir_opcode(next) != LLVMAdd || LLVMGetOperand(next, 0) != phi ||
        !ir_constant_int(LLVMGetOperand(next, 1), &step) || step <= 0 || !LLVMIsAICmpInst(test) ||
        !cpu_is_uniform(self.shapes, test) ||
        (LLVMGetOperand(test, 0) != phi && LLVMGetOperand(test, 0) != next))
        return unknown;

    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    bool is_signed = cpu_is_signed(predicate);
    bool stays_if_true = latch->successors.items[0] == header;
    LLVMIntPredicate below = is_signed ? LLVMIntSLT : LLVMIntULT,
                     above = is_signed ? LLVMIntSGT : LLVMIntUGT;
    if (predicate != (stays_if_true ? below : above) ||
        !(is_signed ? LLVMGetNSW(next) : LLVMGetNUW(next)))
        return unknown;
    LLVMValueRef start =
        extended(self, ir_incoming_value(phi, header->loop->preheader->ref), is_signed);
    LLVMValueRef limit = extended(self, LLVMGetOperand(test, 1), is_signed);
    if (!start || !limit)
        return unknown;
    int64_t beyond = (LLVMGetOperand(test, 0) == phi ? step : 0) - stays_if_true;
    LLVMValueRef last =
        LLVMBuildAdd(self.cloner->builder, limit, ir_int(LLVMTypeOf(limit), beyond), "");
    return (struct cpu_interval){
        start, ir_binary_intrinsic(self.cloner->builder, "llvm.smax", start, last)};
}

static struct cpu_interval scaled(struct seer self, struct cpu_interval interval, int64_t factor)
{
    if (!interval.low)
        return unknown;
    LLVMValueRef by = ir_int(LLVMTypeOf(interval.low), factor);
    LLVMValueRef low = LLVMBuildMul(self.cloner->builder, interval.low, by, "");
    LLVMValueRef high = LLVMBuildMul(self.cloner->builder, interval.high, by, "");
    return factor < 0 ? (struct cpu_interval){high, low} : (struct cpu_interval){low, high};
}

static struct cpu_interval interval_of(struct seer self, LLVMValueRef value, unsigned depth)
{
    LLVMValueRef known = extended(self, value, true);
    if (known)
        return (struct cpu_interval){known, known};
    if (LLVMIsAPHINode(value))
        return counter_interval(self, value);
    LLVMOpcode opcode = depth < MAX_DEPTH ? ir_opcode(value) : 0;
    int64_t constant;
    if ((opcode == LLVMMul || opcode == LLVMShl) && LLVMIsAPHINode(LLVMGetOperand(value, 0)) &&
        ir_constant_int(LLVMGetOperand(value, 1), &constant) && constant >= 0 &&
        constant <= MAX_SCALE)
        return scaled(self, counter_interval(self, LLVMGetOperand(value, 0)),
                      opcode == LLVMMul ? constant : INT64_C(1) << constant);
    if (opcode != LLVMAdd && opcode != LLVMSub)
        return unknown;
    struct cpu_interval left = interval_of(self, LLVMGetOperand(value, 0), depth + 1);
    struct cpu_interval right =
        left.low ? interval_of(self, LLVMGetOperand(value, 1), depth + 1) : unknown;
    if (!right.low)
        return unknown;
    if (opcode == LLVMSub)
        right = scaled(self, right, -1);
    return (struct cpu_interval){LLVMBuildAdd(self.cloner->builder, left.low, right.low, ""),
                                 LLVMBuildAdd(self.cloner->builder, left.high, right.high, "")};
}

struct cpu_interval cpu_interval_of(const struct cpu_shapes *shapes, struct ir_cloner *cloner,
                                    LLVMValueRef value)
{
    return interval_of((struct seer){shapes, cloner}, value, 0);
}
