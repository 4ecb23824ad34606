/* Run a group whose sub-groups may go different ways between the group's barriers.
 *
 *   do  for each sub-group
 *           run its regions, until it reaches a barrier of the group's, yields or ends
 *   until all have ended
 *
 * Each sub-group starts from the values that the group shared at its barrier. If any has yielded,
 * the next round is for the work-items that did, and the others stay where they are.
 */
#include "codegen-cpu/entry/nest.h"
#include "codegen-cpu/lower/lower.h"

void nest_run_sub_group(struct nest *self, const struct cpu_region *region)
{
    LLVMBuilderRef builder = self->builder;
    const struct nest_sub_group *own = self->sub_group;
    LLVMValueRef zero = ir_int(self->id, 0), one = ir_int(self->id, 1), at[3];
    for (unsigned d = 0; d < 3; d++)
        at[d] = nest_new_variable(self, own->first[d], "at");
    LLVMValueRef first_row = nest_compute(self, LLVMSub, own->start, own->first[0]);
    struct nest_loop row =
        nest_open_loop(self, nest_new_variable(self, first_row, "row"), NULL, "row");
    LLVMValueRef y = nest_read(self, at[1]), z = nest_read(self, at[2]);
    nest_pass_position(self, 1, y);
    nest_pass_position(self, 2, z);
    self->row_start = row.value;
    nest_run_row(self, region, nest_read(self, at[0]),
                 ir_binary_intrinsic(builder, "llvm.umin", self->size[0],
                                     nest_compute(self, LLVMSub, own->end, row.value)));

    y = nest_compute(self, LLVMAdd, y, one);
    LLVMValueRef stays = nest_is_below(self, y, self->size[1]);
    LLVMBuildStore(builder, zero, at[0]);
    LLVMBuildStore(builder, LLVMBuildSelect(builder, stays, y, zero, ""), at[1]);
    LLVMBuildStore(builder,
                   LLVMBuildSelect(builder, stays, z, nest_compute(self, LLVMAdd, z, one), ""),
                   at[2]);
    nest_close_loop(self, &row, self->size[0], own->end);
}

/* Goes to the region that is wanted if that follows a sub-group's barrier, or else to `stopped`.
 * Given `last`, it is known to be one of that region's successors. */
static void go_on(const struct nest *self, const struct cpu_region *last,
                  const LLVMBasicBlockRef *starts, LLVMBasicBlockRef stopped)
{
    LLVMValueRef next = LLVMBuildSwitch(self->builder, nest_wanted_region(self), stopped, 0);
    for (unsigned i = 0; i < (last ? last->successors.count : self->form->regions.count); i++) {
        unsigned number = last ? last->successors.items[i] : i;
        if (self->form->regions.items[number].follows == CPU_SUB_GROUP_BARRIER)
            LLVMAddCase(next, ir_int(self->build->i32, number), starts[number]);
    }
}

/* Runs the current sub-group from the region in `first`, and returns the region that it stopped
 * before, or 0 at the kernel's end. The regions that follow yields all run, one after another. */
static LLVMValueRef run_turn(struct nest *self, LLVMValueRef first)
{
    LLVMBuilderRef builder = self->builder;
    const struct cpu_form *form = self->form;
    const struct cpu_region *regions = form->regions.items;
    unsigned count = form->regions.count;
    LLVMBasicBlockRef *starts = ARENA_NEW(self->build->scratch, LLVMBasicBlockRef, count);
    for (unsigned r = 0; r < count; r++)
        starts[r] = nest_new_block(self, "region");
    LLVMValueRef choice = LLVMBuildSwitch(builder, first, starts[0], count);
    LLVMBasicBlockRef stopped = nest_new_block(self, ""), first_yield = NULL;
    /* Where any region may follow any other, they share one switch. */
    LLVMBasicBlockRef anywhere = form->kernel->may_part ? nest_new_block(self, "") : NULL;

    for (unsigned r = 0; r < count; r++) {
        bool follows_yield = regions[r].follows == CPU_YIELD;
        if (follows_yield && !first_yield)
            first_yield = starts[r];
        if (r && regions[r].follows != CPU_SUB_GROUP_BARRIER)
            LLVMAddCase(choice, ir_int(self->build->i32, r),
                        follows_yield ? first_yield : starts[r]);
        nest_continue_in(self, starts[r]);
        nest_run_region(self, &regions[r]);
        if (follows_yield && r + 1 < count)
            LLVMBuildBr(builder, starts[r + 1]);
        else if (anywhere)
            LLVMBuildBr(builder, anywhere);
        else
            go_on(self, &regions[r], starts, stopped);
    }
    if (anywhere) {
        nest_continue_in(self, anywhere);
        go_on(self, NULL, starts, stopped);
    }
    nest_continue_in(self, stopped);
    return nest_wanted_region(self);
}

static struct nest_sub_group locate(const struct nest *self, LLVMValueRef start, LLVMValueRef end)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef row = LLVMBuildUDiv(builder, start, self->size[0], "");
    return (struct nest_sub_group){start,
                                   end,
                                   {LLVMBuildURem(builder, start, self->size[0], ""),
                                    LLVMBuildURem(builder, row, self->size[1], ""),
                                    LLVMBuildUDiv(builder, row, self->size[1], "")}};
}

static LLVMValueRef new_copy_of_shared(const struct nest *self)
{
    return ir_variable(self->builder, LLVMGetAllocatedType(self->args[CPU_SHARED_IN]), "shared");
}

void nest_run_sub_groups(struct nest *self)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i32 = self->build->i32;
    LLVMValueRef zero = ir_int(self->id, 0), one = ir_int(self->id, 1);
    LLVMValueRef step = nest_as_id(self, cpu_max_sub_group_size(self->build, self->form->kernel,
                                                                &self->args[CPU_ENQUEUED_SIZE]));
    /* Each starts with the number of the region to run. */
    LLVMValueRef last = new_copy_of_shared(self), coming = new_copy_of_shared(self);
    LLVMBuildStore(builder, ir_int(i32, 0), coming);
    LLVMBasicBlockRef round = nest_new_block(self, "round");
    LLVMBuildBr(builder, round);
    nest_continue_in(self, round);
    nest_copy_shared(self, last, coming);
    LLVMBuildStore(builder, ir_int(i32, 0), coming);

    LLVMValueRef number = nest_new_variable(self, zero, "sub_group");
    LLVMValueRef items = nest_compute(self, LLVMMul, self->size[0],
                                      nest_compute(self, LLVMMul, self->size[1], self->size[2]));
    struct nest_loop loop =
        nest_open_loop(self, nest_new_variable(self, zero, "start"), NULL, "sub_group");
    struct nest_sub_group own =
        locate(self, loop.value,
               ir_binary_intrinsic(builder, "llvm.umin",
                                   nest_compute(self, LLVMAdd, loop.value, step), items));
    self->sub_group = &own;
    nest_pass_id(self, CPU_SUB_GROUP_ID, nest_read(self, number));
    nest_pass_id(self, CPU_SUB_GROUP_START, loop.value);
    nest_copy_shared(self, self->args[CPU_SHARED_IN], last);
    nest_copy_shared(self, self->args[CPU_SHARED_OUT], last);

    /* One that has ended does not hold the others back, and one that has yielded does. */
    LLVMValueRef next = run_turn(self, LLVMBuildLoad2(builder, i32, last, ""));
    LLVMBasicBlockRef waits = nest_new_block(self, ""), done = nest_new_block(self, "");
    LLVMBuildCondBr(
        builder,
        LLVMBuildICmp(builder, LLVMIntUGT, next, LLVMBuildLoad2(builder, i32, coming, ""), ""),
        waits, done);
    nest_continue_in(self, waits);
    nest_copy_shared(self, coming, self->args[CPU_SHARED_OUT]);
    LLVMBuildBr(builder, done);
    nest_continue_in(self, done);
    LLVMBuildStore(builder, nest_compute(self, LLVMAdd, nest_read(self, number), one), number);
    nest_close_loop(self, &loop, step, items);
    self->sub_group = NULL;

    LLVMBasicBlockRef end = nest_new_block(self, "group_end");
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, LLVMBuildLoad2(builder, i32, coming, ""), ""),
                    end, round);
    nest_continue_in(self, end);
}
