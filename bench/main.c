/* bench-host: the steps of a benchmark run, which bench.py puts in order. */
#include "bench/data.h"
#include "bench/launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct benchmark *const tables[] = {
    array_benchmarks,   finance_benchmarks, grid_benchmarks,
    integer_benchmarks, matrix_benchmarks,  physics_benchmarks,
    render_benchmarks,  signal_benchmarks,  NULL,
};

static const struct benchmark *find_benchmark(const char *name)
{
    for (size_t i = 0; tables[i]; i++)
        for (const struct benchmark *benchmark = tables[i]; benchmark->name; benchmark++)
            if (strcmp(benchmark->name, name) == 0)
                return benchmark;
    host_fail("there is no benchmark named %s", name);
}

static int list(char **operands)
{
    (void)operands;
    for (size_t i = 0; tables[i]; i++) {
        for (const struct benchmark *benchmark = tables[i]; benchmark->name; benchmark++) {
            printf("%s %s", benchmark->name, benchmark->local[0] ? "" : "NULL");
            for (int d = 0; d < 3 && benchmark->local[d]; d++)
                printf("%s%zu", d ? "x" : "", benchmark->local[d]);
            putchar('\n');
        }
    }
    return EXIT_SUCCESS;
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

static int run(char **operands, cl_program (*load)(const struct host *, const char *))
{
    const struct benchmark *benchmark = find_benchmark(operands[0]);
    struct host host = open_device(operands[1], operands[2]);
    cl_program program = load(&host, operands[3]);
    launch_on_request(benchmark, &host, program, operands[4]);
    CHECK(clReleaseProgram(program));
    host_close(&host);
    return EXIT_SUCCESS;
}

static cl_program build_source(const struct host *host, const char *path)
{
    size_t size = 0;
    cl_int status = CL_SUCCESS;
    char *source = host_read_file(path, &size);
    const char *sources[] = {source};
    cl_program program = clCreateProgramWithSource(host->context, 1, sources, &size, &status);
    host_check(status, "clCreateProgramWithSource");
    free(source);
    host_build(host, program, path);
    return program;
}

static int run_source(char **operands)
{
    return run(operands, build_source);
}

static int run_binary(char **operands)
{
    return run(operands, host_load_binary);
}

static const struct command {
    const char *name;
    int operand_count;
    const char *operands;
    int (*perform)(char **operands);
} commands[] = {
    {"list", 0, "", list},
    {"describe", 2, "PLATFORM cpu|gpu", describe},
    {"reference", 2, "KERNEL RESULTS", reference},
    {"run-source", 5, "KERNEL PLATFORM cpu|gpu SOURCE RESULTS", run_source},
    {"run-binary", 5, "KERNEL PLATFORM cpu|gpu BINARY RESULTS", run_binary},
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
