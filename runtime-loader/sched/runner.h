/* Threads for tasks that spend their time waiting, and so must not take a worker from the pool. */
#ifndef IOC_RUNTIME_SCHED_RUNNER_H
#define IOC_RUNTIME_SCHED_RUNNER_H

#include "runtime-loader/core/task.h"

/* A runner lasts as long as the process. Returns NULL if memory ran out. */
struct runner *runner_create(void);

/* These three do what the pool's functions of the same names do. */
bool runner_start(struct runner *runner);
void runner_offer(struct runner *runner, struct task *task);
bool runner_withdraw(struct runner *runner, struct task *task);

#endif
