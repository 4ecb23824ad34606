/* Addresses for vector accesses, in 32-bit arithmetic and with no test for wrapping.
 *
 * Everything here rests on one fact: the lanes that are on all point into one object. If that
 * object is smaller than 2^31 elements, an index is known once it is known modulo 2^32. So an
 * `int`, `uint` or `size_t` index that is strided in its low 32 bits makes a contiguous access,
 * and a gather can take 32-bit indices.
 *
 * The kernel's descriptor gives the largest buffer for which that holds, and the runtime sends a
 * launch with a larger one down the one-lane path.
 */
#include "ir/address.h"
#include "codegen-cpu/widen/access.h"

enum {
    MAX_DEPTH = 6,
    MAX_FOLDED_OFFSET = 1 << 20,
    /* Room for the lanes of one pass at the largest stride, and for a folded offset. */
    LIMIT_SLACK = 1 << 29
};

void cpu_limit_buffers(struct cpu_build *build, struct cpu_path *path, LLVMValueRef address,
                       unsigned bits)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(address));
    uint64_t limit = (UINT64_C(1) << (bits - 1)) - LIMIT_SLACK;
    if (space != IR_PRIVATE && space != IR_LOCAL && limit < path->buffer_limit &&
        !LLVMIsAConstant(ir_underlying_pointer(build->scratch, address)))
        path->buffer_limit = limit;
}

LLVMValueRef widen_first_address(struct widener *self, LLVMValueRef address)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i64 = self->build->i64;
    struct cpu_shape shape = cpu_shape_of(self->shapes, address);
    LLVMValueRef first = widen_scalar(self, address);
    if (shape.exact)
        return first;
    if (self->first_lane_on) {
        cpu_limit_buffers(self->build, self->path, address, shape.bits + 1);
        return first;
    }

    /* The first lane may be on the other side of a wrap, as in `if (i) a[i - 1]`. */
    LLVMValueRef object = ir_underlying_pointer(self->arena, address);
    if (!object || !cpu_is_uniform(self->shapes, object))
        return NULL;
    cpu_limit_buffers(self->build, self->path, address, shape.bits);
    object = widen_scalar(self, object);
    LLVMValueRef unknown = ir_int(i64, 64 - shape.bits);
    LLVMValueRef offset = LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, first, i64, ""),
                                       LLVMBuildPtrToInt(builder, object, i64, ""), "");
    offset = LLVMBuildAShr(builder, LLVMBuildShl(builder, offset, unknown, ""), unknown, "");
    return ir_byte_offset(builder, object, offset);
}

static bool constant_operand(LLVMValueRef value, LLVMOpcode opcode, int64_t *constant)
{
    return ir_opcode(value) == opcode && ir_constant_int(LLVMGetOperand(value, 1), constant);
}

static struct ir_term scaled(LLVMValueRef value, int64_t factor, uint64_t by)
{
    return (struct ir_term){value, (int64_t)((uint64_t)factor * by)};
}

/* Moves constant factors out of a term. They can be trusted modulo 2^32 elements where the
 * arithmetic is 64 bits wide, which includes instcombine's spellings of an extension. */
static struct ir_term factor_out(const struct widener *self, struct ir_term term)
{
    int64_t constant, up;
    if (LLVMTypeOf(term.value) != self->build->i64 || !LLVMIsABinaryOperator(term.value))
        return term;
    LLVMValueRef inner = LLVMGetOperand(term.value, 0);
    if (constant_operand(term.value, LLVMMul, &constant))
        return factor_out(self, scaled(inner, term.factor, (uint64_t)constant));
    if (constant_operand(term.value, LLVMShl, &constant) && constant >= 0 && constant < 32)
        return factor_out(self, scaled(inner, term.factor, UINT64_C(1) << constant));
    if (!constant_operand(inner, LLVMShl, &up) || up < 0 || up > 32)
        return term;
    if ((constant_operand(term.value, LLVMAShr, &constant) ||
         constant_operand(term.value, LLVMLShr, &constant)) &&
        constant >= 0 && constant <= up)
        return scaled(LLVMGetOperand(inner, 0), term.factor, UINT64_C(1) << (up - constant));
    if (constant_operand(term.value, LLVMAnd, &constant) &&
        (uint64_t)constant == (uint64_t)UINT32_MAX << up)
        return scaled(LLVMGetOperand(inner, 0), term.factor, UINT64_C(1) << up);
    return term;
}

/* Adds the low 32 bits of `value` times `factor` to the index, keeping uniform addends scalar. */
static void add_to_index(const struct widener *self, struct indexed_address *index, unsigned part,
                         LLVMValueRef value, int64_t factor, unsigned depth)
{
    LLVMBuilderRef builder = self->builder;
    LLVMOpcode opcode = ir_opcode(value);
    bool uniform = cpu_is_uniform(self->shapes, value);
    bool is_pointer = LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
    if (!uniform && !is_pointer && depth < MAX_DEPTH && LLVMIsAInstruction(value) &&
        LLVMGetIntTypeWidth(LLVMTypeOf(value)) >= 32) {
        LLVMValueRef left = LLVMGetNumOperands(value) ? LLVMGetOperand(value, 0) : NULL;
        if ((opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc) &&
            LLVMGetIntTypeWidth(LLVMTypeOf(left)) >= 32) {
            add_to_index(self, index, part, left, factor, depth + 1);
            return;
        }
        if (opcode == LLVMAdd && (cpu_is_uniform(self->shapes, left) ||
                                  cpu_is_uniform(self->shapes, LLVMGetOperand(value, 1)) ||
                                  LLVMTypeOf(value) == self->build->i64)) {
            add_to_index(self, index, part, left, factor, depth + 1);
            add_to_index(self, index, part, LLVMGetOperand(value, 1), factor, depth + 1);
            return;
        }
    }
    LLVMValueRef *sum = uniform ? &index->uniform : &index->varying;
    LLVMTypeRef type = LLVMTypeOf(*sum);
    LLVMValueRef term = uniform ? widen_scalar(self, value) : widen_vector(self, value, 0, part);
    term = is_pointer ? LLVMBuildPtrToInt(builder, term, type, "")
                      : LLVMBuildIntCast2(builder, term, type, true, "");
    *sum = LLVMBuildAdd(builder, *sum, LLVMBuildMul(builder, term, ir_int(type, factor), ""), "");
}

bool widen_index_address(struct widener *self, const struct access *access,
                         struct indexed_address *result)
{
    /* The base must be inside the object, which `inbounds` on every step from it guarantees. */
    LLVMValueRef address = ir_address_of(access->original), base = address;
    struct ir_offset offset = {0};
    for (bool inside = true; LLVMIsAGetElementPtrInst(base); base = LLVMGetOperand(base, 0)) {
        if (inside && cpu_is_uniform(self->shapes, base))
            break;
        inside &= LLVMIsInBounds(base) != 0;
        ir_add_gep_offset(self->arena, base, &offset);
    }
    if (!cpu_is_uniform(self->shapes, base)) {
        /* A pointer that walks, as in `*p++`. Its distance from its object is known only in bytes,
         * which limits the buffer's size, so this is kept for elements that need the index. */
        LLVMValueRef object = ir_underlying_pointer(self->arena, base);
        if (access->size >= 4 || !object || !cpu_is_uniform(self->shapes, object))
            return false;
        LIST_PUSH(self->arena, offset.terms, (struct ir_term){base, 1});
        LIST_PUSH(self->arena, offset.terms, (struct ir_term){object, -1});
        base = object;
    }
    if (offset.constant < -MAX_FOLDED_OFFSET || offset.constant > MAX_FOLDED_OFFSET) {
        struct ir_term term = {ir_int(self->build->i64, 1), offset.constant};
        LIST_PUSH(self->arena, offset.terms, term);
        offset.constant = 0;
    }

    uint64_t factors = 8;
    for (unsigned i = 0; i < offset.terms.count; i++) {
        offset.terms.items[i] = factor_out(self, offset.terms.items[i]);
        factors |= (uint64_t)offset.terms.items[i].factor;
    }
    *result = (struct indexed_address){
        .base = ir_byte_offset(self->builder, widen_scalar(self, base),
                               ir_int(self->build->i64, offset.constant)),
        .uniform = LLVMConstNull(self->build->i32),
        .varying = LLVMConstNull(widen_type(self, self->build->i32)),
        .scale = (unsigned)(factors & -factors),
    };
    for (unsigned i = 0; i < offset.terms.count; i++)
        add_to_index(self, result, access->part, offset.terms.items[i].value,
                     offset.terms.items[i].factor / result->scale, 0);
    cpu_limit_buffers(self->build, self->path, address,
                      32 + (unsigned)__builtin_ctz(result->scale));
    return true;
}
