/* Turn 1 / sqrt(x) into rsqrt(x).
 *
 * With AVX-512 that takes a third of the time, and its error of 2 ulp is less than a division and a
 * square root are allowed. Clang marks a division that need not be correctly rounded with `fpmath`.
 */
#include "codegen-cpu/lower/lower.h"

#include <string.h>

static LLVMValueRef declare_rsqrt(struct cpu_build *build, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMGetNamedFunction(build->module, "__ioc_rsqrt");
    if (function)
        return function;
    function =
        LLVMAddFunction(build->module, "__ioc_rsqrt", LLVMFunctionType(type, &type, 1, false));
    ir_add_attribute(function, IR_FUNCTION, "memory", 0);
    ir_add_attribute(function, IR_FUNCTION, "nounwind", 0);
    ir_add_attribute(function, IR_FUNCTION, "willreturn", 0);
    return function;
}

void cpu_fuse_reciprocal_roots(struct cpu_build *build, struct cpu_form *form)
{
    if (!build->options->optimise || build->target->estimates != CPU_ESTIMATES_AVX512)
        return;
    LLVMTypeRef type = LLVMFloatTypeInContext(build->context);
    unsigned fpmath = LLVMGetMDKindIDInContext(build->context, "fpmath", strlen("fpmath"));
    ir_values all = ir_instructions(build->scratch, form->item);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef division = all.items[i];
        if (ir_opcode(division) != LLVMFDiv || LLVMGetOperand(division, 0) != ir_real(type, 1) ||
            !ir_calls(LLVMGetOperand(division, 1), "llvm.sqrt.") ||
            !LLVMGetMetadata(division, fpmath))
            continue;
        LLVMValueRef x = LLVMGetOperand(LLVMGetOperand(division, 1), 0);
        ir_position_before(build->builder, division);
        ir_replace(division, ir_call(build->builder, declare_rsqrt(build, type), &x, 1));
    }
}
