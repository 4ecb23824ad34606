/* Whole pages, which start as zeros. */
#ifndef IOC_RUNTIME_SYSTEM_MEMORY_H
#define IOC_RUNTIME_SYSTEM_MEMORY_H

#include <stddef.h>
#include <stdint.h>

/* Both return NULL on failure. The second is for room of which little may ever be touched. */
void *pages_map(size_t size);
void *pages_map_sparse(size_t size);
void pages_unmap(void *base, size_t size);

/* The system may take the pages back if it runs short, and their contents are then lost. */
void pages_offer(void *base, size_t size);
void pages_prefer_huge(void *start, size_t size);

/* For what aligned_alloc() returns. */
void aligned_free(void *memory);

/* The machine's, in bytes. */
uint64_t physical_memory(void);

#endif
