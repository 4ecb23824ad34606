#include "runtime-loader/sched/runner.h"

#include "runtime-loader/sched/thread.h"

#include <stdlib.h>

struct runner {
    pthread_mutex_t lock;
    pthread_cond_t offered;
    struct task *first;
    bool started;
};

struct runner *runner_create(void)
{
    struct runner *runner = calloc(1, sizeof *runner);
    if (runner) {
        brief_mutex_init(&runner->lock);
        pthread_cond_init(&runner->offered, NULL);
    }
    return runner;
}

static void *run_tasks(void *data)
{
    struct runner *runner = data;
    for (;;) {
        pthread_mutex_lock(&runner->lock);
        while (!runner->first)
            pthread_cond_wait(&runner->offered, &runner->lock);
        struct task *task = runner->first;
        runner->first = task->next;
        pthread_mutex_unlock(&runner->lock);
        task->run(task->data);
    }
    return NULL;
}

bool runner_start(struct runner *runner)
{
    pthread_mutex_lock(&runner->lock);
    if (!runner->started)
        runner->started = thread_start("ioc-gpu", run_tasks, runner);
    bool started = runner->started;
    pthread_mutex_unlock(&runner->lock);
    return started;
}

/* Returns the link that points to `task`, or the empty one at the end. */
static struct task **find(struct runner *runner, const struct task *task)
{
    struct task **link = &runner->first;
    while (*link && *link != task)
        link = &(*link)->next;
    return link;
}

void runner_offer(struct runner *runner, struct task *task)
{
    pthread_mutex_lock(&runner->lock);
    task->next = NULL;
    *find(runner, NULL) = task;
    pthread_mutex_unlock(&runner->lock);
    pthread_cond_signal(&runner->offered);
}

bool runner_withdraw(struct runner *runner, struct task *task)
{
    pthread_mutex_lock(&runner->lock);
    struct task **link = find(runner, task);
    bool found = *link;
    if (found)
        *link = task->next;
    pthread_mutex_unlock(&runner->lock);
    return found;
}
