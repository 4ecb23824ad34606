/* The build that is under way. It has a process of its own, so that the server goes on answering,
 * and so that ending that process ends ioc and removes its files. */
#ifndef IOC_TOOLS_GUI_JOB_H
#define IOC_TOOLS_GUI_JOB_H

#include "tools/gui/guard.h"
#include "tools/gui/run_ioc.h"
#include "tools/gui/session.h"

#include <sys/types.h>

/* A zeroed job is idle. */
struct job {
    pid_t worker;
    int result; /* a file in memory */
    unsigned seconds;
    struct token boundary;
    struct MHD_Connection *connection; /* suspended until the job ends */
    struct reply *reply;               /* filled then */
};

/* Cancels any earlier build. `seconds` is the time allowed, or 0 for any. */
void job_start(struct job *job, const struct build *build, unsigned seconds,
               struct MHD_Connection *connection, struct reply *reply);

/* For when the worker has been waited for. The reply is the form of build_run, and `includes`. */
void job_finish(struct job *job, int wait_status, struct session *session);

void job_cancel(struct job *job);

#endif
