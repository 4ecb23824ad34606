/* A uniform address that is within 2^31 bytes of every lane's, however large the buffer.
 *
 *   in[(size_t)y * width + x]      the row's start, since `x` has 32 bits
 *   in[(uint)i]                    2^31 bytes into the buffer
 *
 * An offset from there is known once it is known modulo 2^32.
 */
#include "codegen-cpu/widen/access.h"
#include "codegen-cpu/widen/widen.h"
#include "ir/analysis/affine.h"
#include "ir/analysis/range.h"

enum {
    HEADROOM = 16,      /* above each offset, for the rest of its word */
    LONGEST_SPAN = 4096 /* bytes that are taken to be contiguous after a test in 32 bits */
};

static bool is_not_exact(void *shapes, LLVMValueRef value)
{
    LLVMOpcode opcode = ir_opcode(value);
    if (ir_is_uniform(shapes, value))
        return true;
    return opcode != LLVMGetElementPtr &&
           ((opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul && opcode != LLVMShl) ||
            LLVMGetIntTypeWidth(LLVMTypeOf(value)) != 64);
}

/* Returns false unless it fits 33 bits. */
static bool add_range(struct ir_range *sum, struct ir_range range, int64_t factor)
{
    const int64_t most = UINT32_MAX;
    if (range.low < -most || range.high > most || factor <= 0 || factor > INT16_MAX)
        return false;
    sum->low += factor * range.low;
    sum->high += factor * range.high;
    return sum->high - sum->low <= most;
}

LLVMValueRef widen_anchor(struct widener *self, LLVMValueRef address)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i64 = self->build->i64;
    struct ir_affine sum =
        ir_affine_of(self->shapes->facts, address, is_not_exact, (void *)self->shapes);
    if (!cpu_is_limited(self->build, address) || sum.bits < 64 ||
        !ir_is_uniform(self->shapes, sum.base))
        return NULL;
    struct ir_range range = {0, 0};
    LLVMValueRef offset = ir_int(i64, 0);
    for (unsigned i = 0; i < sum.offset.terms.count; i++) {
        struct ir_term term = sum.offset.terms.items[i];
        if (!ir_is_uniform(self->shapes, term.value)) {
            if (!add_range(&range, ir_range_of(self->shapes->facts, term.value), term.factor))
                return NULL;
            continue;
        }
        LLVMValueRef value =
            LLVMBuildSExtOrBitCast(builder, widen_scalar(self, term.value), i64, "");
        offset = LLVMBuildAdd(builder, offset,
                              LLVMBuildMul(builder, value, ir_int(i64, term.factor), ""), "");
    }

    int64_t width = range.high - range.low, middle = 0;
    if (range.low < INT32_MIN || range.high > INT32_MAX - HEADROOM)
        middle = range.low - INT32_MIN;
    /* An `int` has no headroom. But its least values would be before the buffer, if it counts from
     * the start: see cpu_kernel.vector_buffer_limit. */
    if (width > UINT32_MAX - HEADROOM && range.low < 0) {
        if (!LLVMIsAArgument(sum.base) || !LLVMIsNull(offset) ||
            range.low + sum.offset.constant > INT32_MIN / 2)
            return NULL;
        middle += HEADROOM;
    }
    if (width > UINT32_MAX - LONGEST_SPAN)
        cpu_limit_buffers(self->build, self->form, address, 33);
    offset = LLVMBuildAdd(builder, offset, ir_int(i64, sum.offset.constant + middle), "");
    return ir_byte_offset(builder, widen_scalar(self, sum.base), offset);
}
