/* The host memory behind a memory object. */
#ifndef IOC_RUNTIME_CORE_STORAGE_H
#define IOC_RUNTIME_CORE_STORAGE_H

#include <stdbool.h>
#include <stddef.h>

struct storage {
    void *base;
    size_t mapped_size; /* zero if `base` is from the heap */
    bool recycles;
};

/* Returns `size` bytes aligned to CPU_ALIGNMENT, or NULL. Large storage that `recycles` is kept
 * for a while when it is freed, since the system takes longer to clear new pages than most kernels
 * take to fill them. */
void *storage_allocate(struct storage *storage, size_t size, bool recycles);
void storage_free(struct storage *storage);

#endif
