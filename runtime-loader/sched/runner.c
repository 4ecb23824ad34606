#include "runtime-loader/sched/runner.h"

#include "runtime-loader/sched/pool.h"
#include "runtime-loader/system/thread.h"

#include <stdlib.h>

/* With more than one, a copy in one queue need not wait for the kernels of two others. */
enum {
    THREADS = 3,
    /* A thread that offers a command and then waits for it is quickest if it runs it by itself. */
    GRACE_NS = 3000
};

struct runner {
    pthread_mutex_t lock;
    pthread_cond_t offered;
    struct task_list tasks;
    atomic_uint offers;
    bool has_spinner;
    unsigned threads;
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

/* Waking a thread takes as long as a short launch. Needs the lock, and releases it meanwhile. */
static void spin(struct runner *runner)
{
    unsigned offers = runner->offers;
    runner->has_spinner = true;
    pthread_mutex_unlock(&runner->lock);
    for (uint64_t end = clock_now() + POOL_SPIN_NS; runner->offers == offers && clock_now() < end;)
        spin_pause();
    for (uint64_t end = clock_now() + GRACE_NS; clock_now() < end;)
        spin_pause();
    pthread_mutex_lock(&runner->lock);
    runner->has_spinner = false;
}

static void *run_tasks(void *data)
{
    struct runner *runner = data;
    for (;;) {
        pthread_mutex_lock(&runner->lock);
        for (unsigned seen = runner->offers - 1; !runner->tasks.first;) {
            bool spins = seen != runner->offers && !runner->has_spinner && processor_count() > 1;
            seen = runner->offers;
            if (spins)
                spin(runner);
            else
                condition_idle(&runner->offered, &runner->lock);
        }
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
    while (runner->threads < THREADS &&
           thread_start("ioc-gpu", process_processors(), run_tasks, runner))
        runner->threads++;
    bool started = runner->threads;
    pthread_mutex_unlock(&runner->lock);
    return started;
}

void runner_offer(struct runner *runner, struct task *task)
{
    pthread_mutex_lock(&runner->lock);
    bool wakes = !runner->has_spinner || runner->tasks.first;
    task_append(&runner->tasks, task);
    runner->offers++;
    pthread_mutex_unlock(&runner->lock);
    if (wakes)
        pthread_cond_signal(&runner->offered);
}

bool runner_withdraw(struct runner *runner, struct task *task)
{
    pthread_mutex_lock(&runner->lock);
    bool found = task_remove(&runner->tasks, task);
    pthread_mutex_unlock(&runner->lock);
    return found;
}
