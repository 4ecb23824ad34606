/* Cut the loops that plan/strips.c chose, with barriers of our own.
 *
 *   before:  do body while (more);
 *   after:   do { barrier; up to four trips of body } while (more); barrier;
 *
 * A strip stands in for the group, so this gives regions like any others. The guards that the one
 * region had now bound the strips.
 */
#include "codegen-cpu/regions/barriers.h"
#include "codegen-cpu/regions/regions.h"
#include "codegen-cpu/transform/ranges/ranges.h"
#include "codegen-cpu/transform/transform.h"
#include "ir/clone.h"

enum {
    TRIPS = 4, /* with more, rows that share a cache set evict each other's prefetched lines */
    NARROW_STRIP = 64,
    NARROW_TRIPS = 256 /* such a strip is a pass or two, and gains nothing by stopping */
};

static LLVMValueRef trips_at_a_time(const struct cpu_build *build, LLVMValueRef function)
{
    LLVMValueRef is_narrow =
        LLVMBuildICmp(build->builder, LLVMIntULE, LLVMGetParam(function, CPU_ITEM_COUNT),
                      ir_int(build->i64, NARROW_STRIP), "");
    return LLVMBuildSelect(build->builder, is_narrow, ir_int(build->i32, NARROW_TRIPS),
                           ir_int(build->i32, TRIPS), "");
}

/* The loop's own phis and branch become the outer loop's. */
static void cut_loop(struct cpu_build *build, LLVMValueRef function, LLVMValueRef branch)
{
    LLVMBuilderRef builder = build->builder;
    const struct ir_loop *loop =
        ir_cfg_block_of(ir_cfg_create(build->scratch, function), branch)->loop;
    LLVMValueRef first = ir_first_non_phi(loop->header->ref);
    bool repeats_if_true = loop->latch->successors.items[0] == loop->header;
    cpu_add_barrier_before(build, ir_first_non_phi(loop->exits.items[0]->ref), CPU_GROUP_BARRIER);

    LLVMValueRef onwards = ir_split_before(build->scratch, builder, branch);
    LLVMValueRef inwards =
        ir_split_before(build->scratch, builder, first == branch ? onwards : first);
    LLVMBasicBlockRef outer = LLVMGetInstructionParent(inwards),
                      inner = LLVMGetSuccessor(inwards, 0),
                      outer_latch = LLVMGetInstructionParent(branch);
    LLVMBasicBlockRef from[] = {outer, LLVMGetInstructionParent(onwards)};

    ir_values phis = {0}, copies = {0};
    ir_position_before(builder, LLVMGetFirstInstruction(inner));
    IR_EACH_PHI (phi, outer) {
        LLVMValueRef copy = LLVMBuildPhi(builder, LLVMTypeOf(phi), ir_name(phi));
        LLVMReplaceAllUsesWith(phi, copy);
        LIST_PUSH(build->scratch, phis, phi);
        LIST_PUSH(build->scratch, copies, copy);
    }
    for (unsigned i = 0; i < copies.count; i++) {
        LLVMValueRef values[] = {phis.items[i], ir_incoming_value(phis.items[i], outer_latch)};
        LLVMAddIncoming(copies.items[i], values, from, 2);
    }
    LLVMValueRef left = LLVMBuildPhi(builder, build->i32, "trips_left");

    cpu_add_barrier_before(build, inwards, CPU_GROUP_BARRIER);
    LLVMValueRef trips = trips_at_a_time(build, function);
    ir_position_before(builder, onwards);
    LLVMValueRef fewer = LLVMBuildNUWSub(builder, left, ir_int(build->i32, 1), "");
    LLVMAddIncoming(left, (LLVMValueRef[]){trips, fewer}, from, 2);
    LLVMValueRef more = LLVMGetCondition(branch);
    more = repeats_if_true ? more : LLVMBuildNot(builder, more, "");
    LLVMBuildCondBr(builder,
                    LLVMBuildAnd(builder, more, LLVMBuildIsNotNull(builder, fewer, ""), ""), inner,
                    outer_latch);
    LLVMInstructionEraseFromParent(onwards);
}

void cpu_cut_into_strips(struct cpu_build *build, struct cpu_form *form)
{
    ir_values latches = form->schedule->strip_latches;
    if (!latches.count)
        return;
    form->item = form->regions.items[0].scalar;
    form->strip_bounds = form->regions.items[0].bounds;
    form->regions.count = 0;
    for (unsigned i = 0; i < latches.count; i++)
        cut_loop(build, form->item, latches.items[i]);
    form->barrier_count = 2 * latches.count;
    cpu_split_regions(build, form);
    cpu_split_at_guards(build, form);
}
