/* The spellings of linear arithmetic, and of division. */
#include "ir/analysis/affine.h"
#include "ir/guard_division.h"

enum {
    LONGEST_DIVIDING_SHIFT = 30 /* longer shifts and masks are casts */
};

static unsigned width_of(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

static bool add_term(struct arena *arena, struct ir_linear *linear, struct ir_linear_term term)
{
    LIST_PUSH(arena, linear->terms, term);
    return true;
}

static bool add_multiple(struct arena *arena, struct ir_linear *linear, LLVMValueRef value,
                         int64_t factor)
{
    return add_term(arena, linear, (struct ir_linear_term){value, .factor = factor});
}

static bool add_gep(struct arena *arena, struct ir_linear *linear, LLVMValueRef gep)
{
    if (LLVMGetTypeKind(LLVMTypeOf(gep)) != LLVMPointerTypeKind)
        return false;
    struct ir_offset offset = {0};
    ir_add_gep_offset(arena, gep, &offset);
    linear->constant = offset.constant;
    add_multiple(arena, linear, LLVMGetOperand(gep, 0), 1);
    for (unsigned i = 0; i < offset.terms.count; i++) {
        const struct ir_term *term = &offset.terms.items[i];
        unsigned width = width_of(term->value);
        add_term(arena, linear,
                 (struct ir_linear_term){term->value, term->factor, width < 64 ? width : 0, true});
    }
    return true;
}

/* An extension is spelt as a left shift and a right shift, with any scale folded in. */
static bool add_shifts(struct arena *arena, struct ir_linear *linear, LLVMValueRef shift,
                       int64_t down)
{
    LLVMValueRef source = LLVMGetOperand(shift, 0);
    int64_t up;
    return ir_opcode(source) == LLVMShl && ir_constant_int(LLVMGetOperand(source, 1), &up) &&
           up >= down && up < width_of(shift) && up - down < 63 &&
           add_term(arena, linear,
                    (struct ir_linear_term){LLVMGetOperand(source, 0), INT64_C(1) << (up - down),
                                            width_of(shift) - (unsigned)up,
                                            ir_opcode(shift) == LLVMAShr});
}

static bool add_with_constant(struct arena *arena, struct ir_linear *linear,
                              LLVMValueRef instruction, int64_t constant)
{
    LLVMValueRef value = LLVMGetOperand(instruction, 0);
    bool is_shift = constant >= 0 && constant < width_of(instruction) && constant < 63;
    switch (ir_opcode(instruction)) {
    case LLVMMul:
        return add_multiple(arena, linear, value, constant);
    case LLVMShl:
        return is_shift && add_multiple(arena, linear, value, INT64_C(1) << constant);
    case LLVMLShr:
    case LLVMAShr:
        return is_shift && add_shifts(arena, linear, instruction, constant);
    case LLVMXor:
        linear->constant = -1;
        return constant == -1 && add_multiple(arena, linear, value, -1);
    default:
        return false;
    }
}

bool ir_linear_of(struct arena *arena, LLVMValueRef instruction, struct ir_linear *linear)
{
    *linear = (struct ir_linear){0};
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode == LLVMGetElementPtr)
        return add_gep(arena, linear, instruction);
    if (!opcode || !width_of(instruction) || width_of(instruction) > 64 ||
        !LLVMGetNumOperands(instruction))
        return false;

    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    if (opcode == LLVMSExt || opcode == LLVMZExt)
        return add_term(arena, linear,
                        (struct ir_linear_term){first, 1, width_of(first), opcode == LLVMSExt});
    if (opcode == LLVMTrunc)
        return width_of(first) <= 64 && add_multiple(arena, linear, first, 1);
    if (!LLVMIsABinaryOperator(instruction))
        return false;
    LLVMValueRef second = LLVMGetOperand(instruction, 1);
    if (opcode == LLVMAdd || opcode == LLVMSub ||
        (opcode == LLVMOr && LLVMGetIsDisjoint(instruction)))
        return add_multiple(arena, linear, first, 1) &&
               add_multiple(arena, linear, second, opcode == LLVMSub ? -1 : 1);
    int64_t constant;
    return ir_constant_int(second, &constant) &&
           add_with_constant(arena, linear, instruction, constant);
}

LLVMValueRef ir_divisor_of(LLVMValueRef instruction, bool *is_remainder)
{
    if (!LLVMIsABinaryOperator(instruction))
        return NULL;
    LLVMOpcode opcode = ir_opcode(instruction);
    LLVMValueRef operand = LLVMGetOperand(instruction, 1);
    *is_remainder = opcode == LLVMURem || opcode == LLVMSRem || opcode == LLVMAnd;
    if (ir_is_division(instruction))
        return operand;
    int64_t constant;
    if (!ir_constant_int(operand, &constant) || constant < 0)
        return NULL;
    if ((opcode == LLVMLShr || opcode == LLVMAShr) && constant <= LONGEST_DIVIDING_SHIFT)
        return ir_int(LLVMTypeOf(operand), INT64_C(1) << constant);
    bool is_low_mask =
        constant < INT64_C(1) << LONGEST_DIVIDING_SHIFT && !(constant & (constant + 1));
    return opcode == LLVMAnd && is_low_mask ? ir_int(LLVMTypeOf(operand), constant + 1) : NULL;
}
