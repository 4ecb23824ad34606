/* Round towards zero without going through an integer.
 *
 *   before:  y = (double)(int)x        after:  y = trunc(x) + 0.0
 *
 * Two conversions take twice as long, and are often links of one long chain, as in a generator of
 * random numbers. Adding zero turns -0 into 0. A value that does not fit the integer is
 * unspecified, so this is done only where nothing else sees that integer.
 */
#include "codegen-cpu/lower/lower.h"

void cpu_fuse_truncations(struct cpu_build *build, struct cpu_form *form)
{
    LLVMBuilderRef builder = build->builder;
    ir_values all = ir_instructions(build->scratch, form->item);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef back = all.items[i];
        if (ir_opcode(back) != LLVMSIToFP)
            continue;
        LLVMValueRef integer = LLVMGetOperand(back, 0);
        if (ir_opcode(integer) == LLVMFreeze && ir_only_user(integer))
            integer = LLVMGetOperand(integer, 0);
        LLVMTypeRef type = LLVMTypeOf(back);
        if (ir_opcode(integer) != LLVMFPToSI || !ir_only_user(integer) ||
            LLVMTypeOf(LLVMGetOperand(integer, 0)) != type ||
            LLVMGetTypeKind(ir_scalar_type(type)) != LLVMDoubleTypeKind)
            continue;
        ir_position_before(builder, back);
        LLVMValueRef x = LLVMGetOperand(integer, 0);
        ir_replace(back,
                   LLVMBuildFAdd(builder, ir_intrinsic(builder, "llvm.trunc", &type, 1, &x, 1),
                                 ir_real(type, 0), ""));
    }
}
