/* x86 gathers nothing smaller than 32 bits, so fetch the aligned word around each element. Such a
 * word never crosses a page. */
#include "codegen-cpu/walk.h"
#include "codegen-cpu/widen/access.h"

/* The word at base + index * unit, and the element's byte within it. */
struct word_address {
    LLVMValueRef base, index, byte;
    unsigned unit;
};

static struct word_address locate(const struct widener *self, const struct access *access,
                                  const struct indexed_address *indexed, unsigned component)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i64 = self->build->i64, words = widen_type(self, self->build->i32);
    LLVMValueRef base =
        ir_byte_offset(builder, indexed->base, ir_int(i64, (int64_t)component * access->size));
    LLVMValueRef skew =
        LLVMBuildAnd(builder, LLVMBuildPtrToInt(builder, base, i64, ""), ir_int(i64, 3), "");
    base = ir_byte_offset(builder, base, LLVMBuildNeg(builder, skew, ""));

    LLVMValueRef index = widen_whole_index(self, indexed), three = ir_int(words, 3);
    LLVMValueRef byte =
        ir_splat(builder, LLVMBuildTrunc(builder, skew, self->build->i32, ""), self->lanes);
    unsigned unit = indexed->scale;
    if (unit == access->size) {
        /* The skew is a whole number of elements, and the buffer limit leaves room for it. */
        LLVMValueRef shift = ir_int(words, unit / 2);
        index = LLVMBuildAdd(builder, index, LLVMBuildLShr(builder, byte, shift, ""), "");
        byte = LLVMBuildAnd(builder, LLVMBuildShl(builder, index, shift, ""), three, "");
        index = LLVMBuildAnd(builder, index, ir_int(words, -(int64_t)(4 / unit)), "");
    } else if (unit < 4) {
        /* Count in units of the scale, so that the index still fits 32 bits. */
        LLVMValueRef within = LLVMBuildAnd(builder, index, ir_int(words, 4 / unit - 1), "");
        byte =
            LLVMBuildAdd(builder, byte, LLVMBuildMul(builder, within, ir_int(words, unit), ""), "");
        index = LLVMBuildAdd(builder, LLVMBuildAShr(builder, index, ir_int(words, 2 / unit), ""),
                             LLVMBuildLShr(builder, byte, ir_int(words, 2), ""), "");
        byte = LLVMBuildAnd(builder, byte, three, "");
        unit = 4;
    }
    return (struct word_address){base, index, byte, unit};
}

static LLVMValueRef gather_words(const struct widener *self, struct word_address at,
                                 LLVMValueRef mask)
{
    LLVMValueRef pointers = LLVMBuildGEP2(self->builder, LLVMArrayType2(self->build->i8, at.unit),
                                          at.base, &at.index, 1, "");
    return widen_masked_load(self, "llvm.masked.gather", LLVMTypeOf(at.index), pointers, 4, mask);
}

/* Whether each lane reads its next byte on each trip of a loop, while memory stays as it is. */
static bool walks_bytes(const struct widener *self, LLVMValueRef load)
{
    const struct ir_cfg *cfg = self->shapes->cfg;
    const struct ir_loop *loop = ir_cfg_block_of(cfg, load)->loop;
    if (!loop || cpu_walk_step(self->shapes, loop, ir_address_of(load)) != 1)
        return false;
    while (loop->parent)
        loop = loop->parent;
    for (unsigned i = loop->header->number; i <= loop->latch->number; i++)
        IR_EACH_INSTRUCTION (instruction, cfg->blocks.items[i]->ref)
            if (LLVMIsAStoreInst(instruction) || cpu_runs_per_lane(instruction))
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

LLVMValueRef widen_gather_subword(const struct widener *self, const struct access *access,
                                  const struct indexed_address *indexed, unsigned component)
{
    LLVMBuilderRef builder = self->builder;
    struct word_address at = locate(self, access, indexed, component);
    LLVMValueRef word = at.unit == 1 && walks_bytes(self, access->original)
                            ? reuse_words(self, at, access->mask)
                            : gather_words(self, at, access->mask);
    word = LLVMBuildLShr(builder, word,
                         LLVMBuildShl(builder, at.byte, ir_int(LLVMTypeOf(word), 3), ""), "");
    word = LLVMBuildTrunc(
        builder, word,
        widen_type(self, LLVMIntTypeInContext(self->build->context, 8 * access->size)), "");
    return LLVMBuildBitCast(builder, word, widen_type(self, access->element), "");
}
