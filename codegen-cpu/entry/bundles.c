/* The loop of a bundle's entry point: see plan/jamming.c. Groups that make no whole bundle, or
 * whose size does not suit, are left to the vector form. */
#include "codegen-cpu/entry/nest.h"

void nest_hand_over_ragged_groups(struct nest *self)
{
    LLVMBuilderRef builder = self->builder;
    const struct cpu_form *form = self->form;
    unsigned row_bits = 0;
    for (unsigned r = 0; r < form->regions.count; r++)
        row_bits |= form->regions.items[r].stacked ? form->regions.items[r].schedule->rows - 1 : 0;
    LLVMValueRef tail = LLVMBuildAnd(builder, self->size[0],
                                     ir_int(self->id, form->kernel->schedule.lanes - 1), "");
    LLVMValueRef odd_rows = LLVMBuildAnd(builder, self->size[1], ir_int(self->id, row_bits), "");
    LLVMValueRef one = ir_int(self->id, 1), layers = LLVMBuildXor(builder, self->size[2], one, "");
    LLVMValueRef any = LLVMBuildOr(builder, LLVMBuildOr(builder, tail, odd_rows, ""), layers, "");
    nest_hand_over_if(self, LLVMBuildIsNotNull(builder, any, ""), "ragged",
                      &form->kernel->forms[CPU_ROWS]);
    self->size[2] = one;
}

static LLVMValueRef is_whole(const struct nest *self, LLVMValueRef count, LLVMValueRef left_in_row)
{
    LLVMBuilderRef builder = self->builder;
    if (self->form->kernel->schedule.repeats_group) {
        LLVMValueRef ends_row = LLVMBuildICmp(builder, LLVMIntEQ, count, left_in_row, "");
        count = LLVMBuildAdd(builder, count, LLVMBuildZExt(builder, ends_row, self->build->i64, ""),
                             "");
    }
    return nest_is_below(self, ir_int(self->build->i64, self->form->kernel->schedule.groups - 1),
                         count);
}

void nest_run_bundles(struct nest *self)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef first = LLVMGetParam(self->function, CPU_ENTRY_FIRST_GROUP);
    LLVMValueRef end = LLVMGetParam(self->function, CPU_ENTRY_END_GROUP);
    struct nest_loop loop =
        nest_open_loop(self, nest_new_variable(self, first, "number"), end, "group");
    LLVMValueRef x = LLVMBuildURem(builder, loop.value, self->group_count[0], "");
    LLVMValueRef row = LLVMBuildUDiv(builder, loop.value, self->group_count[0], "");
    LLVMValueRef left_in_row = LLVMBuildSub(builder, self->group_count[0], x, "");
    LLVMValueRef count = ir_binary_intrinsic(builder, "llvm.umin", left_in_row,
                                             LLVMBuildSub(builder, end, loop.value, ""));
    count = ir_binary_intrinsic(builder, "llvm.umin", count,
                                ir_int(self->build->i64, self->form->kernel->schedule.groups));

    LLVMBasicBlockRef whole = nest_new_block(self, "bundle"), few = nest_new_block(self, "few"),
                      done = nest_new_block(self, "");
    LLVMBuildCondBr(builder, is_whole(self, count, left_in_row), whole, few);
    nest_continue_in(self, few);
    nest_call_entry(self, &self->form->kernel->forms[CPU_ROWS], loop.value,
                    LLVMBuildAdd(builder, loop.value, count, ""));
    LLVMBuildBr(builder, done);

    nest_continue_in(self, whole);
    nest_enter_group(self, 0, x);
    nest_enter_group(self, 1, LLVMBuildURem(builder, row, self->group_count[1], ""));
    nest_enter_group(self, 2, LLVMBuildUDiv(builder, row, self->group_count[1], ""));
    nest_run_regions(self);
    LLVMBuildBr(builder, done);
    nest_continue_in(self, done);
    nest_close_loop(self, &loop, count, end);
}
