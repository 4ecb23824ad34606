#include "tools/analyze/analysis.h"

#include "tools/analyze/compare.h"
#include "tools/analyze/data.h"
#include "tools/analyze/picture.h"
#include "tools/common/child.h"
#include "tools/common/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One -print, -save, -expect or -compare. */
struct request {
    const struct argument *argument;
    const char *name, *path;
    struct array expected;
};

typedef LIST(struct request) requests;

struct plan {
    requests prints, saves, expects, compares;
};

static requests read_requests(const struct launch *launch, const tool_words *words,
                              const char *option, bool has_path)
{
    const struct kernel *kernel = launch->kernel;
    requests list = {0};
    for (unsigned i = 0; i < words->count; i++) {
        char *path = arena_strdup(kernel->arena, words->items[i]);
        const char *name = strsep(&path, has_path ? "=" : "");
        if (has_path && (!path || !*path))
            tool_fail(EXIT_USAGE, "-%s takes ARG=FILE, not '%s'\n  %s", option, words->items[i],
                      kernel->signature);
        unsigned index = kernel_find(kernel, name, option);
        const struct argument *argument = &launch->arguments[index];
        if (!argument_is_memory(argument))
            BLAME(argument, "-%s needs a buffer or an image", option);
        LIST_PUSH(kernel->arena, list,
                  (struct request){
                      .argument = argument, .name = kernel->parameters[index].name, .path = path});
    }
    return list;
}

static void check_saves(const requests *saves, const struct settings *settings)
{
    for (unsigned i = 0; i < saves->count; i++) {
        const struct request *save = &saves->items[i];
        const char *why =
            picture_is_named(save->path) ? picture_check_layout(&save->argument->array) : NULL;
        if (output_is_stdout(save->path))
            why = "standard output has the report; use -print";
        if (output_collides(save->path, settings->target.input) ||
            output_collides(save->path, settings->reference.input))
            why = "that is the program";
        for (unsigned j = 0; j < i; j++)
            if (output_collides(save->path, saves->items[j].path))
                why = "another argument is saved there";
        if (why)
            BLAME(save->argument, "cannot save it to '%s': %s", save->path, why);
    }
}

static requests all_outputs(const struct launch *launch)
{
    const struct kernel *kernel = launch->kernel;
    requests list = {0};
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        if (argument_is_memory(&launch->arguments[i]) && !kernel->parameters[i].read_only)
            LIST_PUSH(kernel->arena, list,
                      (struct request){.argument = &launch->arguments[i],
                                       .name = kernel->parameters[i].name});
    if (!list.count)
        tool_fail(EXIT_USAGE, "the kernel has no output to compare\n  %s", kernel->signature);
    return list;
}

/* Finds the mistakes before any time is spent on running. */
static struct plan make_plan(const struct launch *launch, const struct settings *settings)
{
    struct plan plan = {
        read_requests(launch, &settings->prints, "print", false),
        read_requests(launch, &settings->saves, "save", true),
        read_requests(launch, &settings->expects, "expect", true),
        read_requests(launch, &settings->compares, "compare", false),
    };
    check_saves(&plan.saves, settings);
    for (unsigned i = 0; i < plan.expects.count; i++) {
        struct request *expect = &plan.expects.items[i];
        expect->expected = data_read_like(expect->argument, expect->path);
    }
    if (settings->has_reference && !plan.compares.count)
        plan.compares = all_outputs(launch);
    return plan;
}

static struct times run_or_fail(const struct launch *launch, struct extent local, unsigned runs)
{
    const struct kernel *kernel = launch->kernel;
    struct times times = {0};
    const char *mistake = launch_check_local(launch, local);
    const char *why = mistake ? mistake : launch_run(launch, local, runs, &times);
    if (why)
        tool_fail(mistake ? EXIT_USAGE : EXIT_CANNOT_RUN,
                  "cannot run with global size %s and local size %s: %s\n  %s",
                  extent_text(kernel->arena, launch->global), extent_text(kernel->arena, local),
                  why, kernel->signature);
    return times;
}

static void print_launch(const char *heading, const struct launch *launch, struct extent local)
{
    const struct kernel *kernel = launch->kernel;
    printf("%s: %s\n  on %s (%s), global size %s, local size %s\n", heading, kernel->signature,
           kernel->device.name, kernel->device.platform_name,
           extent_text(kernel->arena, launch->global), extent_text(kernel->arena, local));
    (void)fflush(stdout);
}

static void print_memory(const struct launch *launch)
{
    const struct kernel *kernel = launch->kernel;
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct array *array = &launch->arguments[i].array;
        if (!launch->memories[i])
            continue;
        printf("  %s: %s ", kernel->parameters[i].name, extent_text(kernel->arena, array->size));
        if (array->order)
            printf("%s %s\n", array->order->name, array->type->name);
        else
            printf("%s\n", element_name(kernel->arena, array->element));
    }
    (void)fflush(stdout);
}

/* The reference gets the same bytes, so it must read them in the same way. */
static void check_alike(const struct kernel *reference, const struct launch *launch)
{
    const struct kernel *kernel = launch->kernel;
    if (reference->parameter_count != kernel->parameter_count)
        tool_fail(EXIT_USAGE, "the reference must take the same arguments\n  %s\n  %s",
                  kernel->signature, reference->signature);
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct parameter *own = &kernel->parameters[i], *other = &reference->parameters[i];
        const struct scalar *a = element_named(own->type).scalar;
        const struct scalar *b = element_named(other->type).scalar;
        if (own->kind && other->kind && (own->kind != other->kind || (a && b && a != b)))
            kernel_blame(kernel, i, "the reference's is of another type\n  %s",
                         reference->signature);
    }
}

static void run_reference(const struct launch *launch, struct extent local,
                          const struct settings *settings, requests *compares)
{
    const struct target *target = &settings->reference;
    struct kernel kernel = kernel_open(target, launch->kernel->name, launch->kernel->arena);
    check_alike(&kernel, launch);
    struct launch reference =
        launch_prepare(&kernel, launch->arguments,
                       target->global.dimensions ? target->global : launch->global, launch->offset);
    bool has_own =
        target->local.dimensions || target->global.dimensions || kernel.required_local.dimensions;
    if (has_own)
        local = launch_local(&reference, target->local);
    print_launch("Reference", &reference, local);
    run_or_fail(&reference, local, 1);
    const struct array *outputs = launch_read(&reference, NULL);
    for (unsigned i = 0; i < compares->count; i++)
        compares->items[i].expected = outputs[compares->items[i].argument->index];
}

static bool compare_all(const requests *list, const struct array *outputs,
                        struct tolerance tolerance)
{
    bool same = true;
    for (const struct request *item = list->items; item < list->items + list->count; item++)
        same &= compare_aloud(&outputs[item->argument->index], &item->expected, tolerance,
                              item->name, item->path ? item->path : "the reference");
    return same;
}

static void save_all(const requests *saves, const struct array *outputs, struct arena *arena)
{
    struct output *files = ARENA_NEW(arena, struct output, saves->count);
    struct text *contents = ARENA_NEW(arena, struct text, saves->count);
    for (unsigned i = 0; i < saves->count; i++) {
        const struct request *save = &saves->items[i];
        const struct array *array = &outputs[save->argument->index];
        const char *why = NULL;
        if (picture_is_named(save->path))
            why = picture_encode(array, arena, &contents[i]);
        else
            text_append(&contents[i], array->bytes, array_bytes(array));
        if (why)
            BLAME(save->argument, "cannot save it to '%s': %s", save->path, why);
        files[i] = (struct output){save->path, &contents[i]};
    }
    write_files(files, saves->count, EXIT_USAGE);
    for (unsigned i = 0; i < saves->count; i++)
        text_free(&contents[i]);
}

/* Returns the outputs of the first run. */
static const struct array *measure(struct analysis *analysis, const struct launch *launch,
                                   struct extent local)
{
    const struct settings *settings = &analysis->settings;
    struct plan plan = make_plan(launch, settings);
    print_launch("Kernel", launch, local);
    print_memory(launch);
    double first = run_or_fail(launch, local, 1).least;
    const struct array *outputs = launch_read(launch, NULL);
    printf("First run: %.6f ms\n", first);
    if (settings->runs) {
        struct times times = run_or_fail(launch, local, settings->runs);
        printf("%u more run%s: min %.6f, median %.6f, mean %.6f, max %.6f, deviation %.6f ms\n",
               settings->runs, settings->runs == 1 ? "" : "s", times.least, times.median,
               times.mean, times.most, times.deviation);
    }
    if (settings->has_reference)
        run_reference(launch, local, settings, &plan.compares);

    child_untimed_step("writing the results");
    save_all(&plan.saves, outputs, analysis->arena);
    for (unsigned i = 0; i < plan.prints.count; i++)
        array_print(&outputs[plan.prints.items[i].argument->index], plan.prints.items[i].name);
    analysis->differs = !compare_all(&plan.expects, outputs, settings->tolerance);
    analysis->differs |= !compare_all(&plan.compares, outputs, settings->tolerance);
    return outputs;
}

static void analyze(struct analysis *analysis)
{
    const struct settings *settings = &analysis->settings;
    struct kernel kernel = kernel_open(&settings->target, NULL, analysis->arena);
    struct extent global = settings->target.global;
    child_untimed_step("making the arguments");
    const struct argument *arguments = arguments_read(&kernel, settings, &global);
    struct launch launch = launch_prepare(&kernel, arguments, global, settings->offset);
    struct extent local = launch_local(&launch, settings->target.local);
    if (settings->sweep)
        local = sweep_first(&launch, local);

    bool is_resumed = analysis->sweep.next;
    if (is_resumed)
        run_or_fail(&launch, local, 1);
    const struct array *outputs =
        is_resumed ? launch_read(&launch, NULL) : measure(analysis, &launch, local);
    if (settings->sweep)
        sweep_run(&analysis->sweep, &launch, outputs, settings);
}

int analysis_run(void *data)
{
    struct analysis *analysis = data;
    if (analysis->settings.list)
        kernel_list(&analysis->settings.target, analysis->arena);
    else
        analyze(analysis);
    if (fflush(stdout) != 0 || ferror(stdout))
        tool_fail(EXIT_USAGE, "cannot write to standard output: %s", strerror(errno));
    return analysis->differs ? EXIT_DIFFERENT : EXIT_SUCCESS;
}
