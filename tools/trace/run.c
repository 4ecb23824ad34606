#include "tools/trace/run.h"

#include "tools/common/options.h"
#include "tools/trace/record.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* We must outlive these to write the trace, so the program gets them in our place. */
static const int passed_on[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

const char *run_find_beside(struct arena *arena, const char *installed_folder, const char *name)
{
    const char *const folders[] = {installed_folder, "../lib"};
    char *self = realpath("/proc/self/exe", NULL);
    const char *here = arena_strdup(arena, self ? dirname(self) : ".");

    free(self);
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *path = arena_format(arena, "%s/%s/%s", here, folders[i], name);
        if (access(path, R_OK) == 0)
            return path;
    }
    tool_fail(EXIT_TRACER_FAILED, "cannot find %s in '%s/%s'", name, here, folders[0]);
}

static const char *make_folder(struct arena *arena)
{
    const char *wanted = getenv("TMPDIR");
    const char *parent = wanted && *wanted ? wanted : "/tmp";
    char *folder = arena_format(arena, "%s/ioc-trace-XXXXXX", parent);
    /* The program may change its working folder. */
    char *absolute = mkdtemp(folder) ? realpath(folder, NULL) : NULL;

    if (!absolute)
        tool_fail(EXIT_TRACER_FAILED, "cannot make a folder in '%s': %s", parent, strerror(errno));
    folder = arena_strdup(arena, absolute);
    free(absolute);
    return folder;
}

const char *run_add_layer(struct arena *arena, const char *installed_folder, const char *name)
{
    const char *layer = run_find_beside(arena, installed_folder, name),
               *others = getenv("OPENCL_LAYERS");
    if (strchr(layer, ':'))
        tool_fail(EXIT_TRACER_FAILED, "OPENCL_LAYERS cannot name '%s', which has a colon", layer);

    /* Ours goes first: ocl-icd cuts the variable at its first colon as it reads it, so a child
     * process sees no other. One library cannot be two layers. */
    if (!others || !strstr(others, name))
        setenv("OPENCL_LAYERS",
               others && *others ? arena_format(arena, "%s:%s", layer, others) : layer, true);
    return make_folder(arena);
}

const char *run_prepare(struct arena *arena, unsigned long long contents_each,
                        unsigned long long contents_total)
{
    const char *folder = run_add_layer(arena, INSTALLED_LAYER_FOLDER, LAYER_FILE);
    setenv(TRACE_FOLDER, folder, true);
    setenv(TRACE_CONTENTS_EACH, arena_format(arena, "%llu", contents_each), true);
    setenv(TRACE_CONTENTS_TOTAL, arena_format(arena, "%llu", contents_total), true);
    return folder;
}

void run_fail(const char *program, int error)
{
    tool_fail(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run '%s': %s", program,
              strerror(error));
}

/* Returns an errno. Not posix_spawn, which would not run a script that has no #! line. */
static int start(char *const *words, const sigset_t *mask, pid_t *child)
{
    int channel[2], error = 0;

    if (pipe2(channel, O_CLOEXEC) != 0)
        return errno;
    /* If it was ignored, we would get no status; the program inherits it as we did. */
    void (*inherited)(int) = signal(SIGCHLD, SIG_DFL);
    *child = fork();
    if (*child == 0) {
        signal(SIGCHLD, inherited);
        sigprocmask(SIG_SETMASK, mask, NULL);
        execvp(words[0], words);
        error = errno;
        _exit(write(channel[1], &error, sizeof error) < 0);
    }
    if (*child < 0)
        error = errno;
    close(channel[1]);
    if (*child > 0 && read(channel[0], &error, sizeof error) < 0)
        error = errno;
    close(channel[0]);
    return error;
}

int run_program(char *const *words, int *status)
{
    sigset_t awaited, before;
    pid_t child = 0;

    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(passed_on); i++)
        sigaddset(&awaited, passed_on[i]);
    /* They stay blocked, so that a second Ctrl-C does not lose the trace. */
    sigprocmask(SIG_BLOCK, &awaited, &before);

    int error = start(words, &before, &child);
    while (!error && waitpid(child, status, WNOHANG) == 0) {
        siginfo_t signal;
        /* One from the terminal has reached the program already. */
        if (sigwaitinfo(&awaited, &signal) > 0 && signal.si_signo != SIGCHLD &&
            signal.si_code != SI_KERNEL)
            kill(child, signal.si_signo);
    }
    return error;
}

void run_end_like(int status)
{
    sigset_t fatal;

    if (WIFEXITED(status))
        exit(WEXITSTATUS(status));
    prctl(PR_SET_DUMPABLE, 0); /* our core file would replace the program's */
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(status));
    signal(WTERMSIG(status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    raise(WTERMSIG(status));
    exit(128 + WTERMSIG(status));
}
