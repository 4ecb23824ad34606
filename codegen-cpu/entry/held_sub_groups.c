/* The loops of a form that holds a whole sub-group in each pass.
 *
 *   for each z, for each y
 *       call the widest version while a sub-group of the largest size is left
 *       call a tail for each shorter one
 */
#include "codegen-cpu/entry/nest.h"
#include "codegen-cpu/lower/lower.h"

static LLVMValueRef sub_group_size(const struct nest *self)
{
    return nest_as_id(self, cpu_max_sub_group_size(self->build, self->form->kernel,
                                                   &self->args[CPU_ENQUEUED_SIZE]));
}

void nest_hand_over_spanning_sub_groups(const struct nest *self)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef has_rows = nest_is_below(
        self, ir_int(self->id, 1), nest_compute(self, LLVMMul, self->size[1], self->size[2]));
    LLVMValueRef rest = LLVMBuildURem(builder, self->size[0], sub_group_size(self), "");
    nest_hand_over_if(self,
                      LLVMBuildAnd(builder, has_rows, LLVMBuildIsNotNull(builder, rest, ""), ""),
                      "spanning_sub_groups", cpu_one_lane_form(self->form->kernel));
}

struct row {
    LLVMValueRef x, number; /* variables */
    LLVMValueRef step;
};

/* Calls `version` for the sub-groups that start below `stop`. */
static void sweep(const struct nest *self, const struct row *row, LLVMValueRef version,
                  LLVMValueRef stop)
{
    if (!version)
        return;
    struct nest_loop loop = nest_open_loop(self, row->x, stop, "sub_group");
    LLVMValueRef number = nest_read(self, row->number);
    nest_pass_id(self, CPU_SUB_GROUP_ID, number);
    nest_pass_id(self, CPU_SUB_GROUP_START,
                 nest_compute(self, LLVMAdd, self->row_start, loop.value));
    nest_call_at(self, version, loop.value,
                 ir_binary_intrinsic(self->builder, "llvm.smin",
                                     nest_compute(self, LLVMAdd, loop.value, row->step),
                                     self->size[0]));
    LLVMBuildStore(self->builder, nest_compute(self, LLVMAdd, number, ir_int(self->id, 1)),
                   row->number);
    nest_close_loop(self, &loop, row->step, stop);
}

/* Where to stop if only sub-groups of more than `size` work-items are wanted. */
static LLVMValueRef end_of_larger(const struct nest *self, const struct row *row, unsigned size)
{
    LLVMValueRef limit = ir_int(self->id, size);
    return LLVMBuildSelect(self->builder, nest_is_below(self, limit, row->step),
                           LLVMBuildSub(self->builder, self->size[0], limit, ""),
                           ir_int(self->id, 0), "");
}

void nest_run_held_sub_groups(struct nest *self, const struct cpu_region *region)
{
    unsigned lanes = self->form->kernel->schedule.lanes;
    struct row row = {.number = nest_new_variable(self, ir_int(self->id, 0), "number"),
                      .step = sub_group_size(self)};
    struct nest_rows rows = nest_open_rows(self);
    row.x = nest_new_variable(self, ir_int(self->id, 0), "x");
    sweep(self, &row, region->wide ? region->wide : region->narrow,
          end_of_larger(self, &row, region->schedule->parts * lanes - 1));
    sweep(self, &row, region->wide_tail,
          region->tail ? end_of_larger(self, &row, lanes) : self->size[0]);
    sweep(self, &row, region->tail, self->size[0]);
    nest_close_rows(self, &rows, 1);
}
