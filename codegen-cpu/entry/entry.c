/* Build a form's entry point: the loops over work-groups and regions.
 *
 *   for each group
 *       region = 0
 *       do  run the region for every work-item
 *           region = the number that was left in shared memory
 *       until the kernel ends
 *
 * container/cpu_abi.h gives the parameters.
 */
#include "codegen-cpu/entry/entry.h"
#include "codegen-cpu/entry/nest.h"
#include "container/cpu_abi.h"

static LLVMValueRef read_launch(const struct nest *self, size_t offset)
{
    LLVMValueRef field =
        ir_byte_offset(self->builder, LLVMGetParam(self->form->entry, CPU_ENTRY_LAUNCH),
                       ir_int(self->build->i64, (int64_t)offset));
    return LLVMBuildLoad2(self->builder, self->build->i64, field, "");
}

#define READ_LAUNCH(self, field, dimension)                                                        \
    nest_as_id(self, read_launch(self, offsetof(struct cpu_launch, field) +                        \
                                           (dimension) * sizeof(uint64_t)))

static LLVMValueRef read_fact(const struct nest *self, enum cpu_launch_fact fact)
{
    return LLVMBuildAnd(self->builder, read_launch(self, offsetof(struct cpu_launch, facts)),
                        ir_int(self->build->i64, fact), "");
}

static void read_sizes(struct nest *self)
{
    const struct cpu_kernel_state *kernel = self->form->kernel;
    bool is_required =
        kernel->required_size[0] && (cpu_is_vector(self->form) || !kernel->allows_short_groups);
    nest_pass_id(self, CPU_WORK_DIM, READ_LAUNCH(self, work_dim, 0));
    self->args[CPU_WORKSPACE_SIZE] = read_launch(self, offsetof(struct cpu_launch, workspace_size));
    self->args[CPU_OWNS_TALLIES] = read_fact(self, CPU_LAUNCH_OWNS_TALLIES);
    self->outgrows_cache =
        LLVMBuildIsNotNull(self->builder, read_fact(self, CPU_LAUNCH_OUTGROWS_CACHE), "");
    LLVMValueRef items = ir_int(self->id, 1);
    for (unsigned d = 0; d < 3; d++) {
        self->size[d] = is_required ? ir_int(self->id, kernel->required_size[d])
                                    : READ_LAUNCH(self, local_size, d);
        items = nest_compute(self, LLVMMul, items, self->size[d]);
        nest_pass_id(self, CPU_LOCAL_SIZE + d, self->size[d]);
        nest_pass_id(self, CPU_GLOBAL_SIZE + d, READ_LAUNCH(self, global_size, d));
        nest_pass_id(self, CPU_GLOBAL_OFFSET + d, READ_LAUNCH(self, global_offset, d));
        LLVMValueRef count = READ_LAUNCH(self, group_count, d);
        self->group_count[d] = LLVMBuildZExtOrBitCast(self->builder, count, self->build->i64, "");
        /* A general variant also gets the patches of the other, which hands them over. */
        bool is_part = kernel->allows_short_groups || kernel->is_seldom_run ||
                       cpu_prefers_patches(&kernel->schedule);
        nest_pass_id(self, CPU_GROUP_COUNT + d,
                     is_part ? READ_LAUNCH(self, whole_group_count, d) : count);
        nest_pass_id(self, CPU_ENQUEUED_SIZE + d,
                     kernel->allows_short_groups ? READ_LAUNCH(self, enqueued_size, d)
                                                 : self->size[d]);
        self->first_group[d] = is_part ? READ_LAUNCH(self, first_group, d) : ir_int(self->id, 0);
    }
    items = nest_compute(self, LLVMAdd, items, ir_int(self->id, CPU_ITEM_ROUNDING - 1));
    nest_pass_id(self, CPU_ITEM_COUNT,
                 LLVMBuildAnd(self->builder, items, ir_int(self->id, -CPU_ITEM_ROUNDING), ""));
}

static void read_arguments(const struct nest *self)
{
    struct cpu_build *build = self->build;
    LLVMValueRef entry = self->form->entry;
    for (unsigned i = 0; i < self->form->kernel->arguments.count; i++) {
        const struct cpu_argument *argument = &self->form->kernel->arguments.items[i];
        LLVMTypeRef type =
            LLVMTypeOf(LLVMGetParam(self->form->regions.items[0].scalar, CPU_FIRST_ARGUMENT + i));
        LLVMValueRef value = ir_byte_offset(self->builder, LLVMGetParam(entry, CPU_ENTRY_ARGS),
                                            ir_int(build->i64, (int64_t)argument->offset));
        if (type == LLVMPointerTypeInContext(build->context, IR_LOCAL))
            value = ir_byte_offset(self->builder, LLVMGetParam(entry, CPU_ENTRY_LOCAL_MEMORY),
                                   LLVMBuildLoad2(self->builder, build->i64, value, ""));
        else if (!argument->by_reference)
            value = LLVMBuildLoad2(self->builder, type, value, "");
        self->args[CPU_FIRST_ARGUMENT + i] = value;
    }
    if (build->options->check_bounds)
        self->args[self->arg_count - 1] = LLVMBuildIntToPtr(
            self->builder, read_launch(self, offsetof(struct cpu_launch, checker)), build->pointer,
            "");
}

static uint64_t lane_memory_start(const struct cpu_form *form)
{
    return cpu_round_up(form->context_size, CPU_ALIGNMENT);
}

/* A bundle's `local` variables are too many for the group's local memory. */
static uint64_t bundle_memory_start(const struct cpu_form *form)
{
    return lane_memory_start(form) +
           cpu_round_up(form->lane_memory * form->schedule->step, CPU_ALIGNMENT);
}

uint64_t cpu_fixed_scratch_size(const struct cpu_form *form)
{
    return bundle_memory_start(form) + (form->kind == CPU_BUNDLE ? form->local_size : 0);
}

static void divide_memory(const struct nest *self)
{
    struct cpu_build *build = self->build;
    const struct cpu_form *form = self->form;
    LLVMValueRef scratch = LLVMGetParam(form->entry, CPU_ENTRY_SCRATCH);
    self->args[CPU_SUB_GROUP_ID] = self->args[CPU_SUB_GROUP_START] = ir_int(build->i64, 0);
    self->args[CPU_LANE] = self->args[CPU_RUN_START] = ir_int(build->i64, 0);
    self->args[CPU_LANE_COUNT] = ir_int(build->i64, form->schedule->step);
    self->args[CPU_LOCAL_MEMORY] = LLVMGetParam(form->entry, CPU_ENTRY_LOCAL_MEMORY);
    if (form->kind == CPU_BUNDLE)
        self->args[CPU_LOCAL_MEMORY] = LLVMBuildAddrSpaceCast(
            self->builder,
            ir_byte_offset(self->builder, scratch,
                           ir_int(build->i64, (int64_t)bundle_memory_start(form))),
            LLVMTypeOf(self->args[CPU_LOCAL_MEMORY]), "");
    self->args[CPU_CONTEXT] = scratch;
    self->args[CPU_LANE_MEMORY] = ir_byte_offset(
        self->builder, scratch, ir_int(build->i64, (int64_t)lane_memory_start(form)));
    self->args[CPU_ITEM_MEMORY] = ir_byte_offset(
        self->builder, scratch, ir_int(build->i64, (int64_t)cpu_fixed_scratch_size(form)));
    for (unsigned param = CPU_SHARED_IN; param <= CPU_SHARED_OUT; param++) {
        self->args[param] =
            ir_variable(self->builder, LLVMArrayType2(build->i8, form->shared_size), "shared");
        LLVMSetAlignment(self->args[param], CPU_ALIGNMENT);
    }
}

/* Half a vector of contiguous work-items is better than a whole one that gathers. */
static void hand_over_long_columns(const struct nest *self)
{
    const struct cpu_kernel_state *kernel = self->form->kernel;
    LLVMValueRef too_short = ir_int(self->build->i64, (kernel->schedule.lanes - 1) / 2);
    nest_hand_over_if(
        self,
        nest_is_below(self, too_short, nest_longest_run(self, kernel->schedule.column_dimension)),
        "long_columns", &kernel->forms[CPU_COLUMNS]);
}

static void hand_over_short_rows(const struct nest *self)
{
    const struct cpu_kernel_state *kernel = self->form->kernel;
    bool is_on_columns = self->form->kind == CPU_COLUMNS;
    LLVMValueRef shortest = ir_int(self->build->i64, kernel->schedule.shortest_row);
    nest_hand_over_if(
        self,
        nest_is_below(self,
                      nest_longest_run(self, is_on_columns ? kernel->schedule.column_dimension : 0),
                      shortest),
        "short_rows",
        kernel->schedule.forms[CPU_COLUMNS].is_used && !is_on_columns ? &kernel->forms[CPU_COLUMNS]
                                                                      : cpu_one_lane_form(kernel));
}

/* Only the application's own pointers, as into shared virtual memory, can be close but unequal. */
static void hand_over_close_buffers(const struct nest *self, struct cpu_apart pair)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i64 = self->build->i64;
    LLVMValueRef distance =
        LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, self->args[pair.params[0]], i64, ""),
                     LLVMBuildPtrToInt(builder, self->args[pair.params[1]], i64, ""), "");
    LLVMValueRef is_close = LLVMBuildICmp(
        builder, LLVMIntULT, LLVMBuildAdd(builder, distance, ir_int(i64, CPU_LEAST_APART - 1), ""),
        ir_int(i64, 2 * CPU_LEAST_APART - 1), "");
    if (pair.may_coincide)
        is_close = LLVMBuildAnd(builder, is_close, LLVMBuildIsNotNull(builder, distance, ""), "");
    nest_hand_over_if(self, is_close, "close_buffers", cpu_one_lane_form(self->form->kernel));
}

static LLVMValueRef declare_entry(struct cpu_build *build, const struct cpu_form *form)
{
    LLVMTypeRef types[CPU_ENTRY_PARAM_COUNT] = {
        build->pointer, build->pointer, LLVMPointerTypeInContext(build->context, IR_LOCAL),
        build->pointer, build->i64,     build->i64};
    LLVMValueRef entry = LLVMAddFunction(build->module, form->name,
                                         LLVMFunctionType(LLVMVoidTypeInContext(build->context),
                                                          types, CPU_ENTRY_PARAM_COUNT, false));
    LLVMSetLinkage(entry, LLVMInternalLinkage);
    cpu_set_function_target(entry, build->target);
    cpu_align_spills(entry, build->target);
    for (unsigned param = CPU_ENTRY_ARGS; param <= CPU_ENTRY_SCRATCH; param++) {
        ir_add_attribute(entry, param + 1, "noalias", 0);
        if (param != CPU_ENTRY_LAUNCH)
            ir_add_attribute(entry, param + 1, "align", CPU_ALIGNMENT);
    }
    ir_add_attribute(entry, CPU_ENTRY_ARGS + 1, "readonly", 0);
    return entry;
}

void cpu_make_entry(struct cpu_build *build, struct cpu_form *form)
{
    struct nest self = {
        .build = build,
        .form = form,
        .builder = build->builder,
        .id = cpu_is_vector(form) ? build->i32 : build->i64,
        .arg_count = LLVMCountParams(form->regions.items[0].scalar),
    };
    self.args = ARENA_NEW(build->scratch, LLVMValueRef, self.arg_count);
    form->entry = declare_entry(build, form);
    nest_start(&self, form->entry);
    read_sizes(&self);
    if (form->kind == CPU_ROWS && form->kernel->schedule.prefers_columns)
        hand_over_long_columns(&self);
    if (form->kind == CPU_BUNDLE)
        nest_hand_over_ragged_groups(&self);
    else if (cpu_is_vector(form) && form->kernel->schedule.shortest_row)
        hand_over_short_rows(&self);
    if (form->schedule->holds_sub_groups)
        nest_hand_over_spanning_sub_groups(&self);
    read_arguments(&self);
    for (unsigned i = 0; i < form->apart.count; i++)
        hand_over_close_buffers(&self, form->apart.items[i]);
    divide_memory(&self);
    if (form->kind == CPU_BUNDLE)
        nest_run_bundles(&self);
    else
        nest_run_groups(&self);
    LLVMBuildRetVoid(self.builder);
}
