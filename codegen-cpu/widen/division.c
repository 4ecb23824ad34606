/* Widen integer division, for which x86 has no vector instruction.
 *
 * LLVM turns a constant divisor into a multiplication. Otherwise the quotient is taken in floating
 * point, which is exact while the significand has more bits than the operands: float for up to
 * 16 bits, double for 32. Only 64-bit division is left to run lane by lane.
 */
#include "codegen-cpu/widen/widener.h"
#include "ir/analysis/range.h"
#include "ir/guard_division.h"

struct division {
    LLVMValueRef dividend, divisor;
    bool is_signed, is_remainder, is_constant, is_uniform;
};

/* Whether unsigned numbers must go through the signed conversions. */
static bool lacks_conversions(const struct widener *self, const struct division *division)
{
    return !division->is_signed && !self->build->target->has_unsigned_convert &&
           LLVMGetElementType(LLVMTypeOf(division->dividend)) == self->build->i32;
}

static LLVMValueRef to_real(const struct widener *self, const struct division *division,
                            LLVMValueRef value, LLVMTypeRef real)
{
    LLVMBuilderRef builder = self->builder;
    if (!lacks_conversions(self, division))
        return LLVMBuildCast(builder, division->is_signed ? LLVMSIToFP : LLVMUIToFP, value, real,
                             "");
    value = LLVMBuildXor(builder, value, ir_int(LLVMTypeOf(value), INT32_MIN), "");
    return LLVMBuildFAdd(builder, LLVMBuildSIToFP(builder, value, real, ""), ir_real(real, 0x1p31),
                         "");
}

static LLVMValueRef from_real(const struct widener *self, const struct division *division,
                              LLVMValueRef quotient)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef type = LLVMTypeOf(division->dividend);
    if (!lacks_conversions(self, division))
        return LLVMBuildCast(builder, division->is_signed ? LLVMFPToSI : LLVMFPToUI, quotient, type,
                             "");
    /* Any other quotient fits 31 bits. */
    LLVMValueRef by_one = LLVMBuildICmp(builder, LLVMIntEQ, division->divisor, ir_int(type, 1), "");
    return LLVMBuildSelect(builder, by_one, division->dividend,
                           LLVMBuildFPToSI(builder, quotient, type, ""), "");
}

static LLVMValueRef uniform_reciprocal(const struct widener *self, const struct division *division,
                                       LLVMTypeRef real)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef divisor =
        LLVMBuildExtractElement(builder, division->divisor, ir_int(self->build->i32, 0), "");
    divisor =
        LLVMBuildCast(builder, division->is_signed ? LLVMSIToFP : LLVMUIToFP, divisor, real, "");
    return ir_splat(builder, LLVMBuildFDiv(builder, ir_real(real, 1), divisor, ""), self->lanes);
}

static LLVMValueRef real_quotient(const struct widener *self, const struct division *division)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef type = LLVMTypeOf(division->dividend);
    LLVMTypeRef real = widen_type(self, LLVMGetIntTypeWidth(LLVMGetElementType(type)) <= 16
                                            ? LLVMFloatTypeInContext(self->build->context)
                                            : LLVMDoubleTypeInContext(self->build->context));
    LLVMValueRef dividend = to_real(self, division, division->dividend, real);
    LLVMValueRef quotient;
    if (division->is_uniform) {
        /* The reciprocal can leave the loop. Moving the dividend half a unit from zero keeps the
         * product further from a whole number than its rounding error. */
        LLVMValueRef half = ir_real(real, 0.5);
        if (division->is_signed)
            half = ir_binary_intrinsic(builder, "llvm.copysign", half, dividend);
        quotient = LLVMBuildFMul(builder, LLVMBuildFAdd(builder, dividend, half, ""),
                                 uniform_reciprocal(self, division, LLVMGetElementType(real)), "");
    } else {
        quotient =
            LLVMBuildFDiv(builder, dividend, to_real(self, division, division->divisor, real), "");
    }
    return from_real(self, division, quotient);
}

static LLVMValueRef divide(const struct widener *self, struct division division, unsigned part)
{
    static const LLVMOpcode opcodes[2][2] = {{LLVMUDiv, LLVMURem}, {LLVMSDiv, LLVMSRem}};
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef type = LLVMTypeOf(division.dividend);
    if (!division.is_constant && LLVMGetIntTypeWidth(LLVMGetElementType(type)) <= 32) {
        LLVMValueRef quotient = real_quotient(self, &division);
        if (!division.is_remainder)
            return quotient;
        return LLVMBuildSub(builder, division.dividend,
                            LLVMBuildMul(builder, quotient, division.divisor, ""), "");
    }
    if (!division.is_constant)
        division.divisor =
            LLVMBuildSelect(builder, self->masks[part], division.divisor, ir_int(type, 1), "");
    return LLVMBuildBinOp(builder, opcodes[division.is_signed][division.is_remainder],
                          division.dividend, division.divisor, "");
}

LLVMValueRef widen_division(struct widener *self, LLVMValueRef instruction, unsigned component,
                            unsigned part)
{
    LLVMBuilderRef builder = self->builder;
    LLVMOpcode opcode = ir_opcode(instruction);
    LLVMValueRef dividend = LLVMGetOperand(instruction, 0);
    LLVMValueRef divisor = LLVMGetOperand(instruction, 1);
    struct division division = {
        .dividend = widen_vector(self, dividend, component, part),
        .divisor = widen_vector(self, divisor, component, part),
        .is_signed = opcode == LLVMSDiv || opcode == LLVMSRem,
        .is_remainder = opcode == LLVMURem || opcode == LLVMSRem,
        .is_constant = ir_has_safe_divisor(instruction),
        .is_uniform = ir_is_uniform(self->shapes, divisor),
    };
    struct ir_range range = ir_range_of(self->shapes->facts, dividend);
    if (LLVMTypeOf(instruction) != self->build->i64 || division.is_signed || range.low < 0 ||
        range.high >= INT32_MAX)
        return divide(self, division, part);

    /* An id divided as a size_t. Every divisor above the dividend gives the same result. */
    LLVMTypeRef wide = LLVMTypeOf(division.dividend), narrow = widen_type(self, self->build->i32);
    int64_t constant;
    if (ir_constant_int(divisor, &constant) && division.is_constant)
        division.divisor = ir_int(wide, (uint64_t)constant < INT32_MAX ? constant : INT32_MAX);
    else
        division.divisor =
            ir_binary_intrinsic(builder, "llvm.umin", division.divisor, ir_int(wide, INT32_MAX));
    division.dividend = LLVMBuildTrunc(builder, division.dividend, narrow, "");
    division.divisor = LLVMBuildTrunc(builder, division.divisor, narrow, "");
    division.is_signed = !division.is_constant;
    return LLVMBuildZExt(builder, divide(self, division, part), wide, "");
}
