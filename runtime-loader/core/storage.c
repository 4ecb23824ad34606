#include "runtime-loader/core/storage.h"

#include "container/cpu_abi.h"
#include "runtime-loader/system/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE = 4096,
    HUGE_PAGE = 2 << 20,
    STAGGERED_SIZE = 32768,
    STAGGER_POSITIONS = 16,
    STAGGER_STEP = 5 * CPU_ALIGNMENT,
    /* Kernels that read a little outside a buffer work on GPUs, so they exist. */
    MARGIN = CPU_ALIGNMENT,
    MAX_SPARES = 16,
    MOST_CLEARED = 128 << 20, /* new pages are cleared by all threads, and only if they are used */
    SPARE_SHARE = 16 /* spares take at most one part in this many of the machine's memory */
};

/* Mappings that were freed, oldest first. */
static pthread_mutex_t spare_lock = PTHREAD_MUTEX_INITIALIZER;
static struct storage spares[MAX_SPARES];
static size_t spare_count, spare_bytes;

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

/* Needs the lock. */
static struct storage remove_spare(size_t index)
{
    struct storage spare = spares[index];
    memmove(&spares[index], &spares[index + 1], (--spare_count - index) * sizeof spare);
    spare_bytes -= spare.mapped_size;
    return spare;
}

/* Needs the lock. */
static void trim_spares(size_t count, size_t bytes)
{
    while (spare_count > count || spare_bytes > bytes) {
        struct storage oldest = remove_spare(0);
        pages_unmap(oldest.base, oldest.mapped_size);
    }
}

/* Takes the newest that is not too wasteful: it is the likeliest to be in the cache. */
static bool take_spare(struct storage *storage, size_t size)
{
    pthread_mutex_lock(&spare_lock);
    size_t i = spare_count;
    while (i > 0 &&
           (spares[i - 1].mapped_size < size || spares[i - 1].mapped_size > size + size / 2))
        i--;
    if (i > 0)
        *storage = remove_spare(i - 1);
    pthread_mutex_unlock(&spare_lock);
    return i > 0;
}

static bool keep_spare(const struct storage *storage)
{
    size_t limit = physical_memory() / SPARE_SHARE;
    if (storage->mapped_size > limit)
        return false;
    pages_offer(storage->base, storage->mapped_size);
    pthread_mutex_lock(&spare_lock);
    trim_spares(MAX_SPARES - 1, limit - storage->mapped_size);
    spares[spare_count++] = *storage;
    spare_bytes += storage->mapped_size;
    pthread_mutex_unlock(&spare_lock);
    return true;
}

static void drop_spares(void)
{
    pthread_mutex_lock(&spare_lock);
    trim_spares(0, 0);
    pthread_mutex_unlock(&spare_lock);
}

static bool map_pages(struct storage *storage, size_t size)
{
    void *base = pages_map(size);
    if (!base)
        return false;
    storage->base = base;
    storage->mapped_size = size;
    return true;
}

static char *map_huge_pages(struct storage *storage, size_t size, bool clears)
{
    /* A last piece of less than half a huge page stays on small ones. */
    size_t used =
        size % HUGE_PAGE < HUGE_PAGE / 2 ? round_up(size, PAGE) : round_up(size, HUGE_PAGE);
    size_t mapped = used + HUGE_PAGE;
    bool is_spare = (!clears || size <= MOST_CLEARED) && take_spare(storage, mapped);
    if (!is_spare && !map_pages(storage, mapped)) {
        drop_spares();
        if (!map_pages(storage, mapped))
            return NULL;
    }
    char *start = (char *)storage->base + (-(uintptr_t)storage->base & (HUGE_PAGE - 1));
    pages_prefer_huge(start, used);
    if (is_spare && clears)
        memset(start, 0, size);
    return start;
}

void *storage_allocate(struct storage *storage, size_t size, bool clears)
{
    *storage = (struct storage){0};
    if (size >= HUGE_PAGE / 2) {
        /* Huge pages keep more address bits, so the outer caches need the stagger too. */
        size_t step = PAGE + STAGGER_STEP;
        /* With room for any stagger, a spare suits the next object of its size. */
        char *start =
            map_huge_pages(storage, MARGIN + STAGGER_POSITIONS * step + size + MARGIN, clears);
        return start ? start + MARGIN + next_stagger(step) : NULL;
    }
    size_t before = MARGIN + (size >= STAGGERED_SIZE ? next_stagger(STAGGER_STEP) % PAGE : 0);
    size_t alignment = size >= STAGGERED_SIZE ? PAGE : CPU_ALIGNMENT;
    storage->base = aligned_alloc(alignment, round_up(before + size + MARGIN, alignment));
    return storage->base ? (char *)storage->base + before : NULL;
}

void storage_free(struct storage *storage)
{
    if (!storage->mapped_size)
        aligned_free(storage->base);
    else if (!keep_spare(storage))
        pages_unmap(storage->base, storage->mapped_size);
}
