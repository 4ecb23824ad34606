#include "tools/gui/job.h"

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

static _Noreturn void become_worker(const struct job *job, const struct build *build)
{
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    (void)signal(SIGALRM, SIG_DFL);
    alarm(job->seconds);
    /* A connection stays open while any process holds its socket. */
    dup2(job->result, STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);

    struct text included = {0}, form = {0};
    build_run(build, job->boundary.digits, &included, &form);
    text_append(&included, "\0", 1);
    bool failed =
        output_write_all(STDOUT_FILENO, &included) || output_write_all(STDOUT_FILENO, &form);
    _exit(failed ? EXIT_FAILURE : EXIT_SUCCESS);
}

void job_start(struct job *job, const struct build *build, unsigned seconds,
               struct MHD_Connection *connection, struct reply *reply)
{
    job_cancel(job);
    struct job next = {0, process_channel_open(), seconds, token_create(), connection, reply};
    next.worker = next.result < 0 ? -1 : fork();
    if (next.worker == 0)
        become_worker(&next, build);
    if (next.worker > 0) {
        *job = next;
        MHD_suspend_connection(connection);
        return;
    }
    *reply = reply_message(MHD_HTTP_INTERNAL_SERVER_ERROR, "Cannot start the build: %s.",
                           strerror(errno));
    if (next.result >= 0)
        close(next.result);
}

static void answer(struct job *job, struct reply reply)
{
    *job->reply = reply;
    MHD_resume_connection(job->connection);
    close(job->result);
    *job = (struct job){0};
}

/* The worker's result is the list of included files, which only we can number, and then its form.
 */
static struct text complete_form(const struct job *job, const struct text *result,
                                 struct session *session)
{
    struct text includes = {0}, form = {0};
    const char *rest = session_add_includes(session, result, &includes);
    form_add_part(&form, job->boundary.digits, "includes", includes.bytes, includes.length);
    text_append(&form, rest, result->length - (size_t)(rest - result->bytes));
    text_free(&includes);
    return form;
}

static struct reply outcome(const struct job *job, int wait_status, struct session *session)
{
    if (WIFSIGNALED(wait_status) && WTERMSIG(wait_status) == SIGALRM)
        return reply_message(MHD_HTTP_GATEWAY_TIMEOUT,
                             "The build was stopped after %u s; -timeout sets that limit.",
                             job->seconds);
    struct text result = {0};
    if (wait_status != 0 || !process_channel_read(job->result, &result)) {
        text_free(&result);
        return reply_message(MHD_HTTP_INTERNAL_SERVER_ERROR, "The build ended early: %s.",
                             WIFSIGNALED(wait_status) ? strsignal(WTERMSIG(wait_status))
                                                      : "there is no room for its results");
    }
    struct text form = complete_form(job, &result, session);
    text_free(&result);
    char type[80];
    (void)snprintf(type, sizeof type, "multipart/form-data; boundary=%s", job->boundary.digits);
    return reply_bytes(MHD_HTTP_OK, type, &form);
}

void job_finish(struct job *job, int wait_status, struct session *session)
{
    answer(job, outcome(job, wait_status, session));
}

void job_cancel(struct job *job)
{
    if (!job->worker)
        return;
    kill(job->worker, SIGKILL);
    (void)waitpid(job->worker, NULL, 0);
    answer(job, reply_message(MHD_HTTP_GONE, "The build was cancelled."));
}
