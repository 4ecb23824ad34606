#include "ioc/agenda.h"

#include "ioc/thread.h"

void agenda_add(struct agenda *agenda, struct agenda_task task)
{
    pthread_mutex_lock(&agenda->lock);
    LIST_PUSH(&agenda->arena, agenda->waiting, task);
    pthread_cond_signal(&agenda->changed);
    pthread_mutex_unlock(&agenda->lock);
}

static struct agenda_task take_largest(struct agenda *agenda)
{
    struct agenda_task *tasks = agenda->waiting.items, *largest = tasks;
    for (unsigned i = 1; i < agenda->waiting.count; i++)
        largest = tasks[i].size > largest->size ? &tasks[i] : largest;
    struct agenda_task task = *largest;
    *largest = tasks[--agenda->waiting.count];
    return task;
}

static void *take_tasks(void *argument)
{
    struct agenda *agenda = argument;
    pthread_mutex_lock(&agenda->lock);
    while (agenda->waiting.count || agenda->running) {
        if (!agenda->waiting.count) {
            pthread_cond_wait(&agenda->changed, &agenda->lock);
            continue;
        }
        struct agenda_task task = take_largest(agenda);
        agenda->running++;
        pthread_mutex_unlock(&agenda->lock);
        task.run(agenda, &task);
        pthread_mutex_lock(&agenda->lock);
        agenda->running--;
    }
    pthread_cond_broadcast(&agenda->changed);
    pthread_mutex_unlock(&agenda->lock);
    return NULL;
}

void agenda_finish(struct agenda *agenda, unsigned most_threads)
{
    threads_run(most_threads, take_tasks, agenda);
    arena_free(&agenda->arena);
}
