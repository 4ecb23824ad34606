#include "codegen-cpu/transform/quotients.h"

#include "codegen-cpu/analysis/interval.h"
#include "ir/guard_division.h"

enum {
    MAX_STRIDE = 16,
    SHORTEST_STRETCH = 64, /* where the divisor is a constant */
    MAX_SHIFT = 30         /* longer shifts and masks are instcombine's spellings of a cast */
};

struct division {
    LLVMValueRef dividend, divisor;
    int64_t stride;
    bool is_remainder;
};

/* Returns NULL unless the instruction divides, in any spelling. */
static LLVMValueRef divisor_of(LLVMValueRef instruction)
{
    LLVMValueRef operand = LLVMGetOperand(instruction, 1);
    int64_t constant;
    if (ir_is_division(instruction))
        return operand;
    if (!ir_constant_int(operand, &constant) || constant < 0)
        return NULL;
    if ((ir_opcode(instruction) == LLVMLShr || ir_opcode(instruction) == LLVMAShr) &&
        constant <= MAX_SHIFT)
        return ir_int(LLVMTypeOf(operand), INT64_C(1) << constant);
    if (ir_opcode(instruction) == LLVMAnd && constant < INT64_C(1) << MAX_SHIFT &&
        (constant & (constant + 1)) == 0)
        return ir_int(LLVMTypeOf(operand), constant + 1);
    return NULL;
}

static bool describe(const struct cpu_shapes *shapes, LLVMValueRef instruction,
                     struct division *division)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (!LLVMIsABinaryOperator(instruction) || LLVMGetTypeKind(type) != LLVMIntegerTypeKind ||
        (LLVMGetIntTypeWidth(type) != 32 && LLVMGetIntTypeWidth(type) != 64))
        return false;
    LLVMOpcode opcode = ir_opcode(instruction);
    struct cpu_shape shape = cpu_shape_of(shapes, LLVMGetOperand(instruction, 0));
    *division =
        (struct division){LLVMGetOperand(instruction, 0), divisor_of(instruction), shape.stride,
                          opcode == LLVMURem || opcode == LLVMSRem || opcode == LLVMAnd};
    if (!division->divisor || !cpu_is_uniform(shapes, division->divisor) || !shape.exact ||
        shape.stride <= 0 || shape.stride > MAX_STRIDE)
        return false;
    int64_t constant;
    return !ir_constant_int(division->divisor, &constant) ||
           constant >= SHORTEST_STRETCH * shape.stride;
}

bool cpu_is_steady_division(const struct cpu_shapes *shapes, LLVMValueRef instruction)
{
    struct division division;
    return describe(shapes, instruction, &division);
}

/* With a stretch at all, neither operand is negative, so signed and unsigned division agree. */
static LLVMValueRef divide(LLVMBuilderRef builder, LLVMOpcode opcode, LLVMValueRef dividend,
                           LLVMValueRef divisor)
{
    divisor = ir_binary_intrinsic(builder, "llvm.umax", divisor, ir_int(LLVMTypeOf(divisor), 1));
    return LLVMBuildBinOp(builder, opcode, dividend, divisor, "");
}

static LLVMValueRef stretch_length(const struct cpu_build *build, struct division first)
{
    LLVMBuilderRef builder = build->builder;
    LLVMTypeRef type = LLVMTypeOf(first.dividend);
    LLVMValueRef one = ir_int(type, 1), most = LLVMBuildSub(builder, first.divisor, one, "");
    LLVMValueRef left =
        LLVMBuildSub(builder, most, divide(builder, LLVMURem, first.dividend, first.divisor), "");
    LLVMValueRef length = LLVMBuildAdd(
        builder, LLVMBuildUDiv(builder, left, ir_int(type, first.stride), ""), one, "");

    LLVMValueRef signs = LLVMBuildAdd(builder, first.dividend, first.divisor, "");
    signs = LLVMBuildOr(builder, signs, LLVMBuildOr(builder, first.dividend, most, ""), "");
    LLVMValueRef is_unusual = LLVMBuildICmp(builder, LLVMIntSLT, signs, ir_int(type, 0), "");
    length = LLVMBuildSelect(builder, is_unusual, ir_int(type, 0), length, "");
    return LLVMBuildZExtOrBitCast(builder, length, build->i64, "");
}

static bool foresee_operands(const struct cpu_shapes *shapes, struct ir_cloner *cloner,
                             struct division *division)
{
    division->dividend = cpu_foresee(shapes, cloner, division->dividend);
    division->divisor = cpu_foresee(shapes, cloner, division->divisor);
    return division->dividend && division->divisor;
}

LLVMValueRef cpu_divide_once(struct cpu_build *build, const struct cpu_shapes *shapes,
                             struct ir_cloner *to_room, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = build->builder;
    struct division division;
    if (!describe(shapes, instruction, &division))
        return NULL;
    struct division in_room = division, at_start = division;
    if (!foresee_operands(shapes, to_room, &in_room))
        return NULL;
    LLVMValueRef length = stretch_length(build, in_room), region = shapes->cfg->function;
    LLVMBasicBlockRef room = LLVMGetInsertBlock(builder);

    struct ir_cloner cloner = ir_cloner_start(build->scratch, builder, region, region);
    map_put(&cloner.values, LLVMGetParam(region, CPU_GLOBAL_ID),
            LLVMGetParam(region, CPU_STRETCH_START));
    ir_position_before(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(region)));
    if (foresee_operands(shapes, &cloner, &at_start)) {
        LLVMValueRef result = divide(builder, LLVMUDiv, at_start.dividend, at_start.divisor);
        if (division.is_remainder) {
            result = LLVMBuildMul(builder, result, at_start.divisor, "");
            ir_position_before(builder, instruction);
            result = LLVMBuildSub(builder, division.dividend, result, "");
        }
        LLVMReplaceAllUsesWith(instruction, result);
    }
    LLVMPositionBuilderAtEnd(builder, room);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    return length;
}
