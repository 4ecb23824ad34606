#include "codegen-cpu/analysis/range.h"

#include "codegen-cpu/build.h"
#include "container/cpu_abi.h"

enum {
    MAX_DEPTH = 7
};

static struct cpu_range any_of_width(unsigned bits)
{
    int64_t high = bits >= 64 ? INT64_MAX : (INT64_C(1) << (bits - 1)) - 1;
    return (struct cpu_range){-high - 1, high};
}

static struct cpu_range param_range(unsigned param)
{
    if (param >= CPU_FIRST_ARGUMENT)
        return any_of_width(64);
    /* The lanes that are off at the end of a row go on counting. */
    struct cpu_param_facts facts = cpu_param_facts(param);
    bool counts = facts.shape == CPU_COUNTS || facts.shape == CPU_COUNTS_THROUGH_ROWS;
    return (struct cpu_range){0, facts.most + (counts ? CPU_MAX_STEP : 0)};
}

static struct cpu_range multiply(struct cpu_range left, struct cpu_range right)
{
    struct cpu_range result = {INT64_MAX, INT64_MIN};
    for (unsigned corner = 0; corner < 4; corner++) {
        int64_t product;
        if (__builtin_mul_overflow(corner & 1 ? left.low : left.high,
                                   corner & 2 ? right.low : right.high, &product))
            return any_of_width(64);
        result.low = product < result.low ? product : result.low;
        result.high = product > result.high ? product : result.high;
    }
    return result;
}

static struct cpu_range add(struct cpu_range left, struct cpu_range right)
{
    struct cpu_range sum;
    if (__builtin_add_overflow(left.low, right.low, &sum.low) ||
        __builtin_add_overflow(left.high, right.high, &sum.high))
        return any_of_width(64);
    return sum;
}

static struct cpu_range combine(LLVMOpcode opcode, struct cpu_range left, struct cpu_range right)
{
    bool shift_known = right.low == right.high && right.low >= 0 && right.low < 63;
    if (opcode == LLVMAdd)
        return add(left, right);
    if (opcode == LLVMSub)
        return add(left, multiply(right, (struct cpu_range){-1, -1}));
    if (opcode == LLVMMul)
        return multiply(left, right);
    if (opcode == LLVMShl && shift_known)
        return multiply(left, (struct cpu_range){INT64_C(1) << right.low, INT64_C(1) << right.low});
    if ((opcode == LLVMAShr || (opcode == LLVMLShr && left.low >= 0)) && shift_known)
        return (struct cpu_range){left.low >> right.low, left.high >> right.low};
    if (opcode == LLVMAnd && right.low >= 0)
        return (struct cpu_range){0,
                                  left.low >= 0 && left.high < right.high ? left.high : right.high};
    if (opcode == LLVMOr && left.low >= 0 && right.low >= 0)
        return (struct cpu_range){add(left, right).low < 0 ? INT64_MIN : 0, add(left, right).high};
    return any_of_width(64);
}

static struct cpu_range range_at(LLVMValueRef value, unsigned depth)
{
    if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind)
        return any_of_width(64);
    struct cpu_range any = any_of_width(LLVMGetIntTypeWidth(LLVMTypeOf(value))), range = any;
    int64_t constant;
    if (ir_constant_int(value, &constant))
        return (struct cpu_range){constant, constant};
    if (depth == MAX_DEPTH || LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
        return any;

    LLVMOpcode opcode = ir_opcode(value);
    if (LLVMIsAArgument(value)) {
        range = param_range((unsigned)cpu_param_index(value));
    } else if (opcode == LLVMTrunc || opcode == LLVMSExt || opcode == LLVMZExt) {
        LLVMValueRef source = LLVMGetOperand(value, 0);
        range = range_at(source, depth + 1);
        if (opcode == LLVMZExt && range.low < 0)
            range = (struct cpu_range){
                0, any_of_width(LLVMGetIntTypeWidth(LLVMTypeOf(source)) + 1).high};
    } else if (LLVMIsABinaryOperator(value)) {
        range = combine(opcode, range_at(LLVMGetOperand(value, 0), depth + 1),
                        range_at(LLVMGetOperand(value, 1), depth + 1));
    }
    return range.low < any.low || range.high > any.high ? any : range;
}

struct cpu_range cpu_range_of(LLVMValueRef value)
{
    return range_at(value, 0);
}
