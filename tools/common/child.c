#include "tools/common/child.h"

#include "tools/common/options.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Shared by the child and its parent. */
static struct progress {
    atomic_uint steps;
    atomic_bool untimed, returned;
    char step[512];
} *progress;

void child_step(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    (void)vsnprintf(progress->step, sizeof progress->step, format, args);
    va_end(args);
    progress->steps++;
    progress->untimed = false;
}

void child_untimed_step(const char *text)
{
    child_step("%s", text);
    progress->untimed = true;
}

/* Returns false if the child is still running after `seconds` on one step. */
static bool wait_for(pid_t child, const sigset_t *ended, unsigned seconds, int *status)
{
    enum {
        TICKS_PER_SECOND = 10
    };
    const struct timespec tick = {0, 1000000000 / TICKS_PER_SECOND};
    unsigned steps = 0;
    for (unsigned long ticks = 0; waitpid(child, status, WNOHANG) == 0; ticks++) {
        if (progress->untimed || steps != progress->steps) {
            steps = progress->steps;
            ticks = 0;
        }
        if (seconds && ticks > (unsigned long)seconds * TICKS_PER_SECOND)
            return false;
        (void)sigtimedwait(ended, NULL, &tick);
    }
    return true;
}

static struct child_result supervise(pid_t child, const sigset_t *ended, unsigned seconds,
                                     struct arena *arena)
{
    struct child_result result = {.status = -1};
    int status = 0;
    const char *what;
    if (!wait_for(child, ended, seconds, &status)) {
        /* A process that is stuck in a kernel driver may outlive even this. */
        (void)kill(child, SIGKILL);
        (void)wait_for(child, ended, 1, &status);
        result.timed_out = true;
        what = arena_format(arena, "timed out after %u s", seconds);
    } else if (WIFSIGNALED(status)) {
        result.signal = WTERMSIG(status);
        what = arena_format(arena, "crashed (%s)", strsignal(result.signal));
    } else {
        result.status = WEXITSTATUS(status);
        what = arena_format(arena, "ended the process with status %d", result.status);
    }
    if (!progress->returned)
        result.failure =
            arena_format(arena, "%s while %.*s", what, (int)sizeof progress->step, progress->step);
    return result;
}

static void child_exit(int status)
{
    child_untimed_step("ending");
    (void)fflush(NULL);
    progress->returned = true;
    /* Not exit: a driver's destructors must not spoil finished work. */
    _exit(status);
}

struct child_result child_run(int (*work)(void *data), void *data, unsigned seconds,
                              struct arena *arena)
{
    sigset_t ended, old;
    sigemptyset(&ended);
    sigaddset(&ended, SIGCHLD);
    (void)signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &ended, &old);
    (void)fflush(NULL);

    progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = progress == MAP_FAILED ? -1 : fork();
    if (child < 0)
        tool_fail(EXIT_FAILURE, "cannot start a process: %s", strerror(errno));
    if (child == 0) {
        (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_SETMASK, &old, NULL);
        tool_exit = child_exit;
        child_step("starting");
        child_exit(work(data));
    }
    struct child_result result = supervise(child, &ended, seconds, arena);
    sigprocmask(SIG_SETMASK, &old, NULL);
    munmap(progress, sizeof *progress);
    return result;
}
