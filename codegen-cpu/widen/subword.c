/* x86 gathers nothing smaller than 32 bits, so fetch a word around each element. It stays within
 * the aligned words that the element touches, and so within their pages. Two bytes may touch two
 * words, since CL_MEM_USE_HOST_PTR takes any address. */
#include "codegen-cpu/widen/access.h"
#include "ir/analysis/affine.h"

/* The word at base + index * unit, and the element's byte within it. */
struct word_address {
    LLVMValueRef base, index, byte;
    unsigned unit;
};

/* For a base that is `skew` bytes past an aligned word, and an index that counts bytes. */
static struct word_address locate_by_bytes(const struct widener *self, struct word_address at,
                                           LLVMValueRef skew, unsigned size)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef words = LLVMTypeOf(at.index);
    at.index = LLVMBuildAdd(builder, at.index, ir_splat(builder, skew, self->lanes), "");
    at.byte = LLVMBuildAnd(builder, at.index, ir_int(words, 3), "");
    if (size > 1)
        at.byte = ir_binary_intrinsic(builder, "llvm.umin", at.byte, ir_int(words, 4 - size));
    at.index = LLVMBuildSub(builder, at.index, at.byte, "");
    return at;
}

/* The same for an index that counts pairs. With an odd skew, a pair is in the middle of its word.
 */
static struct word_address locate_by_pairs(const struct widener *self, struct word_address at,
                                           LLVMValueRef skew)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef one = ir_int(self->build->i32, 1), odd = LLVMBuildAnd(builder, skew, one, "");
    LLVMValueRef pairs = ir_splat(builder, LLVMBuildLShr(builder, skew, one, ""), self->lanes);
    LLVMValueRef is_even = ir_splat(builder, LLVMBuildXor(builder, odd, one, ""), self->lanes);
    at.index = LLVMBuildAdd(builder, at.index, pairs, "");
    LLVMValueRef half = LLVMBuildAnd(builder, at.index, is_even, "");
    at.index = LLVMBuildXor(builder, at.index, half, "");
    at.byte = LLVMBuildOr(builder, LLVMBuildAdd(builder, half, half, ""),
                          ir_splat(builder, odd, self->lanes), "");
    return at;
}

/* The buffer limit leaves room for the skew in an index. */
static struct word_address locate(const struct widener *self, const struct indexed_address *indexed,
                                  unsigned offset, unsigned size)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i32 = self->build->i32;
    LLVMValueRef base = ir_byte_offset(builder, indexed->base, ir_int(self->build->i64, offset));
    LLVMValueRef skew =
        LLVMBuildAnd(builder, LLVMBuildPtrToInt(builder, base, i32, ""), ir_int(i32, 3), "");
    if (indexed->scale > 2)
        skew = ir_binary_intrinsic(builder, "llvm.umin", skew, ir_int(i32, 4 - size));
    struct word_address at = {.base =
                                  ir_byte_offset(builder, base, LLVMBuildNeg(builder, skew, "")),
                              .index = widen_whole_index(self, indexed),
                              .byte = ir_splat(builder, skew, self->lanes),
                              .unit = indexed->scale};
    if (at.unit == 1)
        return locate_by_bytes(self, at, skew, size);
    if (at.unit > 2)
        return at;
    if (size == 2)
        return locate_by_pairs(self, at, skew);

    /* One byte of each pair. Only the even part of the skew moves the word. */
    LLVMValueRef odd = LLVMBuildAnd(builder, skew, ir_int(i32, 1), "");
    at = locate_by_pairs(self, at, LLVMBuildXor(builder, skew, odd, ""));
    at.byte = LLVMBuildOr(builder, at.byte, ir_splat(builder, odd, self->lanes), "");
    return at;
}

static LLVMValueRef gather_words(const struct widener *self, struct word_address at,
                                 LLVMValueRef mask)
{
    LLVMValueRef pointers = LLVMBuildGEP2(self->builder, LLVMArrayType2(self->build->i8, at.unit),
                                          at.base, &at.index, 1, "");
    return widen_masked_load(self, "llvm.masked.gather", LLVMTypeOf(at.index), pointers, 1, mask);
}

/* Whether each lane reads its next byte on each trip of a loop, while memory stays as it is. */
static bool walks_bytes(const struct widener *self, LLVMValueRef load)
{
    const struct ir_cfg *cfg = self->shapes->cfg;
    const struct ir_loop *loop = ir_cfg_block_of(cfg, load)->loop;
    if (!loop || ir_step_in_loop(self->shapes->facts, cfg, loop, ir_address_of(load)) != 1)
        return false;
    while (loop->parent)
        loop = loop->parent;
    for (unsigned i = loop->header->number; i <= loop->latch->number; i++)
        IR_EACH_INSTRUCTION (instruction, cfg->blocks.items[i]->ref)
            if (LLVMIsAStoreInst(instruction) || ir_runs_per_lane(instruction))
                return false;
    return true;
}

/* A variable that holds `initial` until it is first assigned. */
static LLVMValueRef add_memory(const struct widener *self, LLVMValueRef initial)
{
    LLVMBasicBlockRef here = LLVMGetInsertBlock(self->builder);
    LLVMValueRef variable = ir_variable(self->builder, LLVMTypeOf(initial), "last");
    LLVMPositionBuilderBefore(self->builder, LLVMGetNextInstruction(variable));
    LLVMBuildStore(self->builder, initial, variable);
    LLVMPositionBuilderAtEnd(self->builder, here);
    return variable;
}

/* Gathers only when some lane has moved on to another word, which is often one trip in four. */
static LLVMValueRef reuse_words(const struct widener *self, struct word_address at,
                                LLVMValueRef mask)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef type = LLVMTypeOf(at.index), i64 = self->build->i64;
    LLVMValueRef no_word = ir_int(type, 1), base = LLVMBuildPtrToInt(builder, at.base, i64, "");
    LLVMValueRef last_base = add_memory(self, ir_int(i64, 0)),
                 last_index = add_memory(self, no_word);
    LLVMValueRef words = add_memory(self, LLVMConstNull(type));

    LLVMValueRef moved = LLVMBuildICmp(builder, LLVMIntNE, at.index,
                                       LLVMBuildLoad2(builder, type, last_index, ""), "");
    moved = widen_and(self, mask, moved);
    LLVMValueRef rebased =
        LLVMBuildICmp(builder, LLVMIntNE, base, LLVMBuildLoad2(builder, i64, last_base, ""), "");
    LLVMBasicBlockRef done = widen_new_block(self, ""), fetch = widen_new_block(self, "next_word");
    LLVMBuildCondBr(
        builder,
        LLVMBuildOr(builder, widen_any(self, &moved, 1), LLVMBuildFreeze(builder, rebased, ""), ""),
        fetch, done);
    LLVMPositionBuilderAtEnd(builder, fetch);
    LLVMBuildStore(builder, gather_words(self, at, mask), words);
    LLVMBuildStore(builder, LLVMBuildSelect(builder, mask, at.index, no_word, ""), last_index);
    LLVMBuildStore(builder, base, last_base);
    LLVMBuildBr(builder, done);
    LLVMPositionBuilderAtEnd(builder, done);
    return LLVMBuildLoad2(builder, type, words, "");
}

/* Fetches `count` components from `first` on, which fit in a word. */
static void gather_components(const struct widener *self, struct access *access,
                              const struct indexed_address *indexed, unsigned first, unsigned count)
{
    LLVMBuilderRef builder = self->builder;
    unsigned size = count * access->size;
    struct word_address at = locate(self, indexed, first * access->size, size);
    LLVMValueRef word = at.unit == 1 && size == 1 && walks_bytes(self, access->original)
                            ? reuse_words(self, at, access->mask)
                            : gather_words(self, at, access->mask);
    LLVMTypeRef words = LLVMTypeOf(word);
    word = LLVMBuildLShr(builder, word, LLVMBuildShl(builder, at.byte, ir_int(words, 3), ""), "");
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef bits = LLVMBuildTrunc(
            builder, LLVMBuildLShr(builder, word, ir_int(words, 8LL * i * access->size), ""),
            widen_type(self, LLVMIntTypeInContext(self->build->context, 8 * access->size)), "");
        access->data[first + i] =
            LLVMBuildBitCast(builder, bits, widen_type(self, access->element), "");
    }
}

/* Neighbours share a word, as a pixel's colours do. An index that counts pairs cannot move a word
 * by one byte, so it is sure of only two. */
void widen_gather_subwords(const struct widener *self, struct access *access,
                           const struct indexed_address *indexed)
{
    unsigned most = (indexed->scale == 2 ? 2 : 4) / access->size;
    for (unsigned first = 0; first < access->count; first += most)
        gather_components(self, access, indexed, first,
                          access->count - first < most ? access->count - first : most);
}
