/* A gather whose lanes are close together, as two whole vectors and a permutation.
 *
 * The window starts at the first lane that is tested. It may pass the end of the lanes' object, so
 * in a buffer it must keep within one page. Local memory has a margin. The test of the lanes
 * depends only on how they differ, so accesses share it, and a loop that moves all lanes alike
 * makes it once.
 */
#include "codegen-cpu/analysis/nearness.h"
#include "codegen-cpu/widen/access.h"
#include "ir/address.h"

enum {
    LEAST_PAGE = 4096
};

/* The window is permuted in words of this many bytes. */
static unsigned word_size(const struct access *access)
{
    return access->size > 4 ? access->size : 4;
}

bool widen_is_near(const struct widener *self, const struct access *access,
                   const struct indexed_address *indexed)
{
    const struct cpu_target *target = self->build->target;
    unsigned word = word_size(access);
    bool can_permute = target->has_gather && word * self->lanes == 4 * target->lanes &&
                       (word == 4 || target->has_mask_registers);
    /* LLVM knows a variable's size, and would take a longer load to be of something else. */
    LLVMValueRef object = ir_underlying_pointer(self->arena, ir_address_of(access->original));
    return can_permute && object && !LLVMIsAConstant(object) &&
           access->count * access->size <= word && indexed->scale <= word && !self->is_large &&
           cpu_lanes_are_near(self->shapes, access->original);
}

static LLVMValueRef is_in_one_page(const struct widener *self, LLVMValueRef start, int64_t size)
{
    LLVMTypeRef i32 = self->build->i32;
    LLVMValueRef offset =
        LLVMBuildAnd(self->builder, LLVMBuildPtrToInt(self->builder, start, i32, ""),
                     ir_int(i32, LEAST_PAGE - 1), "");
    return LLVMBuildICmp(self->builder, LLVMIntULE, offset, ir_int(i32, LEAST_PAGE - size), "");
}

/* Each lane's element, in the low bytes of a word. `bytes` are the offsets in the window. */
static LLVMValueRef take_part_words(const struct widener *self, const LLVMValueRef *halves,
                                    LLVMValueRef bytes, bool may_straddle)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef type = LLVMTypeOf(bytes);
    LLVMValueRef places = LLVMBuildLShr(builder, bytes, ir_int(type, 2), "");
    LLVMValueRef shift = LLVMBuildAnd(builder, LLVMBuildShl(builder, bytes, ir_int(type, 3), ""),
                                      ir_int(type, 31), "");
    LLVMValueRef low = widen_permute(self, halves, places);
    if (!may_straddle)
        return LLVMBuildLShr(builder, low, shift, "");
    LLVMValueRef high =
        widen_permute(self, halves, LLVMBuildAdd(builder, places, ir_int(type, 1), ""));
    return ir_intrinsic(builder, "llvm.fshr", &type, 1, (LLVMValueRef[]){high, low, shift}, 3);
}

/* Whether lanes are expected to be whole words apart. */
static bool takes_whole_words(const struct access *access)
{
    return access->size == 8 || (access->size == 4 && access->alignment == 4);
}

static void load_window(const struct widener *self, struct access *access, LLVMValueRef start,
                        LLVMValueRef places, unsigned scale)
{
    LLVMBuilderRef builder = self->builder;
    LLVMContextRef context = self->build->context;
    unsigned word = word_size(access);
    LLVMTypeRef words = widen_type(self, LLVMIntTypeInContext(context, 8 * word));
    LLVMValueRef halves[2];
    for (int64_t i = 0; i < 2; i++) {
        LLVMValueRef offset = ir_int(self->build->i64, i * self->lanes * word);
        halves[i] = LLVMBuildLoad2(builder, words, ir_byte_offset(builder, start, offset), "");
        LLVMSetAlignment(halves[i], 1);
    }
    LLVMTypeRef type = widen_type(self, access->element), indices = LLVMTypeOf(places);
    LLVMValueRef all =
        takes_whole_words(access)
            ? widen_permute(self, halves,
                            LLVMBuildUDiv(builder, places, ir_int(indices, word / scale), ""))
            : take_part_words(self, halves,
                              LLVMBuildMul(builder, places, ir_int(indices, scale), ""),
                              access->count * access->size > scale);
    for (unsigned i = 0; i < access->count; i++) {
        LLVMValueRef bits = LLVMBuildTruncOrBitCast(
            builder, LLVMBuildLShr(builder, all, ir_int(words, 8LL * i * access->size), ""),
            widen_type(self, LLVMIntTypeInContext(context, 8 * access->size)), "");
        access->data[i] = LLVMGetTypeKind(access->element) == LLVMPointerTypeKind
                              ? LLVMBuildIntToPtr(builder, bits, type, "")
                              : LLVMBuildBitCast(builder, bits, type, "");
    }
}

static LLVMValueRef is_outside(const struct widener *self, const struct access *access,
                               LLVMValueRef places, unsigned scale)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef type = LLVMTypeOf(places);
    int64_t last =
        (2LL * self->lanes * word_size(access) - (int64_t)access->count * access->size) / scale;
    if (takes_whole_words(access))
        return LLVMBuildIsNotNull(builder, LLVMBuildAnd(builder, places, ir_int(type, ~last), ""),
                                  "");
    return LLVMBuildICmp(builder, LLVMIntUGT, places, ir_int(type, last), "");
}

void widen_try_window(struct widener *self, struct access *access,
                      const struct indexed_address *indexed)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef index = LLVMBuildFreeze(builder, indexed->varying, "");
    LLVMValueRef first =
        LLVMBuildExtractElement(builder, index, widen_first_lane_on(self, indexed->tested), "");
    LLVMValueRef places = LLVMBuildSub(builder, index, ir_splat(builder, first, self->lanes), "");
    LLVMValueRef outside =
        widen_and(self, indexed->tested, is_outside(self, access, places, indexed->scale));
    LLVMValueRef fits = LLVMBuildNot(builder, widen_any(self, &outside, 1), "");
    if (!widen_is_full(access->mask))
        fits = LLVMBuildAnd(builder, fits, widen_any(self, &access->mask, 1), "");
    LLVMValueRef start = LLVMBuildFreeze(builder, widen_indexed_element(self, indexed, first), "");
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(start));
    if (space != IR_LOCAL)
        fits = LLVMBuildAnd(builder, fits,
                            is_in_one_page(self, start, 2LL * self->lanes * word_size(access)), "");

    struct fork fork = widen_fork(self, fits, true);
    load_window(self, access, start, places, indexed->scale);
    widen_otherwise(self, &fork, access);
    widen_gather(self, access, indexed);
    widen_join(self, &fork, access);
}
