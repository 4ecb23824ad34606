#include "tools/lsp/worker.h"

#include "support/outputs.h"
#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

double worker_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static _Noreturn void run(json_t *(*work)(const void *), const void *argument, int console,
                          int result_pipe)
{
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* The source could include /dev/stdin, and nothing but the server may touch the protocol. */
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing < 0 || dup2(nothing, STDIN_FILENO) < 0 || dup2(console, STDOUT_FILENO) < 0 ||
        dup2(console, STDERR_FILENO) < 0)
        _exit(EXIT_FAILURE);
    struct text text = {json_dumps(work(argument), JSON_COMPACT | JSON_ENCODE_ANY), 0, 0};
    text.length = text.bytes ? strlen(text.bytes) : 0;
    _exit(output_write_all(result_pipe, &text));
}

bool worker_start(struct worker *worker, json_t *(*work)(const void *), const void *argument,
                  unsigned seconds)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    int console = process_channel_open();
    pid_t pid = console < 0 || fcntl(ends[0], F_SETFL, O_NONBLOCK) != 0 ? -1 : fork();
    if (pid == 0)
        run(work, argument, console, ends[1]);
    close(ends[1]);
    if (pid > 0) {
        *worker = (struct worker){pid, ends[0], console, {0}, worker_now() + seconds};
        return true;
    }
    close(ends[0]);
    if (console >= 0)
        close(console);
    return false;
}

bool worker_has_ended(struct worker *worker)
{
    char block[1 << 16];
    ssize_t count;
    while ((count = read(worker->result_pipe, block, sizeof block)) > 0)
        text_append(&worker->result, block, (size_t)count);
    return count == 0 || errno != EAGAIN || worker_now() >= worker->deadline;
}

json_t *worker_finish(struct worker *worker, struct text *failure)
{
    json_t *result = json_loadb(worker->result.bytes, worker->result.length,
                                JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    if (!result && (!process_channel_read(worker->console, failure) || !failure->length))
        text_format(failure, worker_now() >= worker->deadline
                                 ? "the compiler took too long, and was stopped"
                                 : "the compiler was killed");
    worker_stop(worker);
    return result;
}

void worker_stop(struct worker *worker)
{
    if (!worker->pid)
        return;
    (void)kill(worker->pid, SIGKILL);
    (void)waitpid(worker->pid, NULL, 0);
    close(worker->result_pipe);
    close(worker->console);
    text_free(&worker->result);
    *worker = (struct worker){0};
}
