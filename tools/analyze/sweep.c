#include "tools/analyze/sweep.h"

#include "tools/analyze/compare.h"

#include <stdio.h>

typedef LIST(struct extent) extents;

/* The greatest divisor of `global` that is at most each power of two, or the limit. */
static size_t next_divisor(size_t global, size_t last, size_t limit)
{
    for (size_t power = 1; power / 2 < limit; power *= 2)
        for (size_t size = power < limit ? power : limit; size > last && size > power / 2; size--)
            if (global % size == 0 && power / 2 >= last)
                return size;
    return 0;
}

static void add_sizes(extents *sizes, const struct launch *launch, struct extent local,
                      unsigned dimension)
{
    const struct kernel *kernel = launch->kernel;
    if (dimension == local.dimensions) {
        if (!launch_check_local(launch, local))
            LIST_PUSH(kernel->arena, *sizes, local);
        return;
    }
    size_t limit = kernel->most_per_dimension[dimension];
    for (size_t size = 0; (size = next_divisor(launch->global.at[dimension], size, limit));) {
        local.at[dimension] = size;
        add_sizes(sizes, launch, local, dimension + 1);
    }
}

static extents usual_sizes(const struct launch *launch)
{
    extents sizes = {0};
    struct extent local = launch_local(launch, (struct extent){0, {1, 1, 1}});
    if (!launch_check_local(launch, local))
        LIST_PUSH(launch->kernel->arena, sizes, local);
    if (!local.dimensions)
        add_sizes(&sizes, launch, (struct extent){launch->global.dimensions, {1, 1, 1}}, 0);
    return sizes;
}

static extents given_sizes(const tool_words *words, struct arena *arena)
{
    extents sizes = {0};
    struct extent local;
    for (unsigned i = 0; i < words->count; i++)
        if (extent_read(words->items[i], 1, &local))
            LIST_PUSH(arena, sizes, local);
    return sizes;
}

struct extent sweep_first(const struct launch *launch, struct extent given)
{
    if (given.dimensions || !launch_check_local(launch, given))
        return given;
    extents sizes = usual_sizes(launch);
    return sizes.count ? sizes.items[sizes.count - 1] : given;
}

static void consider(struct sweep_best *best, struct extent local, double median)
{
    if (!best->found || median < best->median)
        *best = (struct sweep_best){true, local, median};
}

static bool are_alike(const struct launch *launch, const struct array *got,
                      const struct array *expected, struct tolerance tolerance)
{
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++)
        if (got[i].bytes && !compare_quietly(&got[i], &expected[i], tolerance))
            return false;
    return true;
}

static void print_best(const struct sweep *sweep, struct arena *arena)
{
    if (!sweep->best.found)
        tool_fail(EXIT_CANNOT_RUN, "none of the local sizes can be run");
    printf("Best local size: %s (%.6f ms)\n", extent_text(arena, sweep->best.local),
           sweep->best.median);
    if (sweep->best_alike.found && sweep->best_alike.median > sweep->best.median)
        printf("Best with the first run's outputs: %s (%.6f ms)\n",
               extent_text(arena, sweep->best_alike.local), sweep->best_alike.median);
}

void sweep_run(struct sweep *sweep, const struct launch *launch, const struct array *outputs,
               const struct settings *settings)
{
    struct arena *arena = launch->kernel->arena;
    extents sizes =
        settings->locals.count > 1 ? given_sizes(&settings->locals, arena) : usual_sizes(launch);
    if (!sweep->next)
        printf("%-14s %12s %12s\n", "Local size", "median ms", "min ms");
    for (struct array *got = NULL; sweep->next < sizes.count; sweep->trying = false) {
        struct extent local = sizes.items[sweep->next++];
        (void)fflush(stdout);
        sweep->trying = true;
        /* A driver may compile the kernel again for each size, in its first run. */
        struct times times = {0};
        const char *why = launch_check_local(launch, local);
        why = why ? why : launch_run(launch, local, 1, &times);
        why = why ? why : launch_run(launch, local, settings->runs, &times);
        if (why) {
            printf("%-14s cannot run: %s\n", extent_text(arena, local), why);
            continue;
        }
        got = launch_read(launch, got);
        bool alike = are_alike(launch, got, outputs, settings->tolerance);
        printf("%-14s %12.6f %12.6f%s\n", extent_text(arena, local), times.median, times.least,
               alike ? "" : "  outputs differ from the first run's");
        consider(&sweep->best, local, times.median);
        if (alike)
            consider(&sweep->best_alike, local, times.median);
    }
    print_best(sweep, arena);
}
