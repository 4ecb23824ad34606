/* In a long chain of integer vector arithmetic, add a sum's constant to its earliest term.
 *
 *   before:  (early + late) + 7      after:  fence(early + 7) + late
 *
 * LLVM moves constants to the end of a sum, so one more addition waits for the latest term. In the
 * rounds of a hash that is a fifth of the time. The fence emits no instruction, and keeps
 * instruction selection from moving the constant back.
 */
#include "codegen-cpu/finish/finish.h"
#include "ir/schedule.h"

enum {
    MAX_TERMS = 8,
    /* The processor overlaps shorter chains with their neighbours. */
    MIN_DEPTH = 12
};

struct sum {
    const struct map *depths;      /* the block's schedule, with one step for each instruction */
    LLVMValueRef terms[MAX_TERMS]; /* earliest first, without the constant */
    LLVMValueRef additions[MAX_TERMS];
    unsigned term_count, addition_count;
    LLVMValueRef constant;
};

/* Whether `value` is an addition whose only use is in another one beside it. */
static bool is_partial_sum(LLVMValueRef value)
{
    LLVMValueRef user = ir_opcode(value) == LLVMAdd ? ir_only_user(value) : NULL;
    return user && ir_opcode(user) == LLVMAdd &&
           LLVMGetInstructionParent(user) == LLVMGetInstructionParent(value);
}

static bool add_term(struct sum *sum, LLVMValueRef term)
{
    if (LLVMIsAConstant(term) && !sum->constant) {
        sum->constant = term;
        return true;
    }
    if (sum->term_count == MAX_TERMS)
        return false;
    unsigned place = sum->term_count++, depth = ir_ready_time(sum->depths, term);
    for (; place > 0 && ir_ready_time(sum->depths, sum->terms[place - 1]) > depth; place--)
        sum->terms[place] = sum->terms[place - 1];
    sum->terms[place] = term;
    return true;
}

/* Lists each addition before those that it uses. Returns false if the sum is too long. */
static bool gather(struct sum *sum, LLVMValueRef total)
{
    sum->additions[sum->addition_count++] = total;
    for (unsigned i = 0; i < 2 * sum->addition_count; i++) {
        LLVMValueRef operand = LLVMGetOperand(sum->additions[i / 2], i % 2);
        if (is_partial_sum(operand) && sum->addition_count < MAX_TERMS)
            sum->additions[sum->addition_count++] = operand;
        else if (!add_term(sum, operand))
            return false;
    }
    return true;
}

/* Returns what now stands for `total`. */
static LLVMValueRef reorder(struct cpu_build *build, struct map *depths, LLVMValueRef total)
{
    struct sum sum = {.depths = depths};
    if (!cpu_can_fence(build, LLVMTypeOf(total)) || !gather(&sum, total) || !sum.constant ||
        sum.term_count < 2)
        return total;
    unsigned latest = ir_ready_time(depths, sum.terms[sum.term_count - 1]);
    if (latest < MIN_DEPTH || ir_ready_time(depths, sum.terms[0]) + sum.term_count > latest)
        return total;

    LLVMBuilderRef builder = build->builder;
    ir_position_before(builder, total);
    LLVMValueRef value = cpu_fence(build, LLVMBuildAdd(builder, sum.terms[0], sum.constant, ""));
    for (unsigned i = 1; i < sum.term_count; i++)
        value = LLVMBuildAdd(builder, value, sum.terms[i], "");
    map_put(depths, value, map_get(depths, total));
    LLVMReplaceAllUsesWith(total, value);
    for (unsigned i = 0; i < sum.addition_count; i++)
        LLVMInstructionEraseFromParent(sum.additions[i]);
    return value;
}

static void order_block(struct cpu_build *build, LLVMBasicBlockRef block)
{
    struct map depths = {.arena = build->scratch};
    for (LLVMValueRef at = ir_first_non_phi(block); at; at = LLVMGetNextInstruction(at)) {
        ir_schedule(&depths, at, 1);
        if (ir_opcode(at) == LLVMAdd && !is_partial_sum(at))
            at = reorder(build, &depths, at);
    }
}

void cpu_order_sums(struct cpu_build *build, const struct cpu_form *form, LLVMValueRef function)
{
    (void)form;
    IR_EACH_BLOCK (block, function)
        order_block(build, block);
}
