/* Masked moves of one vector, where the processor has none for its elements.
 *
 * LLVM would give each lane a branch, which is hard to predict and slow to compile.
 */
#include "codegen-cpu/widen/access.h"

static LLVMValueRef move_each(const struct widener *self, const struct access *access,
                              LLVMValueRef address, LLVMValueRef mask, LLVMValueRef value)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef bits = LLVMBuildFreeze(builder, widen_mask_bits(self, mask), "");
    LLVMValueRef stack = widen_nowhere(self, self->lanes * access->size, LLVMTypeOf(address));
    LLVMValueRef loaded = LLVMGetPoison(widen_type(self, access->element));
    for (unsigned lane = 0; lane < self->lanes; lane++) {
        LLVMValueRef at = ir_int(self->build->i32, lane);
        LLVMValueRef place = ir_byte_offset(builder, widen_divert(self, bits, lane, address, stack),
                                            ir_int(self->build->i64, (int64_t)lane * access->size));
        LLVMValueRef move =
            access->stores
                ? LLVMBuildStore(builder, LLVMBuildExtractElement(builder, value, at, ""), place)
                : LLVMBuildLoad2(builder, access->element, place, "");
        LLVMSetAlignment(move, access->alignment);
        if (!access->stores)
            loaded = LLVMBuildInsertElement(builder, loaded, move, at, "");
    }
    return loaded;
}

/* The bytes before the first lane that is on, by "llvm.cttz", or after the last, by "llvm.ctlz".
 * `other_end` stands in where none is on. */
static LLVMValueRef bytes_off(const struct widener *self, const struct access *access,
                              const char *count, LLVMValueRef bits, int64_t other_end)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef type = LLVMTypeOf(bits), i64 = self->build->i64;
    LLVMValueRef args[] = {LLVMBuildOr(builder, bits, ir_int(type, other_end), ""),
                           ir_int(self->build->i1, 1)};
    LLVMValueRef lanes = ir_intrinsic(builder, count, &type, 1, args, COUNT_OF(args));
    return LLVMBuildMul(builder, LLVMBuildZExt(builder, lanes, i64, ""), ir_int(i64, access->size),
                        "");
}

static LLVMValueRef load_chunk(const struct widener *self, LLVMValueRef byte, unsigned size)
{
    LLVMTypeRef types[] = {LLVMTypeOf(byte), self->build->i64};
    LLVMValueRef start = ir_intrinsic(self->builder, "llvm.ptrmask", types, COUNT_OF(types),
                                      (LLVMValueRef[]){byte, ir_int(types[1], -(int64_t)size)}, 2);
    LLVMValueRef chunk = LLVMBuildLoad2(
        self->builder, LLVMIntTypeInContext(self->build->context, 8 * size), start, "");
    LLVMSetAlignment(chunk, size);
    return LLVMBuildFreeze(self->builder, chunk, "");
}

/* The vector lies within two aligned chunks of its own size. Those that hold the first and last of
 * the wanted bytes are safe to read whole. */
static LLVMValueRef load_chunks(const struct widener *self, const struct access *access,
                                LLVMValueRef address, LLVMValueRef mask)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i64 = self->build->i64;
    unsigned size = self->lanes * access->size;
    LLVMValueRef bits = LLVMBuildFreeze(builder, widen_mask_bits(self, mask), "");
    address = LLVMBuildSelect(builder, LLVMBuildIsNotNull(builder, bits, ""), address,
                              widen_nowhere(self, size, LLVMTypeOf(address)), "");
    LLVMValueRef first = bytes_off(self, access, "llvm.cttz", bits, 1 << (self->lanes - 1));
    LLVMValueRef last = LLVMBuildSub(builder, ir_int(i64, size - 1),
                                     bytes_off(self, access, "llvm.ctlz", bits, 1), "");
    LLVMValueRef low = load_chunk(self, ir_byte_offset(builder, address, first), size);
    LLVMValueRef high = load_chunk(self, ir_byte_offset(builder, address, last), size);

    LLVMTypeRef chunk = LLVMTypeOf(low);
    LLVMValueRef shift =
        LLVMBuildMul(builder, LLVMBuildPtrToInt(builder, address, chunk, ""), ir_int(chunk, 8), "");
    LLVMValueRef joined =
        ir_intrinsic(builder, "llvm.fshr", &chunk, 1, (LLVMValueRef[]){high, low, shift}, 3);
    return LLVMBuildBitCast(builder, joined, widen_type(self, access->element), "");
}

LLVMValueRef widen_imitate_masked(const struct widener *self, const struct access *access,
                                  LLVMValueRef address, LLVMValueRef mask, LLVMValueRef value)
{
    return !access->stores && access->size < sizeof(int32_t)
               ? load_chunks(self, access, address, mask)
               : move_each(self, access, address, mask, value);
}
