/* When workers start and stop: diagnostics after a pause in typing, and requests in turn. */
#ifndef IOC_TOOLS_LSP_SCHEDULE_H
#define IOC_TOOLS_LSP_SCHEDULE_H

#include "tools/lsp/job.h"
#include "tools/lsp/transport.h"

#include <poll.h>

enum {
    MOST_CHECKS = 4, /* at one time */
    MOST_WORKERS = MOST_CHECKS + 1
};

/* A request that a worker must answer. */
struct question {
    struct question *next;
    json_t *id, *params;
    json_t *(*work)(const void *job);
    const struct document *document;
    bool is_stale; /* its document has changed since */
};

struct schedule {
    struct transport *transport;
    struct job job; /* what all jobs have in common */
    struct document *documents;
    struct question *questions; /* oldest first */
    struct worker answerer;     /* of the first */
};

/* Renews the diagnostics of `document` and of all that depend on it. */
void schedule_change(struct schedule *schedule, struct document *document);
/* Renews all diagnostics. */
void schedule_all(struct schedule *schedule);
/* Ends all work on diagnostics. */
void schedule_none(struct schedule *schedule);
/* Ends all work on `document`, clears its diagnostics and frees it. */
void schedule_close(struct schedule *schedule, struct document *document);

/* `id` and `params` are borrowed. */
void schedule_ask(struct schedule *schedule, struct question question);
void schedule_cancel(struct schedule *schedule, const json_t *id);

/* Delivers what is finished, and starts what is due. */
void schedule_advance(struct schedule *schedule);

/* Fills MOST_WORKERS of `waits`. Returns how long poll may wait, in milliseconds, or -1. */
int schedule_waits(const struct schedule *schedule, struct pollfd *waits);

#endif
