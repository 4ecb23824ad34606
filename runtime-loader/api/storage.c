#include "runtime-loader/api/storage.h"

#include "container/cpu_abi.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    PAGE = 4096,
    HUGE_PAGE = 2 << 20,
    STAGGERED_SIZE = 32768,
    STAGGER_POSITIONS = 16,
    STAGGER_STEP = 5 * CPU_ALIGNMENT,
    /* Kernels that read a little outside a buffer work on GPUs, so they exist. */
    MARGIN = CPU_ALIGNMENT
};

static size_t round_up(size_t value, size_t unit)
{
    return (value + unit - 1) / unit * unit;
}

/* Kernels walk several buffers at the same index. If all started at the same place in a page,
 * their lines would compete for one cache set, and loads would falsely depend on stores. */
static size_t next_stagger(size_t step)
{
    static atomic_uint counter;
    return atomic_fetch_add(&counter, 1) % STAGGER_POSITIONS * step;
}

static char *map_huge_pages(struct storage *storage, size_t size)
{
    /* A last piece of less than half a huge page stays on small ones. */
    size_t used =
        size % HUGE_PAGE < HUGE_PAGE / 2 ? round_up(size, PAGE) : round_up(size, HUGE_PAGE);
    char *base =
        mmap(NULL, used + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED)
        return NULL;
    *storage = (struct storage){base, used + HUGE_PAGE};
    char *start = base + (-(uintptr_t)base & (HUGE_PAGE - 1));
    madvise(start, used, MADV_HUGEPAGE);
    return start;
}

void *storage_allocate(struct storage *storage, size_t size)
{
    *storage = (struct storage){0};
    if (size >= HUGE_PAGE / 2) {
        /* Huge pages keep more address bits, so the outer caches need the stagger too. */
        size_t before = MARGIN + next_stagger(PAGE + STAGGER_STEP);
        char *start = map_huge_pages(storage, before + size + MARGIN);
        return start ? start + before : NULL;
    }
    size_t before = MARGIN + (size >= STAGGERED_SIZE ? next_stagger(STAGGER_STEP) % PAGE : 0);
    size_t alignment = size >= STAGGERED_SIZE ? PAGE : CPU_ALIGNMENT;
    storage->base = aligned_alloc(alignment, round_up(before + size + MARGIN, alignment));
    return storage->base ? (char *)storage->base + before : NULL;
}

void storage_free(struct storage *storage)
{
    if (storage->mapped_size)
        munmap(storage->base, storage->mapped_size);
    else
        free(storage->base);
}
