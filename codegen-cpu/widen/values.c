/* The widened forms of values and masks. */
#include "codegen-cpu/widen/widener.h"

#include <assert.h>

unsigned widen_component_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
        return 0;
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(type);
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    default:
        return 1;
    }
}

LLVMTypeRef widen_component_type(LLVMTypeRef type, unsigned component)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, component)
                                                       : ir_scalar_type(type);
}

LLVMTypeRef widen_type(const struct widener *self, LLVMTypeRef element)
{
    return LLVMVectorType(element, self->lanes);
}

LLVMValueRef widen_component(const struct widener *self, LLVMValueRef whole, unsigned component)
{
    switch (LLVMGetTypeKind(LLVMTypeOf(whole))) {
    case LLVMVectorTypeKind:
        return LLVMBuildExtractElement(self->builder, whole, ir_int(self->build->i32, component),
                                       "");
    case LLVMStructTypeKind:
        return LLVMBuildExtractValue(self->builder, whole, component, "");
    default:
        return whole;
    }
}

struct wide_value *widen_define(struct widener *self, LLVMValueRef value)
{
    struct wide_value *wide = map_get(&self->values, value);
    if (wide)
        return wide;
    wide = ARENA_NEW(self->arena, struct wide_value, 1);
    if (!ir_shape_of(self->shapes, value).exact)
        wide->vectors = ARENA_NEW(self->arena, LLVMValueRef,
                                  (size_t)widen_component_count(LLVMTypeOf(value)) * self->parts);
    map_put(&self->values, value, wide);
    return wide;
}

LLVMValueRef widen_scalar(const struct widener *self, LLVMValueRef value)
{
    const struct wide_value *wide = map_get(&self->values, value);
    assert(wide ? wide->scalar != NULL : !LLVMIsAInstruction(value));
    return wide ? wide->scalar : value;
}

LLVMValueRef widen_steps(const struct widener *self, LLVMTypeRef element, int64_t first,
                         int64_t step)
{
    LLVMValueRef steps[CPU_MAX_STEP];
    for (unsigned lane = 0; lane < self->lanes; lane++)
        steps[lane] = ir_int(element, (int64_t)((uint64_t)first + lane * (uint64_t)step));
    return LLVMConstVector(steps, self->lanes);
}

LLVMValueRef widen_vector(const struct widener *self, LLVMValueRef value, unsigned component,
                          unsigned part)
{
    struct ir_shape shape = ir_shape_of(self->shapes, value);
    if (!shape.exact) {
        const struct wide_value *wide = map_get(&self->values, value);
        return wide->vectors[component * self->parts + part];
    }

    LLVMValueRef scalar = widen_component(self, widen_scalar(self, value), component);
    LLVMTypeRef type = LLVMTypeOf(scalar);
    if (shape.kind == IR_UNIFORM)
        return ir_splat(self->builder, scalar, self->lanes);

    int64_t first = (int64_t)((uint64_t)shape.stride * part * self->lanes);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return ir_byte_offset(self->builder, scalar,
                              widen_steps(self, self->build->i64, first, shape.stride));
    return LLVMBuildAdd(self->builder, ir_splat(self->builder, scalar, self->lanes),
                        widen_steps(self, type, first, shape.stride), "");
}

LLVMValueRef widen_shuffle(const struct widener *self, LLVMValueRef left, LLVMValueRef right,
                           const int *indices, unsigned count)
{
    LLVMValueRef *mask = ARENA_NEW(self->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        mask[i] =
            indices[i] < 0 ? LLVMGetPoison(self->build->i32) : ir_int(self->build->i32, indices[i]);
    return LLVMBuildShuffleVector(self->builder, left,
                                  right ? right : LLVMGetPoison(LLVMTypeOf(left)),
                                  LLVMConstVector(mask, count), "");
}

LLVMValueRef widen_concatenate(const struct widener *self, const LLVMValueRef *vectors,
                               unsigned count)
{
    if (count == 1)
        return vectors[0];
    unsigned in_left = 1;
    while (2 * in_left < count)
        in_left *= 2;
    LLVMValueRef left = widen_concatenate(self, vectors, in_left);
    LLVMValueRef right = widen_concatenate(self, vectors + in_left, count - in_left);

    unsigned length = LLVMGetVectorSize(LLVMTypeOf(left));
    unsigned known = LLVMGetVectorSize(LLVMTypeOf(right));
    int *indices = ARENA_NEW(self->arena, int, 2 * (size_t)length);
    for (unsigned i = 0; i < 2 * length; i++)
        indices[i] = i < known ? (int)i : -1;
    right = widen_shuffle(self, right, NULL, indices, length);
    for (unsigned i = 0; i < 2 * length; i++)
        indices[i] = (int)i;
    return widen_shuffle(self, left, right, indices, 2 * length);
}

static LLVMTypeRef integers_like(const struct widener *self, LLVMTypeRef element)
{
    unsigned bits = (unsigned)LLVMSizeOfTypeInBits(self->build->layout, element);
    return widen_type(self, LLVMIntTypeInContext(self->build->context, bits));
}

void widen_repack(const struct widener *self, const LLVMValueRef *from, unsigned from_count,
                  LLVMValueRef *to, unsigned to_count, LLVMTypeRef element)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef source = integers_like(self, LLVMGetElementType(LLVMTypeOf(from[0])));
    LLVMTypeRef target = integers_like(self, element);
    int64_t source_bits = LLVMGetIntTypeWidth(LLVMGetElementType(source));
    int64_t target_bits = LLVMGetIntTypeWidth(LLVMGetElementType(target));
    for (unsigned i = 0; i < to_count; i++) {
        LLVMValueRef whole = LLVMConstNull(target);
        for (unsigned k = 0; k < from_count; k++) {
            int64_t position = k * source_bits - i * target_bits;
            if (position >= target_bits || position <= -source_bits)
                continue;
            /* The padding of a three-element vector may be poison, and must not spread. */
            LLVMValueRef piece =
                to_count < from_count ? LLVMBuildFreeze(builder, from[k], "") : from[k];
            piece = LLVMBuildBitCast(builder, piece, source, "");
            if (position < 0)
                piece = LLVMBuildLShr(builder, piece, ir_int(source, -position), "");
            piece = LLVMBuildIntCast2(builder, piece, target, false, "");
            if (position > 0)
                piece = LLVMBuildShl(builder, piece, ir_int(target, position), "");
            whole = LLVMIsNull(whole) ? piece : LLVMBuildOr(builder, whole, piece, "");
        }
        to[i] = LLVMBuildBitCast(builder, whole, widen_type(self, element), "");
    }
}

bool widen_is_full(LLVMValueRef mask)
{
    return mask == LLVMConstAllOnes(LLVMTypeOf(mask));
}

LLVMValueRef widen_and(const struct widener *self, LLVMValueRef mask, LLVMValueRef condition)
{
    if (widen_is_full(mask))
        return condition;
    return LLVMBuildSelect(self->builder, mask, condition, LLVMConstNull(LLVMTypeOf(mask)), "");
}

LLVMValueRef widen_mask_bits(const struct widener *self, LLVMValueRef mask)
{
    return LLVMBuildBitCast(self->builder, mask,
                            LLVMIntTypeInContext(self->build->context, self->lanes), "");
}

LLVMValueRef widen_all_mask_bits(const struct widener *self, const LLVMValueRef *masks)
{
    LLVMTypeRef i64 = self->build->i64;
    LLVMValueRef all = ir_int(i64, 0);
    for (unsigned part = 0; part < self->parts; part++) {
        LLVMValueRef bits =
            widen_is_full(masks[part])
                ? ir_int(i64, (INT64_C(1) << self->lanes) - 1)
                : LLVMBuildZExt(self->builder, widen_mask_bits(self, masks[part]), i64, "");
        bits = LLVMBuildShl(self->builder, bits, ir_int(i64, (int64_t)part * self->lanes), "");
        all = LLVMBuildOr(self->builder, all, bits, "");
    }
    return all;
}

LLVMValueRef widen_first_lane_on(const struct widener *self, LLVMValueRef mask)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i32 = self->build->i32;
    if (widen_is_full(mask) || self->first_lane_on)
        return ir_int(i32, 0);
    LLVMValueRef bits = LLVMBuildZExt(builder, widen_mask_bits(self, mask), i32, "");
    bits = LLVMBuildOr(builder, bits, ir_int(i32, 1 << (self->lanes - 1)), "");
    return ir_intrinsic(builder, "llvm.cttz", &i32, 1,
                        (LLVMValueRef[]){bits, ir_int(self->build->i1, 1)}, 2);
}

LLVMValueRef widen_any(const struct widener *self, const LLVMValueRef *masks, unsigned count)
{
    LLVMValueRef either = masks[0];
    for (unsigned i = 1; i < count; i++)
        either = LLVMBuildOr(self->builder, either, masks[i], "");
    return LLVMBuildIsNotNull(self->builder, widen_mask_bits(self, either), "");
}

LLVMBasicBlockRef widen_new_block(const struct widener *self, const char *name)
{
    LLVMBasicBlockRef block = LLVMCreateBasicBlockInContext(self->build->context, name);
    LLVMInsertExistingBasicBlockAfterInsertBlock(self->builder, block);
    return block;
}
