/* Recognise a global id that is worked out by hand, as in code that came from CUDA.
 *
 *   before:  group_id * local_size + local_id + k       after:  (global_id - global_offset) + k
 *
 * A kernel that then reads no local or group id can have its groups fused.
 */
#include "codegen-cpu/lower/lower.h"
#include "ir/passes.h"

enum {
    MOST_TERMS = 8
};

struct sum {
    LLVMValueRef terms[MOST_TERMS];
    unsigned count;
    LLVMTypeRef element; /* for an address, whose first term is then a pointer; or NULL */
};

/* LLVM makes `p[a + b]` into `&p[a]` and then `[b]`. */
static bool is_step(LLVMValueRef value, LLVMTypeRef element)
{
    return LLVMIsAGetElementPtrInst(value) && LLVMGetNumOperands(value) == 2 &&
           LLVMGetGEPSourceElementType(value) == element &&
           LLVMTypeOf(LLVMGetOperand(value, 1)) == LLVMInt64TypeInContext(ir_context(value));
}

/* Returns false if there are too many. */
static bool add_terms(struct sum *sum, LLVMValueRef value, unsigned depth)
{
    if ((ir_opcode(value) == LLVMAdd || is_step(value, sum->element)) && depth < MOST_TERMS)
        return add_terms(sum, LLVMGetOperand(value, 0), depth + 1) &&
               add_terms(sum, LLVMGetOperand(value, 1), depth + 1);
    if (sum->count == MOST_TERMS)
        return false;
    sum->terms[sum->count++] = value;
    return true;
}

/* The identity holds in any number of low bits. */
static LLVMValueRef untruncated(LLVMValueRef value)
{
    return LLVMIsATruncInst(value) ? LLVMGetOperand(value, 0) : value;
}

static bool is_product(LLVMValueRef value, LLVMValueRef left, LLVMValueRef right)
{
    value = untruncated(value);
    if (ir_opcode(value) != LLVMMul)
        return false;
    unsigned first = untruncated(LLVMGetOperand(value, 0)) != left;
    return untruncated(LLVMGetOperand(value, first)) == left &&
           untruncated(LLVMGetOperand(value, !first)) == right;
}

static bool rewrite(struct cpu_build *build, const struct cpu_form *form, LLVMValueRef total,
                    unsigned dimension)
{
    LLVMValueRef item = form->item;
    enum cpu_param size = form->kernel->allows_short_groups ? CPU_ENQUEUED_SIZE : CPU_LOCAL_SIZE;
    struct sum sum = {
        .element = LLVMIsAGetElementPtrInst(total) ? LLVMGetGEPSourceElementType(total) : NULL};
    if (!add_terms(&sum, total, 0))
        return false;
    unsigned id = MOST_TERMS, start = MOST_TERMS;
    for (unsigned i = 0; i < sum.count; i++) {
        if (untruncated(sum.terms[i]) == LLVMGetParam(item, CPU_LOCAL_ID + dimension))
            id = i;
        if (is_product(sum.terms[i], LLVMGetParam(item, CPU_GROUP_ID + dimension),
                       LLVMGetParam(item, size + dimension)))
            start = i;
    }
    if (id == MOST_TERMS || start == MOST_TERMS)
        return false;

    LLVMBuilderRef builder = build->builder;
    ir_position_before(builder, total);
    LLVMValueRef value = LLVMBuildNUWSub(builder, LLVMGetParam(item, CPU_GLOBAL_ID + dimension),
                                         LLVMGetParam(item, CPU_GLOBAL_OFFSET + dimension), "");
    value = LLVMBuildTruncOrBitCast(builder, value, LLVMTypeOf(sum.terms[id]), "");
    for (unsigned i = sum.element != NULL; i < sum.count; i++)
        if (i != id && i != start)
            value = LLVMBuildAdd(builder, value, sum.terms[i], "");
    if (sum.element)
        value = LLVMBuildGEP2(builder, sum.element, sum.terms[0], &value, 1, "");
    ir_replace(total, value);
    return true;
}

void cpu_recognise_global_ids(struct cpu_build *build, struct cpu_form *form)
{
    for (unsigned d = 0; d < 3; d++) {
        if (!cpu_reads(form->item, CPU_GROUP_ID + d) || !cpu_reads(form->item, CPU_LOCAL_ID + d))
            continue;
        bool changed = false;
        ir_values all = ir_instructions(build->scratch, form->item);
        for (unsigned i = 0; i < all.count; i++)
            changed |= rewrite(build, form, all.items[i], d);
        if (changed)
            ir_run_on_function(form->item, "early-cse,adce", build->machine);
    }
}
