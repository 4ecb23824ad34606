/* Hosts that are unusual: with closed streams, with no first thread, or killed during a build. */
#include "tests/runtime/harness.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char plain[] = "kernel void k(global int *out) { *out = 5; }";
static atomic_int is_done, strays;

static cl_program compile_with_header(const char *source)
{
    cl_program program = source_program(source), header = source_program("#define FIVE 5");
    OK(clCompileProgram(program, 0, NULL, NULL, 1, &header, (const char *[]){"five.h"}, NULL,
                        NULL));
    return program;
}

static cl_program link_one(cl_program object)
{
    return clLinkProgram(context, 0, NULL, NULL, 1, &object, NULL, NULL, &error);
}

static void build_in_each_way(void)
{
    for (int i = 0; i < 2; i++) /* the second time from the cache */
        EXPECT(5, kernel_result(take_kernel(source_program(plain), NULL, "k")));
    EXPECT(5, kernel_result(take_kernel(source_program(plain), "-g", "k")));
    cl_program linked = link_one(compile_with_header(
        "#include \"five.h\"\nkernel void k(global int *out) { *out = FIVE; }"));
    EXPECT(5, kernel_result(clCreateKernel(linked, "k", &error)));
}

static void *keep_logging(void *unused)
{
    for (char byte = 0; !is_done; sched_yield()) {
        for (int file = 0; file <= STDERR_FILENO; file++)
            strays += pwrite(file, "log", 3, 0) >= 0 || pread(file, &byte, 1, 0) >= 0;
    }
    return unused;
}

static void run_with_closed_streams(int unused)
{
    (void)unused;
    closefrom(0);
    pthread_t logger;
    OK(pthread_create(&logger, NULL, keep_logging, NULL));
    /* What the ICD loader opens is not ours to answer for. */
    open_device();
    strays = 0;
    build_in_each_way();
    is_done = 1;
    OK(pthread_join(logger, NULL));
    EXPECT(0, strays);

    int kept = 0;
    for (int file = 0; file < 100; file++) {
        int flags = fcntl(file, F_GETFD);
        CHECK(flags < 0 || (file > STDERR_FILENO && (flags & FD_CLOEXEC)));
        kept += flags >= 0;
    }
    CHECK(kept > 0);
}

static void *build_after(void *first)
{
    OK(pthread_join(*(pthread_t *)first, NULL));
    while (count_entries("/proc/self/fd") > 0)
        usleep(1000);
    open_device();
    build_in_each_way();
    _exit(0);
}

static void run_without_first_thread(int unused)
{
    (void)unused;
    static pthread_t first, second;
    first = pthread_self();
    OK(pthread_create(&second, NULL, build_after, &first));
    pthread_exit(NULL);
}

static void CL_CALLBACK finish_slowly(cl_event event, cl_int status, void *unused)
{
    (void)event, (void)status, (void)unused;
    usleep(600000);
    is_done = 1;
}

static void fail_unless_done(void)
{
    if (!is_done)
        _exit(1);
}

static void *leave_a_callback(void *unused)
{
    usleep(400000);
    cl_event event = clCreateUserEvent(context, &error);
    OK(clSetEventCallback(event, CL_COMPLETE, finish_slowly, NULL));
    OK(clSetUserEventStatus(event, CL_COMPLETE));
    return unused;
}

static void end_without_exit(int unused)
{
    (void)unused;
    open_device();
    EXPECT(5, kernel_result(take_kernel(source_program(plain), NULL, "k")));
    OK(atexit(fail_unless_done));
    /* Only this signal can end a process in which every thread blocks the others. */
    timer_t timer;
    OK(timer_create(CLOCK_MONOTONIC,
                    &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL},
                    &timer));
    OK(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = 20}, NULL));
    pthread_t last;
    OK(pthread_create(&last, NULL, leave_a_callback, NULL));
    pthread_exit(NULL);
}

static cl_int build_status(const char *source, const char *options)
{
    return clBuildProgram(source_program(source), 0, NULL, options, NULL, NULL);
}

static void run_with_sigchld(int is_ignored)
{
    CHECK(signal(SIGCHLD, is_ignored ? SIG_IGN : SIG_DFL) != SIG_ERR);
    open_device();
    OK(build_status(plain, is_ignored ? "-DIGNORED" : ""));
    EXPECT(CL_BUILD_PROGRAM_FAILURE, build_status("#error Unrecognized build options: -x", ""));
    EXPECT(CL_BUILD_PROGRAM_FAILURE,
           build_status("#error architecture 'a' is not supported: -arch=list shows", ""));
    static const char *const invalid[] = {"-nonsense", "-D", "-cl-std=CL9", "-create-library"};
    for (size_t i = 0; i < COUNT(invalid); i++)
        EXPECT(CL_INVALID_BUILD_OPTIONS, build_status(plain, invalid[i]));
}

/* Needs a folder, and never ends: it waits for a tool, which waits for a child of its own. */
static void *link_spirv(void *unused)
{
    size_t size;
    void *module = read_file("k.spv", &size);
    link_one(load_binary(module, size));
    return unused;
}

static void run_stuck_build(int unused)
{
    (void)unused;
    CHECK(setpgid(0, 0) == 0);
    open_device();
    pthread_t builder;
    OK(pthread_create(&builder, NULL, link_spirv, NULL));
    while (access("pids", F_OK) != 0)
        usleep(1000);
    /* A child that outlives the host, with copies of its descriptors, must not keep the build. */
    if (fork() == 0) {
        setsid();
        for (int i = 0; i < 60000 && access("pids", F_OK) == 0; i++)
            usleep(1000);
        _exit(0);
    }
    write_text("ready", "");
    pause();
}

static bool is_running(long process)
{
    char path[64], state = 'Z';
    (void)snprintf(path, sizeof path, "/proc/%ld/stat", process);
    FILE *file = fopen(path, "r");
    bool is_listed = file && fscanf(file, "%*s %*s %c", &state) == 1;
    CHECK(!file || fclose(file) == 0);
    return is_listed && state != 'Z';
}

static int count_running(char *processes)
{
    int count = 0;
    for (long process; (process = strtol(processes, &processes, 10)) > 0;)
        count += is_running(process);
    return count;
}

static void check_death(int signal, bool of_group)
{
    pid_t host = start_child(run_stuck_build, 0);
    while (access("ready", F_OK) != 0 && is_running(host))
        usleep(1000);
    size_t size;
    char *processes = read_file("pids", &size);
    CHECK(count_running(processes) == 3 && count_entries("tmp") > 0);
    CHECK(kill(of_group ? -host : host, signal) == 0 && waitpid(host, NULL, 0) == host);
    for (int i = 0; i < 20000 && (count_running(processes) || count_entries("tmp")); i++)
        usleep(1000);
    EXPECT(0, count_running(processes));
    EXPECT(0, count_entries("tmp"));
    CHECK(remove("pids") == 0 && remove("ready") == 0);
    free(processes);
}

static void check_deaths(void)
{
    write_text("k.cl", plain);
    run_ioc((const char *[]){"-input=k.cl", "-spirv64=k.spv", NULL});
    write_text("stuck", "#!/bin/sh\ncd \"${0%/*}\"\nsleep 60 &\n"
                        "echo $PPID $$ $! > new && mv new pids\nwait\n");
    char *tool = realpath("stuck", NULL);
    CHECK(tool && chmod(tool, 0700) == 0);
    setenv("IOC_LLVM_SPIRV", tool, 1);
    check_death(SIGTERM, false);
    check_death(SIGKILL, false);
    check_death(SIGKILL, true);
    free(tool);
}

static void *build_and_be_cancelled(void *program)
{
    pthread_cancel(pthread_self());
    clBuildProgram(program, 0, NULL, "-DCANCELLED", NULL, NULL);
    pthread_testcancel();
    return NULL;
}

static void check_cancelled_builder(void)
{
    open_device();
    cl_program program = source_program(plain);
    pthread_t builder;
    void *result;
    OK(pthread_create(&builder, NULL, build_and_be_cancelled, program));
    CHECK(pthread_join(builder, &result) == 0 && result == PTHREAD_CANCELED);
    EXPECT(5, kernel_result(clCreateKernel(program, "k", &error)));
}

void test_host(void)
{
    await_child(start_child(run_with_closed_streams, 0));
    await_child(start_child(run_without_first_thread, 0));
    await_child(start_child(end_without_exit, 0));
    await_child(start_child(run_with_sigchld, false));
    await_child(start_child(run_with_sigchld, true));
    check_deaths();
    check_cancelled_builder();
}
