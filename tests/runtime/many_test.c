/* Very many live objects. Time is the thread's own, so a busy machine does not lengthen it. */
#include "tests/runtime/harness.h"

#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    PROGRAMS = 10000,
    OTHERS = 300000,
    ROUNDS = 20
};

/* It has a variable, a table of pointers, a constructor, and calls to libc and libm. */
static const char source[] =
    "struct Start { int value; Start() { value = 40; } };\n"
    "global Start start;\n"
    "global int launches, *global table[] = {&launches, &start.value};\n"
    "kernel void k(global int *out) { *out = ++*table[*out + 1] + *table[*out + 2]; }\n"
    "kernel void say(global int *out) { printf(\"%d\\n\", *out = fma(*out, 2.0f, 9.0f)); }\n"
    "kernel void crash(global int *out) { *(volatile global int *)(long)(*out + 9) = 1; }\n";

static void *binary;
static size_t binary_size;
static cl_program programs[PROGRAMS];

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Compares the quickest of the first rounds with the quickest of the last. */
static void check_linear(const char *what, void (*create)(int index), int count)
{
    double early = 1e9, late = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        for (int i = 0; i < count / ROUNDS; i++)
            create(round * (count / ROUNDS) + i);
        double taken = now() - start, *best = round < 4 ? &early : &late;
        if ((round < 4 || round >= ROUNDS - 4) && taken < *best)
            *best = taken;
    }
    printf("%s: %.2f us each at first, and %.2f at last\n", what, early * 1e6 * ROUNDS / count,
           late * 1e6 * ROUNDS / count);
    CHECK(late < 6 * early);
}

static void create_program(int index)
{
    programs[index] = load_binary(binary, binary_size);
    OK(error);
}

static void create_kernel(int index)
{
    CHECK(clCreateKernel(programs[index % PROGRAMS], "k", NULL));
}

static void create_a_buffer(int index)
{
    create_buffer(4, &index);
}

static void create_event_and_queue(int index)
{
    (void)index;
    create_user_event();
    create_queue(0);
}

static cl_int result_of(cl_program program, const char *kernel)
{
    return kernel_result(clCreateKernel(program, kernel, NULL));
}

static int count_lines(const char *path)
{
    int count = 0;
    FILE *file = fopen(path, "r");
    CHECK(file);
    for (int letter; (letter = getc(file)) != EOF;)
        count += letter == '\n';
    CHECK(fclose(file) == 0);
    return count;
}

/* The handler, the signal's frame and the kernel are three. Only unwinding it finds more. */
static void on_fault(int number)
{
    (void)number;
    void *frames[32];
    _exit(backtrace(frames, COUNT(frames)) < 6); // NOLINT(bugprone-signal-handler)
}

static void run_output_and_fault(int index)
{
    CHECK(freopen("said", "w", stdout));
    EXPECT(7, result_of(programs[index], "say"));
    size_t size;
    CHECK(strcmp(read_file("said", &size), "7\n") == 0);
    CHECK(signal(SIGSEGV, on_fault) != SIG_ERR);
    result_of(programs[index], "crash");
    _exit(1);
}

void test_many(void)
{
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){100, 100}) == 0);
    write_text("k.cl", source);
    run_ioc((const char *[]){"-input=k.cl", "-simd=sse42", "-bo=-cl-std=CLC++", "-ir=k.ir", NULL});
    binary = read_file("k.ir", &binary_size);
    open_device();
    int mappings = count_lines("/proc/self/maps");
    check_linear("programs", create_program, PROGRAMS);
    CHECK(count_lines("/proc/self/maps") < mappings + PROGRAMS * 5 / 2);
    for (int launches = 1; launches <= 2; launches++) {
        for (int i = 0; i < PROGRAMS; i++)
            EXPECT(40 + launches, result_of(programs[i], "k"));
    }
    await_child(start_child(run_output_and_fault, PROGRAMS - 1));
    for (int i = 0; i < PROGRAMS; i++)
        OK(clReleaseProgram(programs[i]));
    CHECK(count_lines("/proc/self/maps") < mappings + 100);

    for (int i = 0; i < PROGRAMS; i++)
        programs[i] = i ? programs[0] : load_binary(binary, binary_size);
    check_linear("kernels", create_kernel, OTHERS);
    check_linear("buffers", create_a_buffer, OTHERS);
    check_linear("events and queues", create_event_and_queue, OTHERS);
}
