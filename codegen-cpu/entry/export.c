/* Export a struct cpu_kernel for each kernel, a struct cpu_program, and nothing else. */
#include "codegen-cpu/emit/emit.h"
#include "codegen-cpu/entry/entry.h"
#include "container/cpu_abi.h"
#include "ir/own_names.h"

#include <assert.h>
#include <string.h>

static uint64_t larger(uint64_t left, uint64_t right)
{
    return left > right ? left : right;
}

static void export_fields(struct cpu_build *build, const char *name, LLVMValueRef *fields,
                          unsigned count)
{
    ir_free_name(build->module, name);
    LLVMValueRef value = LLVMConstStructInContext(build->context, fields, count, false);
    LLVMValueRef global = LLVMAddGlobal(build->module, LLVMTypeOf(value), name);
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
}

/* See CPU_KERNEL_STEPS_ALONG_Y. */
static bool fuses_columns(const struct cpu_schedule *schedule)
{
    return schedule->forms[CPU_COLUMNS].is_used && schedule->fuses_groups;
}

static bool prefers_long_runs(const struct cpu_schedule *schedule)
{
    return schedule->forms[CPU_COLUMNS].wants_long_rows ||
           cpu_has_strips(&schedule->forms[CPU_ROWS]);
}

bool cpu_prefers_patches(const struct cpu_schedule *schedule)
{
    return cpu_has_bands(&schedule->forms[CPU_ROWS]) || fuses_columns(schedule);
}

enum {
    KERNEL_FIELDS = sizeof(struct cpu_kernel) / sizeof(uint64_t)
};

/* As they end a struct cpu_kernel_extras. */
struct masks {
    uint64_t apart, tallies, worth_knowing;
};

static struct masks masks_of(const struct cpu_kernel_state *kernel)
{
    struct masks masks = {0};
    for (unsigned i = 0; i < kernel->arguments.count && i < CPU_MOST_MARKED; i++) {
        const struct cpu_argument *argument = &kernel->arguments.items[i];
        masks.apart |= (uint64_t)argument->is_checked_apart << i;
        masks.tallies |= (uint64_t)argument->is_tally << i;
        masks.worth_knowing |= (uint64_t)argument->is_worth_knowing << i;
    }
    return masks;
}

static bool has_extras(const struct cpu_kernel_state *kernel)
{
    struct masks masks = masks_of(kernel);
    return kernel->general || kernel->is_seldom_run || masks.tallies || masks.worth_knowing;
}

static void describe(struct cpu_build *build, const struct cpu_kernel_state *kernel,
                     LLVMValueRef *result)
{
    static const unsigned steps_along[] = {0, CPU_KERNEL_STEPS_ALONG_Y, CPU_KERNEL_STEPS_ALONG_Z};
    const struct cpu_schedule *schedule = &kernel->schedule;
    const struct cpu_form *best = NULL;
    uint64_t fixed = 0, per_item = 0, buffer_limit = UINT64_MAX;
    for (unsigned kind = 0; kind < CPU_FORM_COUNT; kind++) {
        const struct cpu_form *form =
            kind == CPU_ONE_LANE ? cpu_one_lane_form(kernel) : &kernel->forms[kind];
        if (!form->schedule->is_used)
            continue;
        best = form;
        fixed = larger(fixed, cpu_fixed_scratch_size(form));
        per_item = larger(per_item, form->item_memory);
        buffer_limit = form->buffer_limit < buffer_limit ? form->buffer_limit : buffer_limit;
    }
    LLVMValueRef fields[] = {
        best->entry,
        cpu_one_lane_form(kernel)->entry,
        ir_int(build->i64, (int64_t)buffer_limit),
        ir_int(build->i64, (int64_t)fixed),
        ir_int(build->i64, (int64_t)per_item),
        ir_int(build->i64,
               fuses_columns(schedule) ? schedule->forms[CPU_COLUMNS].step : kernel->report->step),
        ir_int(build->i64,
               (kernel->has_sub_groups ? CPU_KERNEL_HAS_SUB_GROUPS : 0) |
                   (schedule->has_rival ? CPU_KERNEL_HAS_RIVAL : 0) |
                   (schedule->has_rival && schedule->favours_rival ? CPU_KERNEL_FAVOURS_RIVAL : 0) |
                   (schedule->takes_any_groups ? CPU_KERNEL_TAKES_ANY_GROUPS : 0) |
                   (has_extras(kernel) ? CPU_KERNEL_HAS_EXTRAS : 0) |
                   kernel->required_sub_group_size << CPU_KERNEL_SUB_GROUP_SHIFT |
                   (build->options->check_bounds ? CPU_KERNEL_CHECKS_BOUNDS : 0) |
                   (cpu_prefers_patches(schedule) ? CPU_KERNEL_PREFERS_PATCHES : 0) |
                   (prefers_long_runs(schedule) ? CPU_KERNEL_PREFERS_LONG_RUNS : 0) |
                   (fuses_columns(schedule) ? steps_along[kernel->schedule.column_dimension] : 0) |
                   (kernel->schedule.fuses_groups ? CPU_KERNEL_FUSES_GROUPS : 0) |
                   (kernel->allows_short_groups ? CPU_KERNEL_ALLOWS_SHORT_GROUPS : 0)),
    };
    static_assert(sizeof fields == sizeof(struct cpu_kernel), "one field is missing");
    memcpy((void *)result, (const void *)fields, sizeof fields);
}

/* As a struct cpu_kernel, or a struct cpu_kernel_extras. */
static void export_kernel(struct cpu_build *build, const struct cpu_kernel_state *kernel)
{
    LLVMValueRef fields[2 * KERNEL_FIELDS + 3];
    static_assert(sizeof fields == sizeof(struct cpu_kernel_extras), "one field is missing");
    describe(build, kernel->general ? kernel->general : kernel, fields);
    describe(build, kernel, fields + KERNEL_FIELDS);
    struct masks masks = masks_of(kernel);
    fields[COUNT_OF(fields) - 3] = ir_int(build->i64, (int64_t)masks.apart);
    fields[COUNT_OF(fields) - 2] = ir_int(build->i64, (int64_t)masks.tallies);
    fields[COUNT_OF(fields) - 1] = ir_int(build->i64, (int64_t)masks.worth_knowing);
    kernel->report->name = ir_shown_name(kernel->report->name);
    export_fields(build, arena_format(build->scratch, CPU_KERNEL_PREFIX "%s", kernel->report->name),
                  fields, has_extras(kernel) ? COUNT_OF(fields) : KERNEL_FIELDS);
}

/* The batches' listings are joined, so their copies of a function or constant need names apart. */
static void name_copy(struct cpu_build *build, LLVMValueRef global)
{
    const char *name =
        arena_format(build->scratch, "%s.batch%u", ir_name(global), build->batch->number);
    if (build->batch->number && LLVMGetLinkage(global) == LLVMInternalLinkage)
        LLVMSetValueName2(global, name, strlen(name));
}

void cpu_export_kernels(struct cpu_build *build)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(build->module); global;
         global = LLVMGetNextGlobal(global)) {
        /* Code generation calls the C library by name, whatever has that name. */
        if (!LLVMIsDeclaration(global) && cpu_may_import(build->target->system, ir_name(global)))
            ir_hide_name(global);
        name_copy(build, global);
    }
    IR_EACH_FUNCTION (function, build->module) {
        if (LLVMIsDeclaration(function))
            continue;
        LLVMSetLinkage(function, LLVMInternalLinkage);
        if (ir_name_starts_with(function, "__ioc_"))
            name_copy(build, function);
    }
    for (unsigned i = 0; i < build->kernels.count; i++)
        if (!build->kernels.items[i]->is_seldom_run)
            export_kernel(build, build->kernels.items[i]);
    LLVMValueRef variable_size = ir_int(build->i64, (int64_t)build->variable_size);
    if (build->batch->number == 0)
        export_fields(build, CPU_PROGRAM_SYMBOL, &variable_size, 1);
}
