/* Tasks that threads take, largest first, while those that run may add more. */
#ifndef IOC_IOC_AGENDA_H
#define IOC_IOC_AGENDA_H

#include "support/arena.h"

#include <pthread.h>
#include <stdint.h>

struct agenda;

struct agenda_task {
    void (*run)(struct agenda *agenda, const struct agenda_task *task);
    void *subject;
    unsigned number, part;
    uint64_t size; /* a guide to its time, and to that of the tasks that it will add */
};

struct agenda {
    void *user;
    struct arena arena;
    LIST(struct agenda_task) waiting;
    unsigned running;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

#define AGENDA_INIT(its_user)                                                                      \
    {.user = (its_user), .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER}

void agenda_add(struct agenda *agenda, struct agenda_task task);

/* Runs every task, on at most so many threads, and frees the agenda's memory. */
void agenda_finish(struct agenda *agenda, unsigned most_threads);

#endif
