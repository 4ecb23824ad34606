/* Schedules and refusals as text, in and out. */
#include "codegen-cpu/plan/plan.h"

#include <stdlib.h>

#define SO_FASTER ", so it is faster as it is"
#define INTERLEAVE_ROWS "for vector code, pad the rows to one length and interleave them"

static const struct {
    const char *reason, *remedy;
} refusals[] = {
    [CPU_REFUSED_UNOPTIMISED] = {"optimisation is turned off", "build without -cl-opt-disable"},
    [CPU_REFUSED_CHECKS_BOUNDS] = {"it checks bounds", "build without -check-bounds"},
    [CPU_REFUSED_TURNED_OFF] = {"the vectoriser is turned off",
                                "unset CL_CONFIG_USE_VECTORIZER and CL_CONFIG_CPU_VECTORIZER_MODE"},
    [CPU_REFUSED_LARGE_ARRAYS] = {"its private arrays are too large",
                                  "make them smaller, or move them to global memory"},
    [CPU_REFUSED_ENDLESS_LOOP] = {"a loop never ends", "give the loop an exit"},
    [CPU_REFUSED_WAITS] =
        {"a loop waits on an atomic or volatile value, which could deadlock in lockstep",
         "use an atomic update or a barrier in place of waiting"},
    [CPU_REFUSED_NESTED_AGGREGATE] = {"a value of nested aggregate type differs between work-items",
                                      "keep its fields in variables of their own"},
    [CPU_REFUSED_TOO_LARGE] = {"hundreds of its accesses would go lane by lane" SO_FASTER,
                               "unroll less, and lay the data out so that neighbouring work-items "
                               "use neighbouring elements"},
    [CPU_REFUSED_CALLS] =
        {"it is too large to inline all its calls, and one of them takes a pointer",
         "call large functions from fewer places, or pass and return numbers alone"},
    [CPU_REFUSED_OWN_VECTORS] = {"its own vector types fill the registers" SO_FASTER, NULL},
    [CPU_REFUSED_RAGGED_ROWS] =
        {"a divergent loop does little but gather along each work-item's own row" SO_FASTER,
         INTERLEAVE_ROWS},
    [CPU_REFUSED_OWN_ROWS] =
        {"a loop does little but load and store along each work-item's own row" SO_FASTER,
         INTERLEAVE_ROWS},
    [CPU_REFUSED_SCATTERS] = {"a loop does little but gather and scatter, which takes an access "
                              "for each lane here" SO_FASTER,
                              NULL},
    [CPU_REFUSED_OWN_RECORDS] =
        {"it does little but load and store the fields of each work-item's own record" SO_FASTER,
         "for vector code, keep each field in an array of its own"},
};

const char *cpu_refusal_reason(enum cpu_refusal refusal)
{
    return refusals[refusal].reason;
}

const char *cpu_refusal_remedy(enum cpu_refusal refusal)
{
    return refusals[refusal].remedy;
}

void cpu_refuse(struct cpu_build *build, struct cpu_kernel_state *kernel, enum cpu_refusal refusal,
                LLVMValueRef cause)
{
    struct cpu_kernel_report *report = kernel->report;
    report->refusal = refusal;
    report->where = ir_location(build->arena, cause);
    if (!report->where.file && kernel->subprogram)
        report->where = ir_subprogram_location(build->arena, kernel->subprogram);
    kernel->schedule.has_rival = false;
    kernel->schedule.lanes = report->width = report->step = 1;
    for (unsigned kind = CPU_ONE_LANE + 1; kind < CPU_FORM_COUNT; kind++)
        kernel->schedule.forms[kind] = (struct cpu_form_schedule){0};
}

void cpu_describe_region(const struct cpu_region *region, unsigned lanes, struct text *out)
{
    static const char *const orders[] = {[CPU_ROW_BY_ROW] = "row by row",
                                         [CPU_DOWN_THE_GROUP] = "down the group",
                                         [CPU_IN_BANDS] = "in bands",
                                         [CPU_IN_TURNS] = "in turns"};
    const struct cpu_region_schedule *schedule = region->schedule;
    text_format(out, "%u x %u lanes, %s", schedule->parts, lanes, orders[schedule->order]);
    if (schedule->rows > 1)
        text_format(out, ", %u rows of %u x %u jammed", schedule->rows, schedule->row_parts, lanes);
    text_format(out, "%s%s\n", region->bounds ? ", split at guards" : "",
                region->border ? ", split at edges" : "");
}

void cpu_describe_schedule(const struct cpu_kernel_state *kernel, struct text *out)
{
    const struct cpu_schedule *schedule = &kernel->schedule;
    text_format(out, "; schedule of %s: ", kernel->name);
    if (kernel->report->refusal)
        text_format(out, "one lane, since %s\n", cpu_refusal_reason(kernel->report->refusal));
    else
        text_format(out, "lanes along %c%s%s%s\n",
                    "xyz"[schedule->prefers_columns ? schedule->column_dimension : 0],
                    schedule->fuses_groups ? ", groups fused" : "",
                    cpu_has_strips(&schedule->forms[CPU_ROWS]) ? ", in strips" : "",
                    schedule->has_rival ? ", timed against one lane" : "");
    for (unsigned kind = CPU_ONE_LANE + 1; kind < CPU_FORM_COUNT; kind++) {
        const struct cpu_form *form = &kernel->forms[kind];
        for (unsigned r = 0; form->schedule->regions && r < form->regions.count; r++) {
            text_format(out, ";   %s, region %u: ", form->name, r);
            if (kind == CPU_BUNDLE)
                text_format(out, "%u groups of ", schedule->groups);
            cpu_describe_region(&form->regions.items[r], schedule->lanes, out);
        }
    }
}

/* IOC_SCHEDULE=NAME=NUMBER[,NAME=NUMBER...] */
void cpu_read_wishes(struct cpu_build *build)
{
    static char *const names[] = {"parts", "rows",  "groups", "axis", "order",
                                  "apart", "calls", "strips", NULL};
    struct cpu_wishes *wishes = &build->wishes;
    const struct {
        unsigned *wish, most;
        bool is_count; /* a power of two; any other is numbered from zero */
    } fields[] = {{&wishes->parts, 4, true},
                  {&wishes->rows, 8, true},
                  {&wishes->groups, 4, true},
                  {&wishes->axis, 2, false},
                  {&wishes->order, CPU_IN_TURNS, false},
                  {&wishes->apart, 1, false},
                  {&wishes->calls, 2, false},
                  {&wishes->strips, 1, false}};
    wishes->step = build->options->lanes;
    const char *text = getenv("IOC_SCHEDULE");
    for (char *rest = arena_strdup(build->scratch, text ? text : ""), *value, *end = NULL; *rest;) {
        int found = getsubopt(&rest, names, &value);
        unsigned long number = found >= 0 && value && *value ? strtoul(value, &end, 10) : ~0UL;
        if (number == ~0UL || *end || number > fields[found].most ||
            (fields[found].is_count && __builtin_popcountl(number) != 1)) {
            diag_error(build->diag, NOWHERE,
                       "IOC_SCHEDULE is not a list of parts=1|2|4, rows=1|2|4|8, groups=1|2|4, "
                       "axis=0|1|2, order=0|1|2|3, apart=0|1, calls=0|1|2 and strips=0|1: '%s'",
                       text);
            return;
        }
        *fields[found].wish = (unsigned)number + !fields[found].is_count;
    }
}
