/* Each input has a process of its own, so that a crash or a limit loses no other. What they print
 * is held in memory files, and passed on in the order of the inputs. */
#include "ioc/batch.h"

#include "ioc/thread.h"
#include "support/outputs.h"
#include "support/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* Added to a child's exit status if it could not read or write a file. */
    USAGE_FLAG = 64
};

struct job {
    struct request request;
    pid_t child;
    int channels[2]; /* its standard output and standard error */
    struct text printed[2];
    bool is_done;
    enum status status;
};

struct batch {
    struct job *jobs;
    unsigned count, started, finished, reported, failed;
    struct arena *arena;
    struct diag *usage;
    const char *log_path; /* NULL for the console */
    struct text log;
    bool has_usage_error, shows_progress;
    enum status status;
};

static bool plan(struct batch *batch, const struct command_line *line)
{
    for (unsigned i = 0; i < batch->count; i++) {
        struct request *request = &batch->jobs[i].request;
        if (!request_for_one_input(line, i, batch->arena, request, batch->usage))
            return false;
        request->log_is_gathered = true;
        request->force_colour = !request->log_path && serve_wants_colour(STDOUT_FILENO);
        bool writes = request_wants_any(request, PRODUCT_IR, PRODUCT_DEPFILE);
        for (unsigned k = 0; writes && k < i; k++) {
            if (strcmp(request->name, batch->jobs[k].request.name) == 0) {
                diag_error(batch->usage, NOWHERE,
                           "the outputs of '%s' and '%s' would have the same names",
                           line->inputs.items[k], line->inputs.items[i]);
                return false;
            }
        }
    }
    return true;
}

static _Noreturn void become_job(const struct job *job, struct arena *arena)
{
    (void)prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (dup2(job->channels[0], STDOUT_FILENO) < 0 || dup2(job->channels[1], STDERR_FILENO) < 0)
        _exit(STATUS_ERROR | USAGE_FLAG);
    struct diag usage = {0};
    enum status status = serve(&job->request, arena, &usage);
    serve_print_usage("ioc", &usage);
    _exit((int)status | (usage.errors ? USAGE_FLAG : 0));
}

static void finish(struct batch *batch, struct job *job, int exit_status)
{
    for (size_t i = 0; i < COUNT_OF(job->channels); i++) {
        if (job->channels[i] < 0)
            continue;
        (void)process_channel_read(job->channels[i], &job->printed[i]);
        close(job->channels[i]);
    }
    job->is_done = true;
    job->status = (enum status)(exit_status & ~USAGE_FLAG);
    batch->has_usage_error |= (exit_status & USAGE_FLAG) != 0;
    batch->finished++;
}

static void start(struct batch *batch, struct job *job)
{
    job->channels[0] = process_channel_open();
    job->channels[1] = process_channel_open();
    job->child = job->channels[0] < 0 || job->channels[1] < 0 ? -1 : fork();
    if (job->child == 0)
        become_job(job, batch->arena);
    if (job->child < 0) {
        text_format(&job->printed[1], "ioc: error: cannot start a process: %s\n", strerror(errno));
        finish(batch, job, STATUS_ERROR);
    }
}

static void await_any(struct batch *batch)
{
    int status;
    pid_t child = wait(&status);
    for (struct job *job = batch->jobs + batch->reported; job < batch->jobs + batch->started;
         job++) {
        if (job->is_done || job->child != child)
            continue;
        finish(batch, job,
               WIFEXITED(status) ? WEXITSTATUS(status) : (int)serve_failure_status(&job->request));
        if (WIFSIGNALED(status))
            text_format(&job->printed[1], "ioc: error: the compiler was stopped: %s\n",
                        strsignal(WTERMSIG(status)));
    }
}

static void report(struct batch *batch, struct job *job)
{
    const char *input = job->request.inputs.items[0];
    if (!job->request.quiet)
        text_format(&batch->log, "%sInput: %s\n", job == batch->jobs ? "" : "\n", input);
    text_append(&batch->log, job->printed[0].bytes, job->printed[0].length);
    if (!batch->log_path) {
        (void)output_write_all(STDOUT_FILENO, &batch->log);
        text_free(&batch->log);
    }
    if (job->status != STATUS_OK)
        text_format(&job->printed[1], "ioc: error: '%s' failed\n", input);
    (void)output_write_all(STDERR_FILENO, &job->printed[1]);
    text_free(&job->printed[0]);
    text_free(&job->printed[1]);
    if (job->status > batch->status)
        batch->status = job->status;
}

static void run_jobs(struct batch *batch)
{
    unsigned processors = threads_processor_count();
    /* Where SIGCHLD is inherited as ignored, the system throws exit statuses away. */
    (void)signal(SIGCHLD, SIG_DFL);
    while (batch->reported < batch->count) {
        while (batch->started < batch->count && batch->started - batch->finished < processors)
            start(batch, &batch->jobs[batch->started++]);
        if (batch->shows_progress)
            (void)fprintf(stderr, "[%u/%u] inputs done", batch->finished, batch->count);
        if (batch->finished < batch->started)
            await_any(batch);
        if (batch->shows_progress)
            (void)fputs("\r\033[K", stderr);
        while (batch->reported < batch->count && batch->jobs[batch->reported].is_done)
            report(batch, &batch->jobs[batch->reported++]);
    }
}

/* A usage error may be that the log's file is one that an input includes. */
static void write_log(struct batch *batch)
{
    if (batch->has_usage_error)
        (void)output_write_all(STDOUT_FILENO, &batch->log);
    else if (!outputs_write(&(struct output){batch->log_path, &batch->log}, 1, batch->usage) &&
             batch->status == STATUS_OK)
        batch->status = STATUS_ERROR;
    text_free(&batch->log);
}

enum status batch_serve(const struct command_line *line, struct arena *arena, struct diag *usage)
{
    const char *terminal = getenv("TERM");
    struct batch batch = {
        .jobs = ARENA_NEW(arena, struct job, line->inputs.count),
        .count = line->inputs.count,
        .arena = arena,
        .usage = usage,
        .log_path = line->values[OPTION_OUTPUT],
        .shows_progress = !line->values[OPTION_Q] && isatty(STDERR_FILENO) &&
                          !(terminal && strcmp(terminal, "dumb") == 0),
    };
    if (!plan(&batch, line))
        return STATUS_ERROR;
    run_jobs(&batch);
    write_log(&batch);
    return batch.status;
}
