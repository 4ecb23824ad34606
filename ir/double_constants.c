/* Find `x * 0.1` where `x * 0.1f` was meant.
 *
 *   %wide = fpext float %x to double
 *   %product = fmul double %wide, 0.1
 *   %result = fptrunc double %product to float
 *
 * The search goes back from where a double is narrowed or compared. If it meets a value that is
 * double in its own right, such as a variable, then double was meant. Expects unoptimised IR.
 */
#include "ir/double_constants.h"

#include "ir/llvm_helpers.h"

enum {
    MOST_STEPS = 200
};

struct search {
    unsigned steps;
    bool has_float, has_variable;
    LLVMValueRef constant, user;
};

static bool is_double(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMDoubleTypeKind;
}

/* Such a constant may have been written as an integer, which is harmless. */
static bool is_whole(LLVMValueRef constant)
{
    LLVMBool inexact;
    double value = LLVMConstRealGetDouble(constant, &inexact);
    return value > INT32_MIN && value < INT32_MAX && value == (int32_t)value;
}

static bool is_arithmetic(LLVMValueRef value)
{
    if (LLVMIsACallInst(value))
        return *ir_callee_name(value) && LLVMIsDeclaration(LLVMGetCalledValue(value));
    return LLVMIsABinaryOperator(value) || LLVMIsAUnaryOperator(value) ||
           LLVMIsASelectInst(value) || LLVMIsAPHINode(value);
}

/* Returns false if an operand is double in its own right. */
static bool search_operands(struct search *search, LLVMValueRef user)
{
    bool has_double = false;
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (!is_double(operand))
            continue;
        has_double = true;
        if (LLVMIsAConstantFP(operand) &&
            (!search->constant || (is_whole(search->constant) && !is_whole(operand)))) {
            search->constant = operand;
            search->user = user;
        } else if (LLVMIsAFPExtInst(operand) || LLVMIsASIToFPInst(operand) ||
                   LLVMIsAUIToFPInst(operand)) {
            search->has_variable = true;
            search->has_float |= LLVMIsAFPExtInst(operand) != NULL;
        } else if (!LLVMIsAConstantFP(operand) &&
                   (!is_arithmetic(operand) || ++search->steps > MOST_STEPS ||
                    !search_operands(search, operand))) {
            return false;
        }
    }
    return has_double;
}

static void examine(LLVMValueRef instruction, struct arena *arena, advice_list *advice)
{
    bool narrows = LLVMIsAFPTruncInst(instruction);
    if (!narrows && !LLVMIsAFCmpInst(instruction) && !LLVMIsAFPToSIInst(instruction) &&
        !LLVMIsAFPToUIInst(instruction))
        return;
    struct search search = {0};
    if (!search_operands(&search, instruction) || !search.constant ||
        !(narrows ? search.has_variable : search.has_float))
        return;
    LLVMBool inexact;
    const char *finding = arena_format(
        arena, "the constant %.9g is a double, so this float expression is computed in double",
        LLVMConstRealGetDouble(search.constant, &inexact));
    LIST_PUSH(
        arena, *advice,
        (struct advice){
            ADVICE_DOUBLE_CONSTANT, ir_location(arena, search.user),
            .words = {finding,
                      .remedy =
                          "give it an f suffix, or build with -cl-single-precision-constant"}});
}

void ir_advise_double_constants(LLVMModuleRef module, struct arena *arena, advice_list *advice)
{
    IR_EACH_FUNCTION (function, module)
        IR_EACH_BLOCK (block, function)
            IR_EACH_INSTRUCTION (instruction, block)
                examine(instruction, arena, advice);
}
