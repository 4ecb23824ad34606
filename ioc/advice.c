#include "ioc/advice.h"

#include "ir/double_constants.h"
#include "ir/sites.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const advice_kinds[] = {
    [ADVICE_NOT_VECTORISED] = "not-vectorized",
    [ADVICE_DOUBLE_CONSTANT] = "double-constant",
    [ADVICE_GATHER] = "gather",
    [ADVICE_SCATTER] = "scatter",
    [ADVICE_LANE_BY_LANE] = "lane-by-lane",
    [ADVICE_DIVERGENT_LOOP] = "divergent-loop",
    [ADVICE_BARRIER] = "barrier",
    [ADVICE_SPILL] = "spill",
    [ADVICE_CYCLES] = "cycles",
    [ADVICE_UNCOALESCED] = "uncoalesced",
    [ADVICE_BANK_CONFLICT] = "bank-conflict",
    [ADVICE_PRIVATE_ARRAY] = "private-array",
    [ADVICE_OCCUPANCY] = "occupancy",
};

static const char *const refusal_codes[] = {
    [CPU_REFUSED_UNOPTIMISED] = "unoptimized",
    [CPU_REFUSED_CHECKS_BOUNDS] = "checks-bounds",
    [CPU_REFUSED_TURNED_OFF] = "turned-off",
    [CPU_REFUSED_LARGE_ARRAYS] = "large-arrays",
    [CPU_REFUSED_ENDLESS_LOOP] = "endless-loop",
    [CPU_REFUSED_WAITS] = "waits",
    [CPU_REFUSED_NESTED_AGGREGATE] = "nested-aggregate",
    [CPU_REFUSED_OWN_VECTORS] = "own-vectors",
    [CPU_REFUSED_RAGGED_ROWS] = "ragged-rows",
    [CPU_REFUSED_OWN_ROWS] = "own-rows",
    [CPU_REFUSED_SCATTERS] = "scatters",
    [CPU_REFUSED_OWN_RECORDS] = "own-records",
    [CPU_REFUSED_TOO_LARGE] = "too-large",
};

const char *advice_code(enum advice_kind kind)
{
    return advice_kinds[kind];
}

struct gathering {
    struct arena *arena;
    advice_list list;
};

static void add(struct gathering *all, struct advice advice)
{
    /* Several kernels may be refused for one line, or have no line at all. */
    bool text_counts = advice.kind == ADVICE_NOT_VECTORISED || advice.kind == ADVICE_OCCUPANCY ||
                       !advice.where.file;
    for (unsigned i = 0; i < all->list.count; i++) {
        const struct advice *old = &all->list.items[i];
        if (old->kind == advice.kind && location_same_line(old->where, advice.where) &&
            (!text_counts || strcmp(old->words.finding, advice.words.finding) == 0))
            return;
    }
    LIST_PUSH(all->arena, all->list, advice);
}

static void add_for_source(struct gathering *all, const struct slice *slice)
{
    advice_list found = {0};
    ir_advise_double_constants(slice->program->module, all->arena, &found);
    for (unsigned i = 0; i < found.count; i++)
        add(all, found.items[i]);
}

static struct advice why_not_vectorised(struct arena *arena, const struct slice *slice,
                                        const struct cpu_kernel_report *kernel)
{
    return (struct advice){ADVICE_NOT_VECTORISED,
                           kernel->where,
                           {arena_format(arena, "kernel '%s' was not vectorized: %s", kernel->name,
                                         cpu_refusal_reason(kernel->refusal)),
                            .remedy = cpu_refusal_remedy(kernel->refusal)},
                           kernel->name,
                           slice->target->name,
                           .reason = kernel->refusal < COUNT_OF(refusal_codes)
                                         ? refusal_codes[kernel->refusal]
                                         : NULL};
}

static void add_for_cpu(struct gathering *all, const struct slice *slice)
{
    for (unsigned i = 0; i < slice->report.kernels.count; i++) {
        const struct cpu_kernel_report *kernel = &slice->report.kernels.items[i];
        if (kernel->refusal)
            add(all, why_not_vectorised(all->arena, slice, kernel));
        for (unsigned k = 0; k < kernel->advice.count; k++) {
            struct advice advice = kernel->advice.items[k];
            advice.kernel = kernel->name;
            advice.target = slice->target->name;
            add(all, advice);
        }
    }
}

/* A GPU's tools do not say where a kernel spills, so each GPU that does has its say on the
 * kernel's first line. */
static void add_for_gpu(struct gathering *all, const struct slice *slice)
{
    for (unsigned i = 0; i < slice->gpu.kernels.count; i++) {
        const struct gpu_kernel_report *kernel = &slice->gpu.kernels.items[i];
        for (unsigned k = 0; k < kernel->advice.count; k++) {
            struct advice advice = kernel->advice.items[k];
            advice.kernel = kernel->name;
            advice.target = slice->target->name;
            if (advice.kind == ADVICE_OCCUPANCY)
                advice.words.finding =
                    arena_format(all->arena, "on %s, %s", advice.target, advice.words.finding);
            add(all, advice);
        }
        if (!kernel->spill_size)
            continue;
        struct advice advice = {
            .kind = ADVICE_SPILL,
            .where = ir_kernel_location(all->arena, slice->program->module, kernel->name),
            .words = {arena_format(all->arena,
                                   "kernel '%s' spills %" PRIu64
                                   " bytes of registers to memory on %s",
                                   kernel->name, kernel->spill_size, slice->target->name),
                      .remedy = ADVICE_ON_SPILLS},
            .kernel = kernel->name,
            .target = slice->target->name,
        };
        LIST_PUSH(all->arena, all->list, advice);
    }
}

static int in_source_order(const void *left, const void *right)
{
    const struct advice *a = left, *b = right;
    int order = strcmp(a->where.file ? a->where.file : "", b->where.file ? b->where.file : "");
    if (order)
        return order;
    if (a->where.line != b->where.line)
        return a->where.line < b->where.line ? -1 : 1;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind
                              : strcmp(a->words.finding, b->words.finding);
}

static const char *sentence(struct arena *arena, struct advice_words words)
{
    if (words.remedy)
        return arena_format(arena, "%s; %s", words.finding, words.remedy);
    return words.method ? arena_format(arena, "%s (%s)", words.finding, words.method)
                        : words.finding;
}

advice_list advice_gather(const struct slice *slices, unsigned count, struct arena *arena)
{
    struct gathering all = {.arena = arena};
    /* Last first, so that the best instruction set speaks for the CPU. */
    for (unsigned i = count; i-- > 0;) {
        add_for_source(&all, &slices[i]);
        add_for_cpu(&all, &slices[i]);
    }
    for (unsigned i = 0; i < count; i++)
        add_for_gpu(&all, &slices[i]);
    if (all.list.count)
        qsort(all.list.items, all.list.count, sizeof *all.list.items, in_source_order);
    for (unsigned i = 0; i < all.list.count; i++)
        all.list.items[i].text = sentence(arena, all.list.items[i].words);
    return all.list;
}
