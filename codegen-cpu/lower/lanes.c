/* Lower the primitives through which the library's sub-group functions see other lanes.
 *
 * They stay calls until the forms are known. A form that holds a whole sub-group in each pass keeps
 * them for widen/lanes.c, and its sub-groups need not wait. Any other goes through local memory:
 *
 *   before:  r = sub_group_lanes_read(x, lane)     after:  words[own] = x;
 *                                                          sub_group_barrier();
 *                                                          r = words[lane];
 *
 * There, the lanes that are on are those that wait at the barrier. See regions/rejoin.c for how
 * they come to be the right ones. Reads in one block share a barrier if their values are ready.
 */
#include "codegen-cpu/lower/lower.h"
#include "codegen-cpu/regions/barriers.h"

#define READ "_Z20sub_group_lanes_readjjm"
#define VOTE "_Z20sub_group_lanes_votejm"
#define ON "_Z18sub_group_lanes_onv"

/* Their names make them barriers to the passes in between. */
#define WAIT CPU_BARRIER ".sub_group"
#define WAIT_AND_READ WAIT ".read" /* (value, lane, words) */
#define WAIT_AND_VOTE WAIT ".vote" /* (holds, word) */

enum {
    MOST_LANES = 64,
    MOST_BROUGHT = 4 /* operations in a chain */
};

/* Another sub-group may use the same words during a yield, so none must be half written then. */
static void start(struct cpu_build *build, const struct cpu_form *form)
{
    form->kernel->rejoins = true;
    form->kernel->may_part = true;
    if (form->kernel->yields)
        cpu_call_barrier(build, CPU_SUB_GROUP_BARRIER);
}

static LLVMValueRef read_lane(struct cpu_build *build, struct cpu_form *form, LLVMValueRef call)
{
    start(build, form);
    LLVMValueRef args[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                           cpu_add_local_variable(build, LLVMArrayType2(build->i32, MOST_LANES))};
    return cpu_call_together(build, WAIT_AND_READ, build->i32, args, COUNT_OF(args));
}

/* The result is loaded, which shows it to be the same in every lane. */
static LLVMValueRef vote(struct cpu_build *build, struct cpu_form *form, LLVMValueRef holds)
{
    start(build, form);
    LLVMValueRef args[] = {holds, cpu_add_word(build, form, build->i64, true)};
    cpu_call_together(build, WAIT_AND_VOTE, NULL, args, COUNT_OF(args));
    return LLVMBuildLoad2(build->builder, build->i64, args[1], "");
}

/* Going backwards, a set of lanes has lost its idle uses by the time that it is met. */
void cpu_lower_lanes(struct cpu_build *build, struct cpu_form *form)
{
    if (!form->kernel->has_sub_groups)
        return;
    ir_values all = ir_instructions(build->scratch, form->item);
    for (unsigned i = all.count; i-- > 0;) {
        LLVMValueRef call = all.items[i];
        if (!ir_calls(call, "_Z"))
            continue;
        ir_position_before(build->builder, call);
        if (ir_calls(call, READ))
            ir_replace(call, read_lane(build, form, call));
        else if (ir_calls(call, VOTE))
            ir_replace(call, vote(build, form, LLVMGetOperand(call, 0)));
        else if (ir_calls(call, ON) && LLVMGetFirstUse(call))
            ir_replace(call, vote(build, form, ir_int(build->i32, 1)));
        else if (ir_calls(call, ON))
            LLVMInstructionEraseFromParent(call);
    }
}

/* The last barrier that a read has made, until the end of its block or another kind of barrier. */
struct exchange {
    LLVMValueRef barrier;
    struct map after; /* an instruction to the barrier that it follows */
};

/* Returns whether `value` is now computed before the barrier. */
static bool bring_forward(LLVMBuilderRef builder, struct exchange *exchange, LLVMValueRef value,
                          unsigned depth)
{
    if (map_get(&exchange->after, value) != exchange->barrier)
        return true;
    if (!depth || !(LLVMIsACastInst(value) || LLVMIsAExtractElementInst(value) ||
                    LLVMIsABinaryOperator(value) || LLVMIsAGetElementPtrInst(value)))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!bring_forward(builder, exchange, LLVMGetOperand(value, i), depth - 1))
            return false;
    ir_position_before(builder, exchange->barrier);
    LLVMInstructionRemoveFromParent(value);
    LLVMInsertIntoBuilder(builder, value);
    map_put(&exchange->after, value, value);
    return true;
}

static void read_through_memory(struct cpu_build *build, const struct cpu_form *form,
                                struct exchange *exchange, LLVMValueRef call)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef value = LLVMGetOperand(call, 0), words = LLVMGetOperand(call, 2);
    if (!exchange->barrier || !bring_forward(builder, exchange, value, MOST_BROUGHT) ||
        !bring_forward(builder, exchange, words, MOST_BROUGHT)) {
        ir_position_before(builder, call);
        cpu_call_barrier(build, CPU_SUB_GROUP_BARRIER);
        exchange->barrier = LLVMGetPreviousInstruction(call);
    }
    ir_position_before(builder, exchange->barrier);
    LLVMValueRef own = cpu_own_number(build, form, true);
    LLVMBuildStore(builder, value, LLVMBuildInBoundsGEP2(builder, build->i32, words, &own, 1, ""));

    ir_position_before(builder, call);
    LLVMValueRef lane =
        LLVMBuildAnd(builder, LLVMGetOperand(call, 1), ir_int(build->i32, MOST_LANES - 1), "");
    LLVMValueRef result = LLVMBuildLoad2(
        builder, build->i32, LLVMBuildInBoundsGEP2(builder, build->i32, words, &lane, 1, ""), "");
    map_put(&exchange->after, result, exchange->barrier);
    ir_replace(call, result);
}

static void vote_through_memory(struct cpu_build *build, const struct cpu_form *form,
                                LLVMValueRef call)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef word = LLVMGetOperand(call, 1);
    LLVMBuildStore(builder, ir_int(build->i64, 0), word);
    cpu_call_barrier(build, CPU_SUB_GROUP_BARRIER);
    LLVMValueRef bit =
        LLVMBuildShl(builder, LLVMBuildZExt(builder, LLVMGetOperand(call, 0), build->i64, ""),
                     cpu_own_number(build, form, true), "");
    LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpOr, word, bit, LLVMAtomicOrderingMonotonic,
                       false);
    cpu_call_barrier(build, CPU_SUB_GROUP_BARRIER);
    LLVMInstructionEraseFromParent(call);
}

/* A plain barrier still keeps accesses on their side of it. */
static void keep_in_lanes(struct cpu_build *build, LLVMValueRef call)
{
    LLVMValueRef args[] = {NULL, NULL};
    unsigned count = LLVMGetNumArgOperands(call) ? COUNT_OF(args) : 0;
    for (unsigned i = 0; i < count; i++)
        args[i] = LLVMGetOperand(call, i);
    if (ir_calls(call, WAIT_AND_READ)) {
        ir_replace(call, cpu_call_together(build, CPU_LANES_READ, build->i32, args, count));
        return;
    }
    cpu_call_together(build, count ? CPU_LANES_VOTE : CPU_LANES ".meet", NULL, args, count);
    LLVMInstructionEraseFromParent(call);
}

void cpu_settle_lanes(struct cpu_build *build, struct cpu_form *form)
{
    if (!form->kernel->has_sub_groups)
        return;
    ir_values all = ir_instructions(build->scratch, form->item);
    struct exchange exchange = {.after.arena = build->scratch};
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef call = all.items[i];
        if (LLVMIsATerminatorInst(call) || cpu_is_group_barrier(call) ||
            (ir_calls(call, CPU_BARRIER) && !ir_calls(call, WAIT_AND_READ)))
            exchange.barrier = NULL;
        if (exchange.barrier && !ir_calls(call, WAIT))
            map_put(&exchange.after, call, exchange.barrier);
        if (!ir_calls(call, WAIT))
            continue;
        ir_position_before(build->builder, call);
        if (form->schedule->holds_sub_groups)
            keep_in_lanes(build, call);
        else if (ir_calls(call, WAIT_AND_READ))
            read_through_memory(build, form, &exchange, call);
        else if (ir_calls(call, WAIT_AND_VOTE))
            vote_through_memory(build, form, call);
    }
}
