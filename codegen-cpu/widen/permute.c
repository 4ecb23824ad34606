/* Move elements between lanes, to places that are known only at run time. */
#include "codegen-cpu/widen/widener.h"

/* LLVM makes this a byte shuffle, or a fixed one if the places turn out to be constant. */
static LLVMValueRef pick_each(const struct widener *self, LLVMValueRef vector, LLVMValueRef places)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(vector));
    places = LLVMBuildAnd(builder, places, ir_int(LLVMTypeOf(places), self->lanes - 1), "");
    for (unsigned lane = 0; lane < self->lanes; lane++) {
        LLVMValueRef at = ir_int(self->build->i32, lane);
        LLVMValueRef place = LLVMBuildExtractElement(builder, places, at, "");
        result = LLVMBuildInsertElement(
            builder, result, LLVMBuildExtractElement(builder, vector, place, ""), at, "");
    }
    return result;
}

LLVMValueRef widen_permute(const struct widener *self, const LLVMValueRef *halves,
                           LLVMValueRef places)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef type = LLVMTypeOf(halves[0]);
    unsigned long long bits = LLVMSizeOfTypeInBits(self->build->layout, type);
    if (bits == 512)
        return ir_intrinsic(builder,
                            type == LLVMTypeOf(places) ? "llvm.x86.avx512.vpermi2var.d.512"
                                                       : "llvm.x86.avx512.vpermi2var.q.512",
                            NULL, 0,
                            (LLVMValueRef[]){halves[0],
                                             LLVMBuildZExtOrBitCast(builder, places, type, ""),
                                             halves[1]},
                            3);
    LLVMValueRef taken[2];
    for (unsigned i = 0; i < 2; i++)
        taken[i] = bits == 256 && self->build->target->has_gather
                       ? ir_intrinsic(builder, "llvm.x86.avx2.permd", NULL, 0,
                                      (LLVMValueRef[]){halves[i], places}, 2)
                       : pick_each(self, halves[i], places);
    return LLVMBuildSelect(
        builder, LLVMBuildICmp(builder, LLVMIntSLT, places, ir_int(type, self->lanes), ""),
        taken[0], taken[1], "");
}
