/* The built-ins for which SPIR-V would need an extension, in terms of others. */
#include "portable/spirv/call.h"

#include <string.h>

enum {
    BYTES = 4
};

static bool is_signed_code(char code)
{
    return code == 'c' || code == 's';
}

/* `signs` are a name's "su", or the codes of mangled types. */
static LLVMValueRef dot(const struct call *call, const char signs[2])
{
    LLVMBuilderRef builder = call->builder;
    LLVMValueRef sum = word(call, 0);
    for (unsigned i = 0; i < BYTES; i++) {
        LLVMValueRef factors[2];
        for (unsigned k = 0; k < 2; k++) {
            LLVMValueRef bytes =
                LLVMBuildBitCast(builder, call->args[k],
                                 LLVMVectorType(LLVMInt8TypeInContext(call->context), BYTES), "");
            factors[k] = LLVMBuildIntCast2(
                builder, LLVMBuildExtractElement(builder, bytes, word(call, i), ""), call->result,
                is_signed_code(signs[k]), "");
        }
        sum = LLVMBuildAdd(builder, sum, LLVMBuildMul(builder, factors[0], factors[1], ""), "");
    }
    if (call->count == 2)
        return sum;
    bool is_signed = is_signed_code(signs[0]) || is_signed_code(signs[1]);
    return ir_binary_intrinsic(builder, is_signed ? "llvm.sadd.sat" : "llvm.uadd.sat", sum,
                               call->args[2]);
}

LLVMValueRef spirv_lower_dot(struct call *call)
{
    static const char packed[] = "4x8packed_", vector[] = "Dv4_";
    const char *signs = strstr(call->suffix, packed);
    if (call->result != LLVMInt32TypeInContext(call->context))
        return NULL;
    if (signs)
        return dot(call, signs + strlen(packed));
    if (strncmp(call->first, vector, strlen(vector)) != 0)
        return NULL;
    const char *first = call->first + strlen(vector), *second = strstr(first, vector);
    return dot(call, (char[]){*first, *(second ? second + strlen(vector) : first)});
}

/* A scalar operand as a value of the result's type. */
static LLVMValueRef spread(const struct call *call, LLVMValueRef number)
{
    number = LLVMBuildIntCast2(call->builder, number, ir_scalar_type(call->result), false, "");
    return LLVMGetTypeKind(call->result) == LLVMVectorTypeKind
               ? ir_splat(call->builder, number, LLVMGetVectorSize(call->result))
               : number;
}

/* No shift is by the whole width, even for a field that is empty or the whole number. */
LLVMValueRef spirv_lower_bit_field(struct call *call)
{
    LLVMBuilderRef builder = call->builder;
    LLVMValueRef one = ir_int(call->result, 1), base = call->args[0];
    LLVMValueRef top = ir_int(call->result, LLVMGetIntTypeWidth(ir_scalar_type(call->result)) - 1);
    LLVMValueRef offset = LLVMBuildAnd(builder, spread(call, call->args[call->count - 2]), top, "");
    LLVMValueRef count = spread(call, call->args[call->count - 1]);
    LLVMValueRef half = LLVMBuildLShr(builder, count, one, "");
    LLVMValueRef mask = LLVMBuildShl(builder, LLVMBuildShl(builder, one, half, ""),
                                     LLVMBuildSub(builder, count, half, ""), "");
    mask = LLVMBuildSub(builder, mask, one, "");
    if (strcmp(call->suffix, "insert") == 0) {
        LLVMValueRef change =
            LLVMBuildXor(builder, base, LLVMBuildShl(builder, call->args[1], offset, ""), "");
        change = LLVMBuildAnd(builder, change, LLVMBuildShl(builder, mask, offset, ""), "");
        return LLVMBuildXor(builder, base, change, "");
    }
    LLVMValueRef field = LLVMBuildAnd(builder, LLVMBuildLShr(builder, base, offset, ""), mask, "");
    if (strcmp(call->suffix, "extract_unsigned") == 0)
        return field;
    LLVMValueRef sign = LLVMBuildXor(builder, mask, LLVMBuildLShr(builder, mask, one, ""), "");
    return LLVMBuildSub(builder, LLVMBuildXor(builder, field, sign, ""), sign, "");
}

LLVMValueRef spirv_lower_bit_reversal(struct call *call)
{
    return ir_intrinsic(call->builder, "llvm.bitreverse", &call->result, 1, call->args, 1);
}

static LLVMValueRef call_named(const struct call *call, const char *name, LLVMTypeRef result,
                               LLVMValueRef *args, unsigned count)
{
    LLVMValueRef function = LLVMGetNamedFunction(call->writer->module, name);
    if (!function) {
        LLVMTypeRef params[] = {result, LLVMInt32TypeInContext(call->context)};
        function = LLVMAddFunction(call->writer->module, name,
                                   LLVMFunctionType(result, params, count, false));
        LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
        ir_add_attribute(function, IR_FUNCTION, "convergent", 0);
    }
    LLVMValueRef made = ir_call(call->builder, function, args, count);
    LLVMSetInstructionCallConv(made, LLVMSPIRFUNCCallConv);
    return made;
}

LLVMValueRef spirv_lower_rotation(struct call *call)
{
    LLVMBuilderRef builder = call->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(call->context);
    LLVMValueRef lane = call_named(call, "_Z22get_sub_group_local_idv", i32, NULL, 0);
    LLVMValueRef size = call->count > 2
                            ? call->args[2]
                            : call_named(call, "_Z22get_max_sub_group_sizev", i32, NULL, 0);
    LLVMValueRef place = LLVMBuildURem(builder, lane, size, "");
    LLVMValueRef step =
        LLVMBuildAdd(builder, LLVMBuildSRem(builder, call->args[1], size, ""), size, "");
    LLVMValueRef from =
        LLVMBuildAdd(builder, LLVMBuildSub(builder, lane, place, ""),
                     LLVMBuildURem(builder, LLVMBuildAdd(builder, place, step, ""), size, ""), "");
    const char *name = arena_format(call->writer->arena, "_Z17sub_group_shuffle%.*sj",
                                    *call->first == 'D' ? 2 : 1, call->first);
    return call_named(call, name, call->result, (LLVMValueRef[]){call->args[0], from}, 2);
}
