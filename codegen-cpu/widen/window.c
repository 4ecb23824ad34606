/* A gather whose lanes are close together, as two whole vectors and a permutation.
 *
 * The window starts at the first lane that is on. It may pass the end of that lane's object, so in
 * a buffer it must keep within one page. Local memory has a margin. The test of the
 * lanes depends only on how they differ, so accesses share it, and a loop that moves all lanes
 * alike makes it once.
 */
#include "codegen-cpu/analysis/nearness.h"
#include "codegen-cpu/widen/access.h"
#include "ir/address.h"

enum {
    LEAST_PAGE = 4096
};

bool widen_is_near(const struct widener *self, const struct access *access,
                   const struct indexed_address *indexed)
{
    const struct cpu_target *target = self->build->target;
    bool can_permute = target->has_gather && access->size * self->lanes == 4 * target->lanes &&
                       (access->size == 4 || target->has_mask_registers);
    /* LLVM knows a variable's size, and would take a longer load to be of something else. */
    LLVMValueRef object = ir_underlying_pointer(self->arena, ir_address_of(access->original));
    return can_permute && object && !LLVMIsAConstant(object) && access->count == 1 &&
           indexed->scale == access->size && !self->is_large &&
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

static LLVMValueRef is_in_one_page(const struct widener *self, LLVMValueRef start, int64_t size)
{
    LLVMTypeRef i32 = self->build->i32;
    LLVMValueRef offset =
        LLVMBuildAnd(self->builder, LLVMBuildPtrToInt(self->builder, start, i32, ""),
                     ir_int(i32, LEAST_PAGE - 1), "");
    return LLVMBuildICmp(self->builder, LLVMIntULE, offset, ir_int(i32, LEAST_PAGE - size), "");
}

static LLVMValueRef load_window(const struct widener *self, const struct access *access,
                                LLVMValueRef start, LLVMValueRef places)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef word = LLVMIntTypeInContext(self->build->context, 8 * access->size);
    LLVMValueRef halves[2];
    for (int64_t i = 0; i < 2; i++) {
        LLVMValueRef offset = ir_int(self->build->i64, i * self->lanes * access->size);
        halves[i] = LLVMBuildLoad2(builder, widen_type(self, word),
                                   ir_byte_offset(builder, start, offset), "");
        LLVMSetAlignment(halves[i], 1);
    }
    LLVMValueRef all = permute(self, halves, places);
    LLVMTypeRef type = widen_type(self, access->element);
    return LLVMGetTypeKind(access->element) == LLVMPointerTypeKind
               ? LLVMBuildIntToPtr(builder, all, type, "")
               : LLVMBuildBitCast(builder, all, type, "");
}

void widen_try_window(struct widener *self, struct access *access,
                      const struct indexed_address *indexed)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef index = LLVMBuildFreeze(builder, indexed->varying, "");
    LLVMValueRef first =
        LLVMBuildExtractElement(builder, index, widen_first_lane_on(self, access->mask), "");
    LLVMValueRef places = LLVMBuildSub(builder, index, ir_splat(builder, first, self->lanes), "");
    LLVMValueRef outside =
        widen_and(self, access->mask,
                  LLVMBuildICmp(builder, LLVMIntUGE, places,
                                ir_int(LLVMTypeOf(places), 2LL * self->lanes), ""));
    LLVMValueRef fits = LLVMBuildNot(builder, widen_any(self, &outside, 1), "");
    if (!widen_is_full(access->mask))
        fits = LLVMBuildAnd(builder, fits, widen_any(self, &access->mask, 1), "");
    LLVMValueRef start = LLVMBuildFreeze(builder, widen_indexed_element(self, indexed, first), "");
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(start));
    if (space != IR_LOCAL)
        fits = LLVMBuildAnd(builder, fits,
                            is_in_one_page(self, start, 2LL * self->lanes * access->size), "");

    struct fork fork = widen_fork(self, fits, true);
    access->data[0] = load_window(self, access, start, places);
    widen_otherwise(self, &fork, access);
    widen_gather(self, access, indexed);
    widen_join(self, &fork, access);
}
