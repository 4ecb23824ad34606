/* Accesses whose lanes may be anywhere. */
#include "codegen-cpu/widen/access.h"

static LLVMValueRef whole_index(const struct widener *self, const struct indexed_address *indexed)
{
    return LLVMBuildAdd(self->builder, indexed->varying,
                        ir_splat(self->builder, indexed->uniform, self->lanes), "");
}

static LLVMValueRef pointers_to(const struct widener *self, const struct access *access,
                                const struct indexed_address *indexed, unsigned component)
{
    LLVMValueRef offset = ir_int(self->build->i64, (int64_t)component * access->size);
    if (!indexed)
        return ir_byte_offset(self->builder,
                              widen_vector(self, ir_address_of(access->original), 0, access->part),
                              offset);
    LLVMValueRef index = whole_index(self, indexed);
    return LLVMBuildGEP2(self->builder, LLVMArrayType2(self->build->i8, indexed->scale),
                         ir_byte_offset(self->builder, indexed->base, offset), &index, 1, "");
}

/* x86 gathers nothing smaller than 32 bits, so fetch the aligned word around each element. Such a
 * word never crosses a page. */
static LLVMValueRef gather_within_words(const struct widener *self, const struct access *access,
                                        const struct indexed_address *indexed, unsigned component)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i64 = self->build->i64, words = widen_type(self, self->build->i32);
    LLVMValueRef base =
        ir_byte_offset(builder, indexed->base, ir_int(i64, (int64_t)component * access->size));
    LLVMValueRef skew =
        LLVMBuildAnd(builder, LLVMBuildPtrToInt(builder, base, i64, ""), ir_int(i64, 3), "");
    base = ir_byte_offset(builder, base, LLVMBuildNeg(builder, skew, ""));

    LLVMValueRef index = whole_index(self, indexed);
    LLVMValueRef byte =
        ir_splat(builder, LLVMBuildTrunc(builder, skew, self->build->i32, ""), self->lanes);
    unsigned unit = indexed->scale;
    if (unit < 4) {
        /* Count in units of the scale, so that the index still fits 32 bits. */
        LLVMValueRef within = LLVMBuildAnd(builder, index, ir_int(words, 4 / unit - 1), "");
        byte =
            LLVMBuildAdd(builder, byte, LLVMBuildMul(builder, within, ir_int(words, unit), ""), "");
        index = LLVMBuildAdd(builder, LLVMBuildAShr(builder, index, ir_int(words, 2 / unit), ""),
                             LLVMBuildLShr(builder, byte, ir_int(words, 2), ""), "");
        byte = LLVMBuildAnd(builder, byte, ir_int(words, 3), "");
        unit = 4;
    }
    LLVMValueRef pointers =
        LLVMBuildGEP2(builder, LLVMArrayType2(self->build->i8, unit), base, &index, 1, "");
    LLVMValueRef word =
        widen_masked_load(self, "llvm.masked.gather", words, pointers, 4, access->mask);
    word = LLVMBuildLShr(builder, word, LLVMBuildShl(builder, byte, ir_int(words, 3), ""), "");
    word = LLVMBuildTrunc(
        builder, word,
        widen_type(self, LLVMIntTypeInContext(self->build->context, 8 * access->size)), "");
    return LLVMBuildBitCast(builder, word, widen_type(self, access->element), "");
}

static void gather_records(const struct widener *self, struct access *access,
                           const struct indexed_address *indexed)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i32 = self->build->i32;
    LLVMValueRef addresses[WIDEN_MAX_LANES];
    LLVMValueRef vector = indexed ? indexed->varying : pointers_to(self, access, NULL, 0);
    for (unsigned lane = 0; lane < self->lanes; lane++)
        addresses[lane] = LLVMBuildExtractElement(builder, vector, ir_int(i32, lane), "");
    if (indexed) {
        /* Count from the first lane: in a loop, the distances between lanes often stay the same. */
        LLVMTypeRef unit = LLVMArrayType2(self->build->i8, indexed->scale);
        LLVMValueRef origin = LLVMIsNull(indexed->uniform)
                                  ? indexed->uniform
                                  : LLVMBuildExtractElement(builder, vector, ir_int(i32, 0), "");
        LLVMValueRef index = LLVMBuildAdd(builder, origin, indexed->uniform, "");
        LLVMValueRef first = LLVMBuildGEP2(builder, unit, indexed->base, &index, 1, "");
        for (unsigned lane = 0; lane < self->lanes; lane++) {
            index = LLVMBuildSub(builder, addresses[lane], origin, "");
            addresses[lane] = LLVMBuildGEP2(builder, unit, first, &index, 1, "");
        }
    }
    widen_transpose(self, access, addresses);
}

void widen_gather(const struct widener *self, struct access *access,
                  const struct indexed_address *indexed)
{
    if (widen_can_transpose(self, access)) {
        gather_records(self, access, indexed);
        return;
    }
    bool within_words = indexed && self->build->target->has_gather && access->size < 4 &&
                        access->alignment == access->size;
    for (unsigned i = 0; i < access->count; i++) {
        if (access->stores)
            widen_masked_store(self, "llvm.masked.scatter", access->data[i],
                               pointers_to(self, access, indexed, i), access->alignment,
                               access->mask);
        else if (within_words)
            access->data[i] = gather_within_words(self, access, indexed, i);
        else
            access->data[i] = widen_masked_load(
                self, "llvm.masked.gather", widen_type(self, access->element),
                pointers_to(self, access, indexed, i), access->alignment, access->mask);
    }
}
