/* The loops of a form with strips: see plan/strips.c.
 *
 *   for each z, for each y, for each strip of x that `strip_bounds` lets through
 *       run the regions, as for a group
 */
#include "codegen-cpu/entry/nest.h"
#include "container/cpu_abi.h"

void nest_run_strips(struct nest *self)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef zero = ir_int(self->id, 0), end = self->size[0];
    struct nest_rows rows = nest_open_rows(self);
    struct nest_loop x = nest_open_loop(self, nest_new_variable(self, zero, "x"), NULL, "strip");
    LLVMValueRef run = nest_next_run(self, self->form->strip_bounds, x.value, end);
    run = ir_binary_intrinsic(builder, "llvm.smin", run, ir_int(self->id, CPU_LONG_RUN));
    LLVMBasicBlockRef busy = nest_new_block(self, "busy"), done = nest_new_block(self, "");
    LLVMBuildCondBr(builder, nest_is_below(self, zero, run), busy, done);
    nest_continue_in(self, busy);

    struct nest strip = *self;
    const LLVMValueRef place[] = {x.value, rows.y.value, rows.z.value};
    for (unsigned d = 0; d < 3; d++) {
        strip.first_id[d] = nest_compute(self, LLVMAdd, self->first_id[d], place[d]);
        strip.size[d] = d ? ir_int(self->id, 1) : run;
    }
    nest_pass_id(&strip, CPU_ITEM_COUNT, run);
    nest_run_regions(&strip);
    LLVMBuildBr(builder, done);

    nest_continue_in(self, done);
    nest_close_loop(self, &x, nest_run_length(self, run), end);
    nest_close_rows(self, &rows, 1);
}
