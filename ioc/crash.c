/* The heap may be damaged or full, so all that is here makes system calls only. */
#include "ioc/crash.h"

#include "ioc/crash_bridge.h"
#include "support/outputs.h"

#include <llvm-c/ErrorHandling.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define IF_NOT_LARGE "See LIMITS in ioc(1). If the program is of ordinary size, this is a fault. "

enum {
    HANDLER_STACK_SIZE = 64 << 10,
    /* Covers the guard below a stack, and what the thread library keeps at the top of one. */
    STACK_SLACK = 2 << 20
};

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGXCPU};

static volatile sig_atomic_t exit_status = EXIT_FAILURE;
static _Thread_local uintptr_t stack_end;

static _Noreturn void fail(const char *what, const char *detail, const char *advice)
{
    /* Several targets may meet the same fault at once. */
    static atomic_flag is_failing = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_failing))
        pause();
    outputs_abandon();
    const char *how = DIAG_HOW_TO_REPORT;
    const char *const parts[] = {
        "ioc: fatal error: ", what, detail, "\nioc: note: ", advice, how, "\n"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
            break;
    _exit(exit_status);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (number == SIGXCPU)
        fail("out of processor time", "", IF_NOT_LARGE);
    if (number == SIGSEGV && stack_end &&
        (uintptr_t)info->si_addr - (stack_end - STACK_SLACK) < (uintptr_t)2 * STACK_SLACK)
        fail("out of stack: the program nests too deeply", "", IF_NOT_LARGE);
    fail("the compiler crashed: ", sigdescr_np(number), "");
}

static void on_exhaustion(void)
{
    fail("out of memory", "", IF_NOT_LARGE);
}

static void on_llvm_failure(const char *reason)
{
    fail("cannot compile this program: ", reason, "");
}

void crash_install_handlers(void)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        (void)sigaction(crash_signals[i], &action, NULL);
    LLVMInstallFatalErrorHandler(on_llvm_failure);
    crash_bridge_on_exhaustion(on_exhaustion);
    arena_on_exhaustion(on_exhaustion);
}

void crash_set_status(int status)
{
    exit_status = status;
}

void *crash_watch_stack(void *(*work)(void *), void *argument, size_t size)
{
    char spare[HANDLER_STACK_SIZE];
    stack_t old;
    stack_end = (uintptr_t)__builtin_frame_address(0) - size;
    bool has_spare = sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, &old) == 0;
    void *result = work(argument);
    if (has_spare)
        (void)sigaltstack(&old, NULL);
    return result;
}
