/* The host memory behind a memory object. */
#ifndef IOC_RUNTIME_CORE_STORAGE_H
#define IOC_RUNTIME_CORE_STORAGE_H

#include <stdbool.h>
#include <stddef.h>

struct storage {
    void *base;
    size_t mapped_size; /* zero if `base` is from the heap */
};

/* Returns `size` bytes aligned to CPU_ALIGNMENT, or NULL. Large storage is kept for a while when it
 * is freed, since the system takes longer over new pages than most kernels take to fill them.
 * Programs count on the zeros in such pages, and get them if it `clears`. */
void *storage_allocate(struct storage *storage, size_t size, bool clears);
void storage_free(struct storage *storage);

#endif
