/* The loops of a form with bands: see plan/jamming.c.
 *
 *   for each z, for each band of rows that `bounds` treats alike
 *       for each run of x, for each vector in it, for each row of the band
 */
#include "codegen-cpu/entry/nest.h"

/* Lowers `height` to the number of rows, from the band's first on, that have the same runs. */
static void keep_rows_alike(struct nest *band, const struct cpu_region *region, LLVMValueRef height)
{
    LLVMBuilderRef builder = band->builder;
    LLVMValueRef zero = ir_int(band->id, 0), one = ir_int(band->id, 1), end = band->size[0];
    struct nest_loop runs =
        nest_open_loop(band, nest_new_variable(band, zero, "start"), NULL, "run");
    nest_pass_position(band, 1, zero);
    LLVMValueRef run = nest_as_id(band, nest_call_at(band, region->bounds, runs.value, end));

    struct nest_loop row =
        nest_open_loop(band, nest_new_variable(band, one, "y"), nest_read(band, height), "alike");
    nest_pass_position(band, 1, row.value);
    LLVMValueRef own = nest_as_id(band, nest_call_at(band, region->bounds, runs.value, end));
    LLVMValueRef alike = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, own, run, ""),
                                         nest_read(band, height), row.value, "");
    LLVMBuildStore(builder, alike, height);
    nest_close_loop(band, &row, one, alike);
    nest_close_loop(band, &runs, nest_run_length(band, run), end);
}

void nest_run_bands(const struct nest *self, const struct cpu_region *region)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef zero = ir_int(self->id, 0), one = ir_int(self->id, 1);
    struct nest_loop z = nest_open_loop(self, nest_new_variable(self, zero, "z"), NULL, "z");
    struct nest_loop y = nest_open_loop(self, nest_new_variable(self, zero, "y"), NULL, "band");

    /* The kernel reads no local id, so a band can pass for a group. */
    struct nest band = *self;
    band.first_id[1] = nest_compute(self, LLVMAdd, self->first_id[1], y.value);
    band.first_id[2] = nest_compute(self, LLVMAdd, self->first_id[2], z.value);
    band.row_start = zero;
    band.rows_inside = true;
    nest_pass_position(&band, 2, zero);
    LLVMValueRef most = ir_binary_intrinsic(builder, "llvm.umin", ir_int(self->id, CPU_BAND_ROWS),
                                            nest_compute(self, LLVMSub, self->size[1], y.value));
    LLVMValueRef height = nest_new_variable(self, most, "height");
    if (region->bounds)
        keep_rows_alike(&band, region, height);
    band.size[1] = nest_read(self, height);
    band.size[2] = one;
    if (region->stacked) {
        LLVMValueRef stacks = LLVMBuildAnd(builder, band.size[1],
                                           ir_int(self->id, -(int64_t)region->schedule->rows), "");
        band.size[1] = LLVMBuildSelect(builder, LLVMBuildIsNull(builder, stacks, ""), band.size[1],
                                       stacks, "");
    }
    nest_pass_position(&band, 1, zero);
    nest_run_row(&band, region, zero, self->size[0]);
    nest_close_loop(self, &y, band.size[1], self->size[1]);
    nest_close_loop(self, &z, one, self->size[2]);
}
