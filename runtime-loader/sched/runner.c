#include "runtime-loader/sched/runner.h"

#include "runtime-loader/sched/thread.h"

#include <stdlib.h>

struct runner {
    pthread_mutex_t lock;
    pthread_cond_t offered;
    struct task_list tasks;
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
        while (!runner->tasks.first)
            condition_idle(&runner->offered, &runner->lock);
        struct task *task = runner->tasks.first;
        task_remove(&runner->tasks, task);
        pthread_mutex_unlock(&runner->lock);
        task->run(task->data);
    }
    return NULL;
}

bool runner_start(struct runner *runner)
{
    pthread_mutex_lock(&runner->lock);
    if (!runner->started)
        runner->started = thread_start("ioc-gpu", process_processors(), run_tasks, runner);
    bool started = runner->started;
    pthread_mutex_unlock(&runner->lock);
    return started;
}

void runner_offer(struct runner *runner, struct task *task)
{
    pthread_mutex_lock(&runner->lock);
    task_append(&runner->tasks, task);
    pthread_mutex_unlock(&runner->lock);
    pthread_cond_signal(&runner->offered);
}

bool runner_withdraw(struct runner *runner, struct task *task)
{
    pthread_mutex_lock(&runner->lock);
    bool found = task_remove(&runner->tasks, task);
    pthread_mutex_unlock(&runner->lock);
    return found;
}
