/* Addresses for vector accesses, in 32-bit arithmetic and with no test for wrapping.
 *
 * Everything here rests on one fact: the lanes that are on all point into one object. If that
 * object is smaller than 2^31 elements, an index is known once it is known modulo 2^32. So an
 * `int`, `uint` or `size_t` index that is strided in its low 32 bits makes a contiguous access,
 * and a gather can take 32-bit indices.
 *
 * Byte offsets count from an anchor where they can, which goes further: see anchor.c.
 * The kernel's descriptor gives the largest buffer for which that holds, and the runtime sends a
 * launch with a larger one down the one-lane form.
 */
#include "codegen-cpu/widen/access.h"
#include "codegen-cpu/widen/widen.h"
#include "ir/analysis/affine.h"

enum {
    MAX_FOLDED_OFFSET = 1 << 20,
    DEEPEST_ADDEND = 4,
    /* Room for the lanes of one pass at the largest stride, and for a folded offset. */
    LIMIT_SLACK = 1 << 29
};

bool cpu_is_limited(struct cpu_build *build, LLVMValueRef address)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(address));
    return space != IR_PRIVATE && space != IR_LOCAL &&
           !LLVMIsAConstant(ir_underlying_pointer(build->scratch, address));
}

void cpu_limit_buffers(struct cpu_build *build, struct cpu_form *form, LLVMValueRef address,
                       unsigned bits)
{
    uint64_t limit = (UINT64_C(1) << (bits - 1)) - LIMIT_SLACK;
    if (limit < form->buffer_limit && cpu_is_limited(build, address))
        form->buffer_limit = limit;
}

static LLVMValueRef distance_between(const struct widener *self, LLVMValueRef from, LLVMValueRef to,
                                     LLVMTypeRef type)
{
    return LLVMBuildSub(self->builder, LLVMBuildPtrToInt(self->builder, to, type, ""),
                        LLVMBuildPtrToInt(self->builder, from, type, ""), "");
}

LLVMValueRef widen_back_to_first(const struct widener *self, LLVMValueRef address,
                                 LLVMValueRef lane, int64_t stride)
{
    LLVMTypeRef i64 = self->build->i64;
    lane = LLVMBuildZExt(self->builder, lane, i64, "");
    return ir_byte_offset(self->builder, address,
                          LLVMBuildMul(self->builder, lane, ir_int(i64, -stride), ""));
}

/* Goes by a lane that is on, since the anchor holds only for those. */
static LLVMValueRef first_from_anchor(const struct widener *self, const struct access *access,
                                      LLVMValueRef anchor, LLVMValueRef first, int64_t stride)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i32 = self->build->i32;
    LLVMValueRef lane = widen_first_lane_on(self, access->mask);
    LLVMValueRef offset = LLVMBuildAdd(builder, distance_between(self, anchor, first, i32),
                                       LLVMBuildMul(builder, lane, ir_int(i32, stride), ""), "");
    offset = LLVMBuildSExt(builder, offset, self->build->i64, "");
    return widen_back_to_first(self, ir_byte_offset(builder, anchor, offset), lane, stride);
}

LLVMValueRef widen_first_address(struct widener *self, const struct access *access)
{
    LLVMValueRef address = ir_address_of(access->original);
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i64 = self->build->i64;
    struct ir_shape shape = ir_shape_of(self->shapes, address);
    LLVMValueRef first = widen_scalar(self, address);
    LLVMValueRef skipped = ir_int(i64, shape.stride * access->part * self->lanes);
    if (shape.exact)
        return ir_byte_offset(builder, first, skipped);
    if (self->first_lane_on) {
        cpu_limit_buffers(self->build, self->form, address, shape.bits + 1);
        return ir_byte_offset(builder, first, skipped);
    }
    LLVMValueRef anchor = shape.bits == 32 && shape.stride >= -WIDEN_MAX_COMPONENTS &&
                                  shape.stride <= WIDEN_MAX_COMPONENTS
                              ? widen_anchor(self, address)
                              : NULL;
    if (anchor)
        return first_from_anchor(self, access, anchor, ir_byte_offset(builder, first, skipped),
                                 shape.stride);

    /* The first lane may be on the other side of a wrap, as in `if (i) a[i - 1]`. */
    LLVMValueRef object = ir_underlying_pointer(self->arena, address);
    if (!object || !ir_is_uniform(self->shapes, object))
        return NULL;
    cpu_limit_buffers(self->build, self->form, address, shape.bits);
    object = widen_scalar(self, object);
    LLVMValueRef unknown = ir_int(i64, 64 - shape.bits);
    LLVMValueRef offset = distance_between(self, object, first, i64);
    offset = LLVMBuildAShr(builder, LLVMBuildShl(builder, offset, unknown, ""), unknown, "");
    return ir_byte_offset(builder, ir_byte_offset(builder, object, offset), skipped);
}

struct index_split {
    const struct ir_shapes *shapes;
    bool is_inside; /* every step so far is `inbounds` */
};

static bool has_uniform_addend(const struct ir_shapes *shapes, LLVMValueRef value, unsigned depth)
{
    if ((ir_opcode(value) != LLVMAdd && ir_opcode(value) != LLVMSub) || depth == DEEPEST_ADDEND)
        return false;
    for (unsigned i = 0; i < 2; i++)
        if (ir_is_uniform(shapes, LLVMGetOperand(value, i)) ||
            has_uniform_addend(shapes, LLVMGetOperand(value, i), depth + 1))
            return true;
    return false;
}

/* Uniform addends are worth taking out, as they then stay scalar. Other 32-bit arithmetic is a
 * vector already. The base must be inside the object, which `inbounds` on every step from it
 * guarantees. */
static bool stays_whole(void *data, LLVMValueRef value)
{
    struct index_split *split = data;
    bool is_uniform = ir_is_uniform(split->shapes, value);
    if (LLVMIsAGetElementPtrInst(value)) {
        bool is_base = is_uniform && split->is_inside;
        split->is_inside &= LLVMIsInBounds(value) != 0;
        return is_base;
    }
    if (is_uniform || !LLVMIsABinaryOperator(value) || LLVMGetIntTypeWidth(LLVMTypeOf(value)) == 64)
        return is_uniform;
    return !has_uniform_addend(split->shapes, value, 0);
}

/* Adds the low 32 bits of a term to the index. */
static void add_to_index(const struct widener *self, struct indexed_address *index, unsigned part,
                         struct ir_term term)
{
    LLVMBuilderRef builder = self->builder;
    bool uniform = ir_is_uniform(self->shapes, term.value);
    LLVMValueRef *sum = uniform ? &index->uniform : &index->varying;
    LLVMTypeRef type = LLVMTypeOf(*sum);
    LLVMValueRef value =
        uniform ? widen_scalar(self, term.value) : widen_vector(self, term.value, 0, part);
    value = LLVMGetTypeKind(LLVMTypeOf(term.value)) == LLVMPointerTypeKind
                ? LLVMBuildPtrToInt(builder, value, type, "")
                : LLVMBuildIntCast2(builder, value, type, true, "");
    *sum = LLVMBuildAdd(builder, *sum,
                        LLVMBuildMul(builder, value, ir_int(type, term.factor / index->scale), ""),
                        "");
}

/* A lane that has left the loop is at most a window from one that has not, which the limit on
 * buffers allows for. An anchor does not, nor does the start of local memory. */
static LLVMValueRef lanes_to_test(const struct widener *self, const struct access *access,
                                  const struct ir_offset *offset, unsigned scale)
{
    const struct ir_cfg *cfg = self->shapes->cfg;
    const struct ir_block *block = ir_cfg_block_of(cfg, access->original);
    bool is_steady = self->entered && scale >= 4 &&
                     cpu_is_limited(self->build, ir_address_of(access->original)) &&
                     self->plan[block->number].mask_owner == block->loop->header;
    for (unsigned i = 0; is_steady && i < offset->terms.count; i++)
        is_steady = ir_is_uniform(self->shapes, offset->terms.items[i].value) ||
                    !ir_loop_defines(cfg, block->loop, offset->terms.items[i].value);
    return is_steady ? self->entered[access->part] : access->mask;
}

bool widen_index_address(struct widener *self, const struct access *access,
                         struct indexed_address *result)
{
    LLVMValueRef address = ir_address_of(access->original);
    struct ir_affine sum = ir_affine_of(self->shapes->facts, address, stays_whole,
                                        &(struct index_split){self->shapes, true});
    struct ir_offset *offset = &sum.offset;
    if (!ir_is_uniform(self->shapes, sum.base)) {
        /* A pointer that walks, as in `*p++`. Its distance from its object is known only in bytes,
         * which limits the buffer's size, so this is kept for elements that need the index. */
        LLVMValueRef object = ir_underlying_pointer(self->arena, sum.base);
        if (access->size >= 4 || !object || !ir_is_uniform(self->shapes, object))
            return false;
        LIST_PUSH(self->arena, offset->terms, (struct ir_term){sum.base, 1});
        LIST_PUSH(self->arena, offset->terms, (struct ir_term){object, -1});
        sum.base = object;
    }
    if (offset->constant < -MAX_FOLDED_OFFSET || offset->constant > MAX_FOLDED_OFFSET) {
        struct ir_term term = {ir_int(self->build->i64, 1), offset->constant};
        LIST_PUSH(self->arena, offset->terms, term);
        offset->constant = 0;
    }

    /* An index that counts larger units needs more of the offset's bits to be right. */
    uint64_t factors = 8 | UINT64_C(1) << (sum.bits - 32);
    for (unsigned i = 0; i < offset->terms.count; i++)
        factors |= (uint64_t)offset->terms.items[i].factor;
    *result = (struct indexed_address){
        .base = ir_byte_offset(self->builder, widen_scalar(self, sum.base),
                               ir_int(self->build->i64, offset->constant)),
        .uniform = LLVMConstNull(self->build->i32),
        .varying = LLVMConstNull(widen_type(self, self->build->i32)),
        .scale = (unsigned)(factors & -factors),
    };
    result->tested = lanes_to_test(self, access, offset, result->scale);
    for (unsigned i = 0; i < offset->terms.count; i++)
        add_to_index(self, result, access->part, offset->terms.items[i]);
    LLVMValueRef anchor = result->scale == 1 && access->size * access->count < CPU_PIECE
                              ? widen_anchor(self, address)
                              : NULL;
    if (!anchor) {
        cpu_limit_buffers(self->build, self->form, address,
                          32 + (unsigned)__builtin_ctz(result->scale));
        return true;
    }
    result->uniform =
        LLVMBuildAdd(self->builder, result->uniform,
                     distance_between(self, anchor, result->base, self->build->i32), "");
    result->base = anchor;
    return true;
}

LLVMValueRef widen_indexed_element(const struct widener *self,
                                   const struct indexed_address *indexed, LLVMValueRef varying)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef index =
        LLVMBuildAdd(builder, varying, LLVMBuildFreeze(builder, indexed->uniform, ""), "");
    return LLVMBuildGEP2(builder, LLVMArrayType2(self->build->i8, indexed->scale), indexed->base,
                         &index, 1, "");
}
