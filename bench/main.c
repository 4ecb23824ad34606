/* bench-host: the steps of a benchmark run, which bench.py puts in order. */
#include "bench/calls/calls.h"
#include "bench/data.h"
#include "bench/launch.h"
#include "bench/limit.h"
#include "bench/timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct benchmark *const tables[] = {
    array_benchmarks,   finance_benchmarks, grid_benchmarks,
    integer_benchmarks, matrix_benchmarks,  physics_benchmarks,
    render_benchmarks,  signal_benchmarks,  NULL,
};

static const struct benchmark *const awkward_tables[] = {awkward_benchmarks, idiom_benchmarks,
                                                         NULL};

/* The kernels of empty.cl. */
static const struct benchmark empty_benchmarks[] = {
    {.name = "one_item", .global = {1}, .local = {1}, .repeats = 499},
    {.name = "many_groups", .global = {(size_t)1024 * 64}, .local = {64}, .repeats = 499},
    {0},
};

static const struct benchmark *find_in(const struct benchmark *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->name ? table : NULL;
}

static const struct benchmark *find_benchmark(const char *name)
{
    const struct benchmark *found = find_in(empty_benchmarks, name);
    found = found ? found : find_in(limit_benchmarks, name);
    for (size_t i = 0; !found && awkward_tables[i]; i++)
        found = find_in(awkward_tables[i], name);
    for (size_t i = 0; !found && tables[i]; i++)
        found = find_in(tables[i], name);
    if (!found)
        host_fail("there is no benchmark named %s", name);
    return found;
}

/* Prints the name, local size, flops, bytes moved, bytes of arguments, and whether it scales. */
static void print_facts(const struct benchmark *benchmark)
{
    size_t footprint = 0;
    for (size_t i = 0; i < argument_count(benchmark); i++)
        footprint += argument_bytes(&benchmark->arguments[i]);
    printf("%s %s", benchmark->name, benchmark->local[0] ? "" : "NULL");
    for (int d = 0; d < 3 && benchmark->local[d]; d++)
        printf("%s%zu", d ? "x" : "", benchmark->local[d]);
    printf(" %.0f %.0f %zu %d\n", benchmark->flops, benchmark->bytes, footprint, benchmark->scales);
}

static int list_tables(const struct benchmark *const *list)
{
    for (size_t i = 0; list[i]; i++)
        for (const struct benchmark *benchmark = list[i]; benchmark->name; benchmark++)
            print_facts(benchmark);
    return EXIT_SUCCESS;
}

static int list(char **operands)
{
    (void)operands;
    return list_tables(tables);
}

static int list_awkward(char **operands)
{
    (void)operands;
    return list_tables(awkward_tables);
}

static int list_limits(char **operands)
{
    (void)operands;
    return list_tables((const struct benchmark *const[]){limit_benchmarks, NULL});
}

static int reference(char **operands)
{
    const struct benchmark *benchmark = find_benchmark(operands[0]);
    void *data[MAX_ARGUMENTS] = {0};
    data_create(benchmark, data);
    benchmark->reference(data);
    data_write_results(benchmark, data, operands[1]);
    data_destroy(data);
    return EXIT_SUCCESS;
}

static int compare(char **operands)
{
    bool agree = data_results_agree(find_benchmark(operands[0]), operands[1], operands[2]);
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}

static struct host open_device(const char *platform, const char *type)
{
    if (strcmp(type, "cpu") != 0 && strcmp(type, "gpu") != 0)
        host_fail("the device is cpu or gpu, not %s", type);
    return host_open(platform, strcmp(type, "cpu") == 0 ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU);
}

static int describe(char **operands)
{
    struct host host = open_device(operands[0], operands[1]);
    printf("%s\n%s\n", host.platform_name, host.device_name);
    host_close(&host);
    return EXIT_SUCCESS;
}

typedef cl_program loader(const struct host *host, const char *path);

static cl_program build_source(const struct host *host, const char *path)
{
    cl_program program = host_read_source(host->context, path);
    host_build(host, program, path);
    return program;
}

static cl_program load_by_extension(const struct host *host, const char *path)
{
    const char *extension = strrchr(path, '.');
    bool is_source = extension && strcmp(extension, ".cl") == 0;
    return is_source ? build_source(host, path) : host_load_binary(host, path);
}

static int finish(struct launch *launch, cl_program program, const struct host *host)
{
    if (launch)
        launch_destroy(launch);
    CHECK(clReleaseProgram(program));
    host_close(host);
    return EXIT_SUCCESS;
}

/* Launches the kernel once and writes its results, and then measures it on each request. */
static int run(char **operands, loader *load, double (*measure)(void *launch))
{
    const struct benchmark *benchmark = find_benchmark(operands[0]);
    struct host host = open_device(operands[1], operands[2]);
    cl_program program = load(&host, operands[3]);
    struct launch *launch = launch_create(benchmark, &host);
    launch_set_program(launch, program);
    launch_time(launch);
    launch_write_results(launch, operands[4]);
    measure_on_request(measure, launch);
    return finish(launch, program, &host);
}

static int run_source(char **operands)
{
    return run(operands, build_source, launch_time);
}

static int run_binary(char **operands)
{
    return run(operands, host_load_binary, launch_time);
}

static int idle(char **operands)
{
    return run(operands, load_by_extension, launch_time_idle);
}

/* Prints the milliseconds to open the device, and from creating the program to its first result.
 * Then writes the results of a whole launch, unless their path is empty. */
static int start_up(char **operands)
{
    const struct benchmark *benchmark = find_benchmark(operands[0]);
    double start = wall_milliseconds();
    struct host host = open_device(operands[1], operands[2]);
    double opening = wall_milliseconds() - start;
    struct launch *launch = launch_create(benchmark, &host);

    start = wall_milliseconds();
    cl_program program = load_by_extension(&host, operands[3]);
    launch_set_program(launch, program);
    launch_first_group(launch);
    printf("%.6f %.6f\n", opening, wall_milliseconds() - start);

    if (*operands[4]) {
        launch_time(launch);
        launch_write_results(launch, operands[4]);
    }
    return finish(launch, program, &host);
}

/* Prints the milliseconds to create and build a program. */
static int build(char **operands)
{
    struct host host = open_device(operands[0], operands[1]);
    double start = wall_milliseconds();
    cl_program program = build_source(&host, operands[2]);
    printf("%.6f\n", wall_milliseconds() - start);
    return finish(NULL, program, &host);
}

static int list_calls(char **operands)
{
    (void)operands;
    calls_list();
    return EXIT_SUCCESS;
}

static int call(char **operands)
{
    struct host host = open_device(operands[2], operands[3]);
    calls_time(operands[0], strtoull(operands[1], NULL, 10), &host, operands[4]);
    host_close(&host);
    return EXIT_SUCCESS;
}

static int probes(char **operands)
{
    (void)operands;
    limit_list();
    return EXIT_SUCCESS;
}

static int probe(char **operands)
{
    limit_on_request(operands[0], operands[1], strtoull(operands[2], NULL, 10));
    return EXIT_SUCCESS;
}

static const struct command {
    const char *name;
    int operand_count;
    const char *operands;
    int (*perform)(char **operands);
} commands[] = {
    {"list", 0, "", list},
    {"list-awkward", 0, "", list_awkward},
    {"list-limits", 0, "", list_limits},
    {"describe", 2, "PLATFORM cpu|gpu", describe},
    {"reference", 2, "KERNEL RESULTS", reference},
    {"run-source", 5, "KERNEL PLATFORM cpu|gpu SOURCE RESULTS", run_source},
    {"run-binary", 5, "KERNEL PLATFORM cpu|gpu BINARY RESULTS", run_binary},
    {"idle", 5, "KERNEL PLATFORM cpu|gpu PROGRAM RESULTS", idle},
    {"start-up", 5, "KERNEL PLATFORM cpu|gpu PROGRAM RESULTS", start_up},
    {"build", 3, "PLATFORM cpu|gpu SOURCE", build},
    {"list-calls", 0, "", list_calls},
    {"call", 5, "CALL BYTES PLATFORM cpu|gpu SPIRV", call},
    {"probes", 0, "", probes},
    {"probe", 3, "SIMD PROBE BYTES", probe},
    {"compare", 3, "KERNEL RESULTS EXPECTED", compare},
    {0},
};

int main(int argc, char **argv)
{
    for (const struct command *command = commands; command->name; command++)
        if (argc == 2 + command->operand_count && strcmp(argv[1], command->name) == 0)
            return command->perform(argv + 2);
    for (const struct command *command = commands; command->name; command++)
        fprintf(stderr, "usage: bench-host %s %s\n", command->name, command->operands);
    return 2;
}
