/* The loop over the groups of one call. Where the kernel allows it, neighbours run as one box:
 * part of a row, several whole rows, or several whole planes. */
#include "codegen-cpu/entry/nest.h"

enum {
    /* Fused groups of several rows stop at this width, so that a kernel that walks columns keeps
     * the cache locality of its tiles. */
    FUSED_TILE_WIDTH = 256
};

static LLVMValueRef least(const struct nest *self, LLVMValueRef left, LLVMValueRef right)
{
    return ir_binary_intrinsic(self->builder, "llvm.umin", left, right);
}

/* How many whole rows (for dimension 1) or planes (for 2) there are in `groups`. */
static LLVMValueRef whole_layers(const struct nest *self, LLVMValueRef groups, unsigned dimension)
{
    for (unsigned d = 0; d < dimension; d++)
        groups = LLVMBuildUDiv(self->builder, groups, self->group_count[d], "");
    return groups;
}

LLVMValueRef nest_longest_run(const struct nest *self, unsigned dimension)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef entry = self->form->entry, size = self->args[CPU_LOCAL_SIZE + dimension];
    if (!self->form->kernel->schedule.fuses_groups)
        return size;
    LLVMValueRef groups = LLVMBuildSub(builder, LLVMGetParam(entry, CPU_ENTRY_END_GROUP),
                                       LLVMGetParam(entry, CPU_ENTRY_FIRST_GROUP), "");
    groups = ir_binary_intrinsic(builder, "llvm.umax", whole_layers(self, groups, dimension),
                                 ir_int(self->build->i64, 1));
    return LLVMBuildMul(builder, size, least(self, groups, self->group_count[dimension]), "");
}

static LLVMValueRef groups_in_row(const struct nest *self, LLVMValueRef x, LLVMValueRef to_run)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i64 = self->build->i64;
    LLVMValueRef one = ir_int(i64, 1), *size = &self->args[CPU_LOCAL_SIZE];
    LLVMValueRef in_row = LLVMBuildSub(builder, self->group_count[0], x, "");
    if (self->form->schedule->wants_long_rows || cpu_has_strips(self->form->schedule))
        return least(self, in_row, to_run);
    LLVMValueRef in_tile = LLVMBuildUDiv(builder, ir_int(i64, FUSED_TILE_WIDTH), size[0], "");
    LLVMValueRef is_flat =
        LLVMBuildICmp(builder, LLVMIntEQ, LLVMBuildMul(builder, size[1], size[2], ""), one, "");
    in_tile = LLVMBuildSelect(builder, is_flat, to_run,
                              ir_binary_intrinsic(builder, "llvm.umax", in_tile, one), "");
    return least(self, in_tile, least(self, in_row, to_run));
}

static unsigned last_fused_dimension(const struct cpu_form *form)
{
    return form->kind == CPU_COLUMNS ? form->kernel->schedule.column_dimension
                                     : cpu_has_bands(form->schedule);
}

/* Sets `box` to the groups to run as one, from `group` on, with `to_run` still to come. */
static void choose_box(const struct nest *self, const LLVMValueRef *group, LLVMValueRef to_run,
                       LLVMValueRef *box)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef one = ir_int(self->build->i64, 1);
    box[0] = box[1] = box[2] = one;
    if (!self->form->kernel->schedule.fuses_groups)
        return;
    box[0] = groups_in_row(self, group[0], to_run);
    LLVMValueRef starts_layer = ir_int(self->build->i1, 1);
    for (unsigned d = 1; d <= last_fused_dimension(self->form); d++) {
        starts_layer =
            LLVMBuildAnd(builder, starts_layer, LLVMBuildIsNull(builder, group[d - 1], ""), "");
        LLVMValueRef layers = least(self, whole_layers(self, to_run, d),
                                    LLVMBuildSub(builder, self->group_count[d], group[d], ""));
        LLVMValueRef several =
            LLVMBuildAnd(builder, starts_layer, nest_is_below(self, one, layers), "");
        for (unsigned lower = 0; lower < d; lower++)
            box[lower] =
                LLVMBuildSelect(builder, several, self->group_count[lower], box[lower], "");
        box[d] = LLVMBuildSelect(builder, several, layers, one, "");
    }
}

/* Moves the variables of the group's id past a box. */
static void next_group(const struct nest *self, const LLVMValueRef *variables,
                       const LLVMValueRef *box)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef zero = ir_int(self->build->i64, 0), carry = ir_int(self->build->i1, 1);
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef next = LLVMBuildAdd(builder, nest_read(self, variables[d]),
                                         LLVMBuildSelect(builder, carry, box[d], zero, ""), "");
        carry = LLVMBuildICmp(builder, LLVMIntEQ, next, self->group_count[d], "");
        LLVMBuildStore(builder, LLVMBuildSelect(builder, carry, zero, next, ""), variables[d]);
    }
}

static void exchange_with_x(LLVMValueRef *three, unsigned dimension)
{
    LLVMValueRef x = three[0];
    three[0] = three[dimension];
    three[dimension] = x;
}

static void turn_to_columns(struct nest *self)
{
    unsigned dimension = self->form->kernel->schedule.column_dimension;
    for (unsigned param = 0; cpu_param_facts(param).has_dimensions; param += 3)
        exchange_with_x(&self->args[param], dimension);
    exchange_with_x(self->size, dimension);
    exchange_with_x(self->first_id, dimension);
}

void nest_run_groups(struct nest *self)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef first = LLVMGetParam(self->form->entry, CPU_ENTRY_FIRST_GROUP);
    LLVMValueRef end = LLVMGetParam(self->form->entry, CPU_ENTRY_END_GROUP);
    LLVMValueRef variables[3], rest = first;
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef count = self->group_count[d];
        variables[d] = nest_new_variable(
            self, d < 2 ? LLVMBuildURem(builder, rest, count, "") : rest, "group");
        rest = LLVMBuildUDiv(builder, rest, count, "");
    }

    struct nest_loop loop =
        nest_open_loop(self, nest_new_variable(self, first, "number"), end, "group");
    LLVMValueRef group[3], box[3], total = ir_int(self->build->i64, 1);
    for (unsigned d = 0; d < 3; d++) {
        group[d] = nest_read(self, variables[d]);
        nest_enter_group(self, d, group[d]);
    }
    choose_box(self, group, LLVMBuildSub(builder, end, loop.value, ""), box);
    for (unsigned d = 0; d < 3; d++) {
        if (!LLVMIsConstant(box[d]))
            self->size[d] = nest_compute(self, LLVMMul, self->size[d], nest_as_id(self, box[d]));
        total = LLVMBuildMul(builder, total, box[d], "");
    }
    if (self->form->kind == CPU_COLUMNS)
        turn_to_columns(self);
    if (self->form->kernel->has_sub_groups && !self->form->schedule->holds_sub_groups)
        nest_run_sub_groups(self);
    else if (cpu_has_strips(self->form->schedule))
        nest_run_strips(self);
    else
        nest_run_regions(self);
    next_group(self, variables, box);
    nest_close_loop(self, &loop, total, end);
}
