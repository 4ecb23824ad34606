/* A function that reads both its argument's bits and its value goes wrong when the processor
 * flushes: the bits say that x is subnormal, and scaling x into range gives zero. Either reading
 * is allowed (OpenCL C 1.2, section 7.5.3), so the bits are made to agree with the value.
 */
#include "ir/flush_arguments.h"

#include "ir/llvm_helpers.h"
#include "ir/mangle.h"

#include <string.h>

static const char *const readers_of_bits[] = {
    "cbrt",  "fmod",       "frexp",        "half_log",    "half_log10",  "half_log2", "half_powr",
    "ilogb", "ldexp",      "lgamma",       "lgamma_r",    "log",         "log10",     "log2",
    "logb",  "native_log", "native_log10", "native_log2", "native_powr", "pow",       "pown",
    "powr",  "remainder",  "remquo",       "rootn",
};

static bool reads_bits(struct arena *arena, LLVMValueRef function)
{
    if (!LLVMIsDeclaration(function) || !ir_name_starts_with(function, "_Z"))
        return false;
    const char *name = ir_unmangled_name(arena, ir_name(function));
    for (size_t i = 0; i < COUNT_OF(readers_of_bits); i++)
        if (strcmp(name, readers_of_bits[i]) == 0)
            return true;
    return false;
}

static LLVMValueRef flushed(LLVMBuilderRef builder, LLVMValueRef x)
{
    LLVMTypeRef type = LLVMTypeOf(x);
    LLVMTypeKind kind = LLVMGetTypeKind(ir_scalar_type(type));
    if (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)
        return x;
    bool is_float = kind == LLVMFloatTypeKind;
    LLVMTypeRef integer = ir_like(type, LLVMIntTypeInContext(ir_context(x), is_float ? 32 : 64));
    LLVMValueRef bits = LLVMBuildBitCast(builder, x, integer, "");
    LLVMValueRef exponent = LLVMBuildAnd(
        builder, bits, ir_int(integer, is_float ? 0x7f800000 : INT64_C(0x7ff) << 52), "");
    LLVMValueRef sign =
        LLVMBuildAnd(builder, bits, ir_int(integer, is_float ? INT32_MIN : INT64_MIN), "");
    bits = LLVMBuildSelect(builder, LLVMBuildIsNull(builder, exponent, ""), sign, bits, "");
    return LLVMBuildBitCast(builder, bits, type, "");
}

void ir_flush_arguments(LLVMModuleRef module)
{
    struct arena arena = {0};
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    IR_EACH_FUNCTION (function, module) {
        if (!reads_bits(&arena, function))
            continue;
        IR_EACH_USE (use, function) {
            LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
            for (unsigned i = 0; call && i < LLVMGetNumArgOperands(call); i++) {
                ir_position_before(builder, call);
                LLVMSetOperand(call, i, flushed(builder, LLVMGetOperand(call, i)));
            }
        }
    }
    LLVMDisposeBuilder(builder);
    arena_free(&arena);
}
