/* Run a group whose sub-groups may go different ways between the group's barriers.
 *
 *   do  for each sub-group
 *           run its regions, from the group's barrier, until it reaches the next or ends
 *   until all have ended
 *
 * Each sub-group starts from the values that the group shared at its barrier.
 */
#include "codegen-cpu/entry/nest.h"

/* Runs the current sub-group from the region in `first`, and returns the region that it stopped
 * before: one that follows a barrier of the group's, or 0 at the kernel's end. */
static LLVMValueRef run_sub_group(struct nest *self, LLVMValueRef first)
{
    LLVMBuilderRef builder = self->builder;
    const struct cpu_path *path = self->path;
    LLVMBasicBlockRef *starts =
        ARENA_NEW(self->build->scratch, LLVMBasicBlockRef, path->regions.count);
    for (unsigned r = 0; r < path->regions.count; r++)
        starts[r] = nest_new_block(self, "region");
    LLVMValueRef choice = LLVMBuildSwitch(builder, first, starts[0], path->regions.count);
    LLVMBasicBlockRef stopped = nest_new_block(self, "");

    for (unsigned r = 0; r < path->regions.count; r++) {
        const struct cpu_region *region = &path->regions.items[r];
        if (r && !region->follows_sub_group_barrier)
            LLVMAddCase(choice, ir_int(self->build->i32, r), starts[r]);
        nest_continue_in(self, starts[r]);
        LLVMValueRef next = LLVMBuildSwitch(builder, nest_run_region(self, region), stopped, 0);
        for (unsigned s = 0; s < region->successors.count; s++) {
            unsigned number = region->successors.items[s];
            if (path->regions.items[number].follows_sub_group_barrier)
                LLVMAddCase(next, ir_int(self->build->i32, number), starts[number]);
        }
    }
    nest_continue_in(self, stopped);
    return LLVMBuildLoad2(builder, self->build->i32, self->args[CPU_SHARED_OUT], "");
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
    LLVMValueRef step =
        nest_as_id(self, cpu_max_sub_group_size(self->build, &self->args[CPU_ENQUEUED_SIZE]));
    /* Each starts with the number of the region to run. */
    LLVMValueRef last = new_copy_of_shared(self), coming = new_copy_of_shared(self);
    LLVMBuildStore(builder, ir_int(i32, 0), coming);
    LLVMBasicBlockRef round = nest_new_block(self, "round");
    LLVMBuildBr(builder, round);
    nest_continue_in(self, round);
    nest_copy_shared(self, last, coming);
    LLVMBuildStore(builder, ir_int(i32, 0), coming);

    LLVMValueRef number = nest_new_variable(self, zero, "sub_group");
    struct nest_rows rows = nest_open_rows(self);
    struct nest_loop loop =
        nest_open_loop(self, nest_new_variable(self, zero, "start"), NULL, "sub_group");
    self->row_end = ir_binary_intrinsic(
        builder, "llvm.umin", nest_compute(self, LLVMAdd, loop.value, step), self->size[0]);
    self->sub_group_start = loop.value;
    nest_pass_id(self, CPU_SUB_GROUP_ID, nest_read(self, number));
    nest_pass_id(self, CPU_SUB_GROUP_START, loop.value);
    nest_copy_shared(self, self->args[CPU_SHARED_IN], last);
    nest_copy_shared(self, self->args[CPU_SHARED_OUT], last);

    /* One that has ended does not hold the others back. */
    LLVMValueRef next = run_sub_group(self, LLVMBuildLoad2(builder, i32, last, ""));
    LLVMBasicBlockRef waits = nest_new_block(self, ""), done = nest_new_block(self, "");
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, next, ""), done, waits);
    nest_continue_in(self, waits);
    nest_copy_shared(self, coming, self->args[CPU_SHARED_OUT]);
    LLVMBuildBr(builder, done);
    nest_continue_in(self, done);
    LLVMBuildStore(builder, nest_compute(self, LLVMAdd, nest_read(self, number), one), number);
    nest_close_loop(self, &loop, step, self->size[0]);
    nest_close_rows(self, &rows, 1);

    LLVMBasicBlockRef end = nest_new_block(self, "group_end");
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, LLVMBuildLoad2(builder, i32, coming, ""), ""),
                    end, round);
    nest_continue_in(self, end);
}
