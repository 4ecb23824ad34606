/* The memory objects, samplers and device queues that exist. Kernel arguments are untyped, and a
 * kernel does not keep its arguments alive, so these handles must be checked without being read. */
#ifndef IOC_RUNTIME_CORE_LIVE_H
#define IOC_RUNTIME_CORE_LIVE_H

#include "runtime-loader/core/object.h"

/* Lies in the object. */
struct live_entry {
    struct live_entry *next;
    void *handle;
};

void live_add(struct live_entry *entry, void *handle);
void live_remove(const struct live_entry *entry);

/* Takes a hold on `handle`, which may be any value at all, if it is an object of this kind. */
bool live_hold(void *handle, enum object_kind kind);

#endif
