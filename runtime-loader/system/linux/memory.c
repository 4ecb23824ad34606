#include "runtime-loader/system/memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void *map(size_t size, int flags)
{
    void *base =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    return base == MAP_FAILED ? NULL : base;
}

void *pages_map(size_t size)
{
    return map(size, 0);
}

void *pages_map_sparse(size_t size)
{
    return map(size, MAP_NORESERVE);
}

void pages_unmap(void *base, size_t size)
{
    munmap(base, size);
}

void pages_offer(void *base, size_t size)
{
    madvise(base, size, MADV_FREE);
}

void pages_prefer_huge(void *start, size_t size)
{
    madvise(start, size, MADV_HUGEPAGE);
}

void aligned_free(void *memory)
{
    free(memory);
}

uint64_t physical_memory(void)
{
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}
