/* A process for one job. Clang runs only there, so a crash, a hang or stale work ends with it. */
#ifndef IOC_TOOLS_LSP_WORKER_H
#define IOC_TOOLS_LSP_WORKER_H

#include "support/text.h"

#include <jansson.h>
#include <sys/types.h>

/* A zeroed one is idle. */
struct worker {
    pid_t pid;
    int result_pipe; /* to poll */
    int console;     /* what it printed */
    struct text result;
    double deadline;
};

/* Seconds on a clock that never goes back. */
double worker_now(void);

/* `work` sees this process as it is now. Returns false, with errno set, if it could not start. */
bool worker_start(struct worker *worker, json_t *(*work)(const void *), const void *argument,
                  unsigned seconds);

/* Takes what has arrived. Returns true once the worker has ended or its time is up. */
bool worker_has_ended(struct worker *worker);

/* Makes it idle. Returns its result, or NULL after saying why there is none in `failure`. */
json_t *worker_finish(struct worker *worker, struct text *failure);

/* Makes it idle, if it is not. */
void worker_stop(struct worker *worker);

#endif
