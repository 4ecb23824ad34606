/* What the layer keeps for each of a driver's handles. Any thread may use it. */
#ifndef IOC_RUNTIME_LAYER_HANDLES_H
#define IOC_RUNTIME_LAYER_HANDLES_H

#include <pthread.h>
#include <stdbool.h>

struct handles {
    pthread_mutex_t lock;
    void *tree;
};

#define HANDLES_EMPTY {PTHREAD_MUTEX_INITIALIZER, NULL}

/* Returns false if memory ran out. */
bool handles_add(struct handles *all, const void *handle, void *value);

/* Returns NULL if it is not there. */
void *handles_find(struct handles *all, const void *handle);
void handles_remove(struct handles *all, const void *handle);

#endif
