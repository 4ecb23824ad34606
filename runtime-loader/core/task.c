#include "runtime-loader/core/task.h"

#include <stddef.h>

void task_append(struct task_list *list, struct task *task)
{
    task->previous = list->last;
    task->next = NULL;
    atomic_store_explicit(&task->ticket, ++list->tickets, memory_order_relaxed);
    *(list->last ? &list->last->next : &list->first) = task;
    list->last = task;
}

bool task_remove(struct task_list *list, struct task *task)
{
    if (atomic_load_explicit(&task->ticket, memory_order_relaxed) == 0)
        return false;
    *(task->previous ? &task->previous->next : &list->first) = task->next;
    *(task->next ? &task->next->previous : &list->last) = task->previous;
    atomic_store_explicit(&task->ticket, 0, memory_order_relaxed);
    return true;
}
