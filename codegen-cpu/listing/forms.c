/* Say which of a kernel's forms runs when. This puts into words what entry/entry.c tests, and what
 * entry/export.c has the runtime test. */
#include "codegen-cpu/listing/listing.h"
#include "codegen-cpu/plan/plan.h"
#include "ir/share.h"

#define GIBIBYTE (1024.0 * 1024 * 1024)

/* From the likeliest to run. A kernel that has a form on columns is usually launched for it. */
static const enum cpu_form_kind kinds[] = {CPU_BUNDLE, CPU_COLUMNS, CPU_ROWS, CPU_ONE_LANE};

static void describe_fallback(const struct cpu_kernel_state *kernel, struct text *out)
{
    const struct cpu_schedule *schedule = &kernel->schedule;
    uint64_t limit = UINT64_MAX;
    bool minds_distance = false;
    for (unsigned kind = CPU_ONE_LANE + 1; kind < CPU_FORM_COUNT; kind++) {
        limit = kernel->forms[kind].buffer_limit < limit ? kernel->forms[kind].buffer_limit : limit;
        minds_distance |= kernel->forms[kind].apart.count > 0;
    }
    text_format(out, "the fallback, for ids near 2^31");
    if (schedule->shortest_row)
        text_format(out, ", rows under %u work-items", schedule->shortest_row);
    if (limit != UINT64_MAX)
        text_format(out, ", buffers over %.1f GiB", (double)limit / GIBIBYTE);
    if (minds_distance)
        text_format(out, ", pointers under %d bytes apart", CPU_LEAST_APART);
    if (kernel->required_size[0] && kernel->allows_short_groups)
        text_format(out, ", short groups");
    if (schedule->has_rival)
        text_format(out, "; also where the runtime times it as faster");
}

static void describe_use(const struct cpu_form *form, struct text *out)
{
    const struct cpu_kernel_state *kernel = form->kernel;
    const struct cpu_schedule *schedule = &kernel->schedule;
    char axis = "xyz"[schedule->column_dimension];
    if (form->kind == CPU_ONE_LANE && kernel->report->refusal)
        text_format(out, "one work-item at a time, since %s",
                    cpu_refusal_reason(kernel->report->refusal));
    else if (form->kind == CPU_ONE_LANE)
        describe_fallback(kernel, out);
    else if (form->kind == CPU_BUNDLE)
        text_format(out, "most launches, %u groups at a time", schedule->groups);
    else if (form->kind == CPU_COLUMNS && schedule->prefers_columns)
        text_format(out, "most launches, with lanes along %c", axis);
    else if (form->kind == CPU_COLUMNS)
        text_format(out, "rows under %u work-items, with lanes along %c", schedule->shortest_row,
                    axis);
    else if (schedule->prefers_columns)
        text_format(out, "under %u work-items along %c", (schedule->lanes + 1) / 2, axis);
    else if (schedule->forms[CPU_BUNDLE].is_used)
        text_format(out, "groups that are left over, or are no whole vectors");
    else if (cpu_has_strips(form->schedule))
        text_format(out, "most launches, in strips that take a few trips of a loop at a time");
    else
        text_format(out, schedule->forms[CPU_COLUMNS].is_used ? "longer rows" : "most launches");
}

/* A kernel may have dozens of regions, so only the first form's are given, and only a few. */
static void describe_regions(const struct cpu_form *form, struct text *out)
{
    enum {
        MOST_REGIONS = 4
    };
    unsigned count = form->schedule->regions ? form->regions.count : 0;
    for (unsigned r = 0; r < count && r < MOST_REGIONS; r++) {
        text_format(out, "    ");
        if (count > 1)
            text_format(out, "region %u: ", r);
        cpu_describe_region(&form->regions.items[r], form->kernel->schedule.lanes, out);
    }
    if (count > MOST_REGIONS)
        text_format(out, "    and %u more\n", count - MOST_REGIONS);
}

static void add_forms(struct cpu_build *build, const struct cpu_kernel_state *kernel,
                      struct cpu_kernel_report *report, struct text *plan)
{
    for (unsigned i = 0; i < COUNT_OF(kinds); i++) {
        const struct cpu_form *form = &kernel->forms[kinds[i]];
        if (!form->schedule->is_used)
            continue;
        bool is_first = !report->forms.count;
        LIST_PUSH(build->arena, report->forms,
                  (struct cpu_form_report){form->name, !is_first && !cpu_is_vector(form)});
        text_format(plan, "  %s: ", form->name);
        if (kernel->is_seldom_run && (cpu_is_vector(form) || kernel->report->refusal))
            text_format(plan, "only if buffers overlap");
        else
            describe_use(form, plan);
        text_format(plan, "\n");
        if (is_first)
            describe_regions(form, plan);
    }
}

static void describe_width(const struct cpu_kernel_state *kernel, struct text *out)
{
    const enum cpu_form_kind *kind = kinds;
    while (*kind != CPU_ONE_LANE && !kernel->schedule.forms[*kind].is_used)
        kind++;
    const struct cpu_form *form = &kernel->forms[*kind];
    if (!cpu_is_vector(form)) {
        text_format(out, "not vectorized\n");
        return;
    }
    unsigned most = kernel->schedule.lanes;
    for (unsigned r = 0; r < form->regions.count; r++) {
        const struct cpu_region *region = &form->regions.items[r];
        unsigned items = cpu_items_of_version(form, region, cpu_main_version(form, region));
        most = items > most ? items : most;
    }
    text_format(out, "%u lanes, %s%u work-items a pass%s\n", kernel->schedule.lanes,
                form->regions.count > 1 ? "up to " : "", most,
                kernel->schedule.fuses_groups ? ", neighbouring groups run as one" : "");
}

void cpu_report_forms(struct cpu_build *build)
{
    for (unsigned i = 0; i < build->kernels.count; i++) {
        const struct cpu_kernel_state *kernel = build->kernels.items[i];
        struct cpu_kernel_report *report = kernel->report;
        if (kernel->is_seldom_run)
            continue;
        struct text plan = {0};
        describe_width(kernel, &plan);
        add_forms(build, kernel, report, &plan);
        if (kernel->general)
            add_forms(build, kernel->general, report, &plan);
        report->plan = arena_strdup(build->arena, plan.bytes);
        text_free(&plan);
    }
}

static unsigned rank_of(const struct cpu_report *report, LLVMValueRef function)
{
    unsigned rank = 0;
    for (unsigned k = 0; k < report->kernels.count; k++) {
        const struct cpu_kernel_report *kernel = &report->kernels.items[k];
        const struct cpu_form_report *form = code_form_of(kernel, ir_name(function));
        if (form)
            return rank + (unsigned)(form - kernel->forms.items);
        rank += kernel->forms.count;
    }
    return rank + LLVMIsDeclaration(function);
}

void cpu_order_functions(LLVMModuleRef module, const struct cpu_report *report)
{
    struct arena arena = {0};
    LIST(unsigned) ranks = {0};
    IR_EACH_FUNCTION (function, module)
        LIST_PUSH(&arena, ranks, rank_of(report, function));
    ir_order_functions(module, ranks.items);
    arena_free(&arena);
}
