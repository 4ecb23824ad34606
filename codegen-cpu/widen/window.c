/* A gather whose lanes are close together, as two whole vectors and a permutation.
 *
 * The window runs from the first lane that is on to the last, so it lies within their object. The
 * test, the masks and the permutation depend only on how the lanes differ, so accesses share them,
 * and a loop that moves all lanes alike works them out once.
 */
#include "codegen-cpu/analysis/nearness.h"
#include "codegen-cpu/widen/access.h"

bool widen_is_near(const struct widener *self, const struct access *access,
                   const struct indexed_address *indexed)
{
    const struct cpu_target *target = self->build->target;
    bool can_permute = target->has_gather && access->size * self->lanes == 4 * target->lanes &&
                       (access->size == 4 || target->has_mask_registers);
    return can_permute && access->count == 1 && indexed->scale == access->size && !self->is_large &&
           cpu_lanes_are_near(self->shapes, access->original);
}

static LLVMValueRef permute(const struct widener *self, const LLVMValueRef *halves,
                            LLVMValueRef places)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef type = LLVMTypeOf(halves[0]);
    if (self->build->target->has_mask_registers)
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
        taken[i] = ir_intrinsic(builder, "llvm.x86.avx2.permd", NULL, 0,
                                (LLVMValueRef[]){halves[i], places}, 2);
    return LLVMBuildSelect(
        builder, LLVMBuildICmp(builder, LLVMIntSLT, places, ir_int(type, self->lanes), ""),
        taken[0], taken[1], "");
}

void widen_try_window(struct widener *self, struct access *access,
                      const struct indexed_address *indexed)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i32 = self->build->i32;
    LLVMValueRef index = LLVMBuildFreeze(builder, indexed->varying, "");
    LLVMValueRef first =
        LLVMBuildExtractElement(builder, index, widen_first_lane_on(self, access->mask), "");
    LLVMValueRef places = LLVMBuildSub(builder, index, ir_splat(builder, first, self->lanes), "");
    LLVMValueRef last = ir_splat(
        builder,
        LLVMBuildExtractElement(builder, index, widen_last_lane_on(self, access->mask), ""),
        self->lanes);
    last = LLVMBuildSub(builder, last, ir_splat(builder, first, self->lanes), "");
    last = ir_binary_intrinsic(builder, "llvm.umin", last,
                               ir_int(LLVMTypeOf(last), 2 * self->lanes - 1));
    LLVMValueRef outside =
        widen_and(self, access->mask, LLVMBuildICmp(builder, LLVMIntUGT, places, last, ""));
    LLVMValueRef fits = LLVMBuildNot(builder, widen_any(self, &outside, 1), "");
    if (!widen_is_full(access->mask))
        fits = LLVMBuildAnd(builder, fits, widen_any(self, &access->mask, 1), "");

    struct fork fork = widen_fork(self, fits, true);
    LLVMTypeRef words =
        widen_type(self, LLVMIntTypeInContext(self->build->context, 8 * access->size));
    LLVMValueRef start = widen_indexed_element(self, indexed, first), halves[2];
    for (unsigned i = 0; i < 2; i++) {
        int64_t skipped = (int64_t)i * self->lanes;
        halves[i] = LLVMBuildFreeze(
            builder,
            widen_masked_load(
                self, "llvm.masked.load", words,
                ir_byte_offset(builder, start, ir_int(self->build->i64, skipped * access->size)), 1,
                LLVMBuildICmp(builder, LLVMIntSLE, widen_steps(self, i32, skipped, 1), last, "")),
            "");
    }
    LLVMValueRef all = permute(self, halves, places);
    LLVMTypeRef type = widen_type(self, access->element);
    access->data[0] = LLVMGetTypeKind(access->element) == LLVMPointerTypeKind
                          ? LLVMBuildIntToPtr(builder, all, type, "")
                          : LLVMBuildBitCast(builder, all, type, "");
    widen_otherwise(self, &fork, access);
    widen_gather(self, access, indexed);
    widen_join(self, &fork, access);
}
