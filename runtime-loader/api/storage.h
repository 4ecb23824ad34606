/* The host memory behind a buffer. */
#ifndef IOC_RUNTIME_API_STORAGE_H
#define IOC_RUNTIME_API_STORAGE_H

#include <stddef.h>

struct storage {
    void *base;
    size_t mapped_size; /* zero if `base` is from the heap */
};

/* Returns `size` bytes aligned to CPU_ALIGNMENT, or NULL. */
void *storage_allocate(struct storage *storage, size_t size);
void storage_free(struct storage *storage);

#endif
