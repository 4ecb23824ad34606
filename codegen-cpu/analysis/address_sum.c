#include "codegen-cpu/analysis/address_sum.h"

#include "codegen-cpu/analysis/range.h"
#include "codegen-cpu/build.h"
#include "container/cpu_abi.h"

enum {
    MAX_DEPTH = 8
};

static bool with_constant(LLVMValueRef value, LLVMOpcode opcode, int64_t *constant)
{
    return ir_opcode(value) == opcode && ir_constant_int(LLVMGetOperand(value, 1), constant);
}

/* instcombine spells `(int)x + c`, extended and scaled, as `((x << 32) + (c << 32)) >> n`. */
static bool add_extension(struct arena *arena, struct cpu_address_sum *sum, LLVMValueRef value,
                          uint64_t factor)
{
    int64_t down, up, addend = 0;
    if (!with_constant(value, LLVMAShr, &down) || down < 0 || down > 32)
        return false;
    value = LLVMGetOperand(value, 0);
    if (with_constant(value, LLVMAdd, &addend))
        value = LLVMGetOperand(value, 0);
    if (!with_constant(value, LLVMShl, &up) || up != 32 || (uint32_t)addend ||
        LLVMGetIntTypeWidth(LLVMTypeOf(value)) != 64)
        return false;
    sum->bits = 32;
    sum->offset.constant = (int64_t)((uint64_t)sum->offset.constant + factor * (addend >> down));
    struct ir_term term = {LLVMGetOperand(value, 0), (int64_t)(factor << (32 - down))};
    LIST_PUSH(arena, sum->offset.terms, term);
    return true;
}

/* For a work-item that is running. instcombine knows them too, and leaves the rest out of masks. */
static uint64_t possible_bits(LLVMValueRef value)
{
    int param = cpu_param_index(LLVMIsATruncInst(value) ? LLVMGetOperand(value, 0) : value);
    if (param >= CPU_LOCAL_ID && param < CPU_LOCAL_ID + 3)
        return (uint64_t)cpu_param_facts((unsigned)param).most;
    struct cpu_range range = cpu_range_of(value);
    return range.low >= 0 && range.high > 0 ? UINT64_MAX >> __builtin_clzll((uint64_t)range.high)
                                            : UINT64_MAX;
}

/* instcombine spells `(x & ~3) + 3` as `x | 3`. Returns the `x & ~3` that its neighbours use. */
static LLVMValueRef rounded_down(LLVMValueRef value, int64_t *low_bits)
{
    if (!with_constant(value, LLVMOr, low_bits) || *low_bits <= 0)
        return NULL;
    LLVMValueRef source = LLVMGetOperand(value, 0);
    uint64_t possible = possible_bits(source);
    IR_EACH_USE (use, source) {
        int64_t mask;
        if (with_constant(LLVMGetUser(use), LLVMAnd, &mask) && !(mask & *low_bits) &&
            !(possible & ~(uint64_t)(mask | *low_bits)))
            return LLVMGetUser(use);
    }
    return NULL;
}

static void add_term(struct arena *arena, struct cpu_address_sum *sum, LLVMValueRef value,
                     uint64_t factor, unsigned depth)
{
    LLVMOpcode opcode = depth < MAX_DEPTH ? ir_opcode(value) : 0;
    int64_t constant;
    if (LLVMGetIntTypeWidth(LLVMTypeOf(value)) < 64 && factor && sum->bits == 64)
        sum->bits = 32;
    if (ir_constant_int(value, &constant)) {
        sum->offset.constant = (int64_t)((uint64_t)sum->offset.constant + factor * constant);
    } else if ((opcode == LLVMSExt || opcode == LLVMZExt) &&
               LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(value, 0))) >= 32) {
        add_term(arena, sum, LLVMGetOperand(value, 0), factor, depth + 1);
    } else if (opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(value))) {
        add_term(arena, sum, LLVMGetOperand(value, 0), factor, depth + 1);
        add_term(arena, sum, LLVMGetOperand(value, 1), factor, depth + 1);
    } else if (opcode == LLVMOr && rounded_down(value, &constant)) {
        add_term(arena, sum, rounded_down(value, &constant), factor, depth + 1);
        add_term(arena, sum, LLVMGetOperand(value, 1), factor, depth + 1);
    } else if (!add_extension(arena, sum, value, factor)) {
        LIST_PUSH(arena, sum->offset.terms, (struct ir_term){value, (int64_t)factor});
    }
}

bool cpu_sum_address(struct arena *arena, LLVMValueRef address, struct cpu_address_sum *sum)
{
    struct ir_offset outer = {0};
    *sum = (struct cpu_address_sum){address, .bits = 64};
    for (; LLVMIsAGetElementPtrInst(sum->base); sum->base = LLVMGetOperand(sum->base, 0))
        ir_add_gep_offset(arena, sum->base, &outer);
    sum->offset.constant = outer.constant;
    uint64_t factors = 8;
    for (unsigned i = 0; i < outer.terms.count; i++) {
        const struct ir_term *term = &outer.terms.items[i];
        if (LLVMGetIntTypeWidth(LLVMTypeOf(term->value)) < 32)
            return false;
        add_term(arena, sum, term->value, (uint64_t)term->factor, 0);
        factors |= (uint64_t)term->factor;
    }
    if (sum->bits < 64)
        sum->bits += (unsigned)__builtin_ctzll(factors);
    return true;
}

static unsigned occurrences(const struct ir_offset *offset, struct ir_term term)
{
    unsigned count = 0;
    for (unsigned i = 0; i < offset->terms.count; i++)
        count += offset->terms.items[i].value == term.value &&
                 offset->terms.items[i].factor == term.factor;
    return count;
}

bool cpu_distance_between(const struct cpu_address_sum *from, const struct cpu_address_sum *to,
                          int64_t *distance)
{
    if (from->base != to->base || from->offset.terms.count != to->offset.terms.count)
        return false;
    for (unsigned i = 0; i < from->offset.terms.count; i++)
        if (occurrences(&from->offset, from->offset.terms.items[i]) !=
            occurrences(&to->offset, from->offset.terms.items[i]))
            return false;
    *distance = (int64_t)((uint64_t)to->offset.constant - (uint64_t)from->offset.constant);
    return true;
}
