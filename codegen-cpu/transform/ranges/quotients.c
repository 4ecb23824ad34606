/* Divide an id once for a whole run of work-items.
 *
 *   before:  y = i / width;      x = i % width;
 *   after:   y = start / width;  x = i - y * width;
 *
 * The quotient is then uniform and the remainder strided, as if the launch had two dimensions.
 * That holds until the remainder starts again, which is where the run must end.
 */
#include "codegen-cpu/transform/ranges/ranges.h"
#include "ir/analysis/affine.h"

enum {
    MAX_STRIDE = 16,
    SHORTEST_RUN = 64 /* where the divisor is a constant */
};

struct division {
    LLVMValueRef dividend, divisor;
    int64_t stride;
    bool is_remainder;
};

static bool describe(const struct ir_shapes *shapes, LLVMValueRef instruction,
                     struct division *division)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (!LLVMIsABinaryOperator(instruction) || LLVMGetTypeKind(type) != LLVMIntegerTypeKind ||
        (LLVMGetIntTypeWidth(type) != 32 && LLVMGetIntTypeWidth(type) != 64))
        return false;
    struct ir_shape shape = ir_shape_of(shapes, LLVMGetOperand(instruction, 0));
    *division = (struct division){LLVMGetOperand(instruction, 0), .stride = shape.stride};
    division->divisor = ir_divisor_of(instruction, &division->is_remainder);
    if (!division->divisor || !ir_is_uniform(shapes, division->divisor) || !shape.exact ||
        shape.stride <= 0 || shape.stride > MAX_STRIDE)
        return false;
    int64_t constant;
    return !ir_constant_int(division->divisor, &constant) ||
           constant >= SHORTEST_RUN * shape.stride;
}

bool cpu_is_steady_division(const struct ir_shapes *shapes, LLVMValueRef instruction)
{
    struct division division;
    return describe(shapes, instruction, &division);
}

/* With a run at all, neither operand is negative, so signed and unsigned division agree. */
static LLVMValueRef divide(LLVMBuilderRef builder, LLVMOpcode opcode, LLVMValueRef dividend,
                           LLVMValueRef divisor)
{
    divisor = ir_binary_intrinsic(builder, "llvm.umax", divisor, ir_int(LLVMTypeOf(divisor), 1));
    return LLVMBuildBinOp(builder, opcode, dividend, divisor, "");
}

static LLVMValueRef run_length(const struct cpu_build *build, struct division first)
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

static bool foresee_operands(const struct ir_shapes *shapes, struct ir_evaluator *evaluator,
                             struct division *division)
{
    division->dividend = cpu_foresee(shapes, evaluator, division->dividend);
    division->divisor = cpu_foresee(shapes, evaluator, division->divisor);
    return division->dividend && division->divisor;
}

LLVMValueRef cpu_divide_once(struct cpu_build *build, const struct ir_shapes *shapes,
                             struct ir_evaluator *to_room, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = build->builder;
    struct division division;
    if (!describe(shapes, instruction, &division))
        return NULL;
    struct division in_room = division, at_start = division;
    if (!foresee_operands(shapes, to_room, &in_room))
        return NULL;
    LLVMValueRef length = run_length(build, in_room), region = shapes->cfg->function;
    LLVMBasicBlockRef room = LLVMGetInsertBlock(builder);

    struct ir_evaluator evaluator = cpu_start_foreseeing(build, region, region);
    map_put(&evaluator.values, LLVMGetParam(region, CPU_GLOBAL_ID),
            LLVMGetParam(region, CPU_RUN_START));
    ir_position_before(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(region)));
    if (foresee_operands(shapes, &evaluator, &at_start)) {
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
