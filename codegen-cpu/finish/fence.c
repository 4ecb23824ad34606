/* Hide from instruction selection how a vector of integers was made. No instruction comes of it. */
#include "codegen-cpu/finish/finish.h"

bool cpu_can_fence(const struct cpu_build *build, LLVMTypeRef type)
{
    LLVMTypeRef element = ir_scalar_type(type);
    if (element == type || (element != build->i32 && element != build->i64))
        return false;
    unsigned long long bits = LLVMSizeOfTypeInBits(build->layout, type);
    return bits >= 128 && !(bits & (bits - 1));
}

/* LLVM's fence takes only reals. */
LLVMValueRef cpu_fence(const struct cpu_build *build, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeRef reals = LLVMVectorType(LLVMFloatTypeInContext(build->context),
                                       (unsigned)LLVMSizeOfTypeInBits(build->layout, type) / 32);
    value = LLVMBuildBitCast(build->builder, value, reals, "");
    value = ir_intrinsic(build->builder, "llvm.arithmetic.fence", &reals, 1, &value, 1);
    return LLVMBuildBitCast(build->builder, value, type, "");
}
