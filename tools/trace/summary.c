/* The time spent in each kernel, and what is printed when the program has ended. */
#include "tools/trace/trace.h"

#include <stdlib.h>

enum {
    MOST_SHOWN_OF_A_KIND = 3
};

static int by_total(const void *a, const void *b)
{
    const struct kernel_total *left = a, *right = b;
    return (left->total < right->total) - (left->total > right->total);
}

void summary_add_up(struct trace *trace)
{
    /* For each name, its place in the list plus one. */
    unsigned *places = ARENA_NEW(&trace->arena, unsigned, trace->string_list.count);

    for (unsigned i = 0; i < trace->commands.count; i++) {
        const struct command *command = &trace->commands.items[i];
        if (!command->arguments || command->state != COMMAND_TIMED)
            continue;

        int64_t time = command->at[ENDED] - command->at[STARTED];
        unsigned *place = &places[command->name->index];
        if (!*place) {
            LIST_PUSH(&trace->arena, trace->kernels,
                      (struct kernel_total){.name = command->name, .least = time});
            *place = trace->kernels.count;
        }
        struct kernel_total *kernel = &trace->kernels.items[*place - 1];
        kernel->runs++;
        kernel->total += time;
        kernel->least = time < kernel->least ? time : kernel->least;
        kernel->most = time > kernel->most ? time : kernel->most;
    }
    if (trace->kernels.count)
        qsort(trace->kernels.items, trace->kernels.count, sizeof *trace->kernels.items, by_total);
}

static void write_kernels(const struct trace *trace, FILE *file)
{
    double all = 0;

    for (unsigned i = 0; i < trace->kernels.count; i++)
        all += (double)trace->kernels.items[i].total;
    fprintf(file, "%8s %12s %6s %12s %12s %12s  %s\n", "runs", "total ms", "share", "mean us",
            "least us", "most us", "kernel");
    for (unsigned i = 0; i < trace->kernels.count; i++) {
        const struct kernel_total *kernel = &trace->kernels.items[i];
        double total = (double)kernel->total;
        fprintf(file, "%8u %12.3f %5.1f%% %12.1f %12.1f %12.1f  %s\n", kernel->runs, total / 1e6,
                all > 0 ? 100 * total / all : 0, total / 1e3 / kernel->runs,
                (double)kernel->least / 1e3, (double)kernel->most / 1e3, kernel->name->text);
    }
}

static void write_problems(const struct trace *trace, enum problem_kind kind, FILE *file)
{
    unsigned count = 0;

    for (unsigned i = 0; i < trace->problems.count; i++) {
        const struct problem *problem = &trace->problems.items[i];
        if (problem->kind == kind && ++count <= MOST_SHOWN_OF_A_KIND)
            fprintf(file, "%s: call %u: %s\n", problem_names[kind], problem->call,
                    problem->message->text);
    }
    if (count > MOST_SHOWN_OF_A_KIND)
        fprintf(file, "%s: %u more\n", problem_names[kind], count - MOST_SHOWN_OF_A_KIND);
}

static const char *plural(unsigned count)
{
    return count == 1 ? "" : "s";
}

void summary_write(const struct trace *trace, FILE *file)
{
    unsigned commands = 0;

    for (unsigned i = 0; i < trace->commands.count; i++)
        commands += trace->commands.items[i].state != COMMAND_REFUSED;
    fprintf(file, "ioc-trace: %u call%s, %u command%s, %u problem%s; %s\n", trace->calls.count,
            plural(trace->calls.count), commands, plural(commands), trace->problems.count,
            plural(trace->problems.count), trace->ending->text);
    if (trace->kernels.count)
        write_kernels(trace, file);
    for (int kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
        write_problems(trace, kind, file);
}
