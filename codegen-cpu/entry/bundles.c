/* The loops of a bundle's entry point: see ../bundle.c.
 *
 *   for each column of bundles, for each row of groups in the call
 *       run the bundle if it is whole, and else leave its groups to the vector path
 *
 * Going down the columns keeps in the cache what a bundle's groups do not share, which is most.
 */
#include "codegen-cpu/entry/nest.h"

void nest_hand_over_ragged_groups(struct nest *self)
{
    LLVMBuilderRef builder = self->builder;
    const struct cpu_path *path = self->path;
    unsigned row_bits = 0;
    for (unsigned r = 0; r < path->regions.count; r++)
        row_bits |= path->regions.items[r].stacked ? path->regions.items[r].rows - 1 : 0;
    LLVMValueRef tail =
        LLVMBuildAnd(builder, self->size[0], ir_int(self->id, path->kernel->report->width - 1), "");
    LLVMValueRef odd_rows = LLVMBuildAnd(builder, self->size[1], ir_int(self->id, row_bits), "");
    LLVMValueRef one = ir_int(self->id, 1), layers = LLVMBuildXor(builder, self->size[2], one, "");
    LLVMValueRef any = LLVMBuildOr(builder, LLVMBuildOr(builder, tail, odd_rows, ""), layers, "");
    nest_hand_over_if(self, LLVMBuildIsNotNull(builder, any, ""), "ragged", &path->kernel->vector);
    self->size[2] = one;
}

static void run_bundle(struct nest *self, LLVMValueRef x, LLVMValueRef row)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef groups = ir_int(self->build->i64, self->path->groups);
    LLVMValueRef row_start = LLVMBuildMul(builder, row, self->group_count[0], "");
    LLVMValueRef x_end = ir_binary_intrinsic(
        builder, "llvm.umin", LLVMBuildAdd(builder, x, groups, ""), self->group_count[0]);
    LLVMValueRef first =
        ir_binary_intrinsic(builder, "llvm.umax", LLVMBuildAdd(builder, row_start, x, ""),
                            LLVMGetParam(self->function, CPU_ENTRY_FIRST_GROUP));
    LLVMValueRef end =
        ir_binary_intrinsic(builder, "llvm.umin", LLVMBuildAdd(builder, row_start, x_end, ""),
                            LLVMGetParam(self->function, CPU_ENTRY_END_GROUP));
    LLVMValueRef count = LLVMBuildSub(builder, end, first, "");
    if (self->path->repeats_group) {
        LLVMValueRef left = LLVMBuildSub(builder, self->group_count[0], x, "");
        LLVMValueRef ends_row = LLVMBuildICmp(builder, LLVMIntEQ, count, left, "");
        count = LLVMBuildAdd(builder, count, LLVMBuildZExt(builder, ends_row, self->build->i64, ""),
                             "");
    }

    LLVMBasicBlockRef whole = nest_new_block(self, "bundle"), part = nest_new_block(self, ""),
                      few = nest_new_block(self, "few"), done = nest_new_block(self, "");
    LLVMBuildCondBr(builder, nest_is_below(self, count, groups), part, whole);
    nest_continue_in(self, part);
    LLVMBuildCondBr(builder, nest_is_below(self, first, end), few, done);
    nest_continue_in(self, few);
    nest_call_entry(self, &self->path->kernel->vector, first, end);
    LLVMBuildBr(builder, done);

    nest_continue_in(self, whole);
    nest_enter_group(self, 0, x);
    nest_enter_group(self, 1, LLVMBuildURem(builder, row, self->group_count[1], ""));
    nest_enter_group(self, 2, LLVMBuildUDiv(builder, row, self->group_count[1], ""));
    nest_run_regions(self);
    LLVMBuildBr(builder, done);
    nest_continue_in(self, done);
}

void nest_run_bundles(struct nest *self)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i64 = self->build->i64;
    LLVMValueRef width = self->group_count[0], one = ir_int(i64, 1);
    LLVMValueRef first_row =
        LLVMBuildUDiv(builder, LLVMGetParam(self->function, CPU_ENTRY_FIRST_GROUP), width, "");
    LLVMValueRef end = LLVMGetParam(self->function, CPU_ENTRY_END_GROUP);
    LLVMValueRef end_row = LLVMBuildUDiv(
        builder, LLVMBuildAdd(builder, end, LLVMBuildSub(builder, width, one, ""), ""), width, "");

    LLVMValueRef column = nest_new_variable(self, ir_int(i64, 0), "column");
    LLVMValueRef row = nest_new_variable(self, first_row, "row");

    /* One loop, since LLVM's time grows steeply with the depth of a nest. */
    struct nest_loop loop = nest_open_loop(self, column, NULL, "column");
    run_bundle(self, loop.value, nest_read(self, row));
    LLVMValueRef next = LLVMBuildAdd(builder, nest_read(self, row), one, "");
    LLVMValueRef stays = nest_is_below(self, next, end_row);
    LLVMBuildStore(builder, LLVMBuildSelect(builder, stays, next, first_row, ""), row);
    nest_close_loop(
        self, &loop,
        LLVMBuildSelect(builder, stays, ir_int(i64, 0), ir_int(i64, self->path->groups), ""),
        width);
}
