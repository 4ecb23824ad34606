/* Work for one thread, and lists of it. Whoever owns a list has a lock for it. */
#ifndef IOC_RUNTIME_CORE_TASK_H
#define IOC_RUNTIME_CORE_TASK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct task {
    void (*run)(void *data);
    void *data;

    struct task *previous, *next;
    _Atomic uint64_t ticket; /* zero unless it is on a list; may be read without the lock */
};

struct task_list {
    struct task *first, *last;
    uint64_t tickets;
};

void task_append(struct task_list *list, struct task *task);

/* Returns false if the task was not on the list. */
bool task_remove(struct task_list *list, struct task *task);

#endif
