/* Lower the primitives through which the library's sub-group functions see other lanes.
 *
 *   before:  r = sub_group_lanes_read(x, lane)     after:  words[own] = x;
 *                                                          sub_group_barrier();
 *                                                          r = words[lane];
 *
 * The lanes that are on are those that wait at the barrier. See regions/rejoin.c for how they come
 * to be the right ones.
 */
#include "codegen-cpu/lower/lower.h"
#include "codegen-cpu/regions/barriers.h"

#define READ "_Z20sub_group_lanes_readjjm"
#define VOTE "_Z20sub_group_lanes_votejm"
#define ON "_Z18sub_group_lanes_onv"

enum {
    MOST_LANES = 64
};

/* Another sub-group may use the same words during a yield, so none must be half written then. */
static LLVMValueRef start_words(struct cpu_build *build, struct cpu_form *form, LLVMTypeRef type)
{
    form->kernel->rejoins = form->kernel->may_part = true;
    if (form->kernel->yields)
        cpu_call_barrier(build, CPU_SUB_GROUP_BARRIER);
    return cpu_add_local_variable(build, type);
}

static LLVMValueRef read_lane(struct cpu_build *build, struct cpu_form *form, LLVMValueRef call)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef words = start_words(build, form, LLVMArrayType2(build->i32, MOST_LANES));
    LLVMValueRef own = cpu_own_number(build, form, true);
    LLVMBuildStore(builder, LLVMGetOperand(call, 0),
                   LLVMBuildInBoundsGEP2(builder, build->i32, words, &own, 1, ""));
    cpu_call_barrier(build, CPU_SUB_GROUP_BARRIER);
    LLVMValueRef lane =
        LLVMBuildAnd(builder, LLVMGetOperand(call, 1), ir_int(build->i32, MOST_LANES - 1), "");
    return LLVMBuildLoad2(builder, build->i32,
                          LLVMBuildInBoundsGEP2(builder, build->i32, words, &lane, 1, ""), "");
}

static LLVMValueRef vote(struct cpu_build *build, struct cpu_form *form, LLVMValueRef holds)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef word = start_words(build, form, build->i64);
    LLVMBuildStore(builder, ir_int(build->i64, 0), word);
    cpu_call_barrier(build, CPU_SUB_GROUP_BARRIER);
    LLVMValueRef bit = LLVMBuildShl(builder, LLVMBuildZExt(builder, holds, build->i64, ""),
                                    cpu_own_number(build, form, true), "");
    LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpOr, word, bit, LLVMAtomicOrderingMonotonic,
                       false);
    cpu_call_barrier(build, CPU_SUB_GROUP_BARRIER);
    return LLVMBuildLoad2(builder, build->i64, word, "");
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
