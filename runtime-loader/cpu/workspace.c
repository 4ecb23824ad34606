#include "runtime-loader/cpu/workspace.h"

#include "runtime-loader/system/memory.h"

#include <pthread.h>
#include <stdint.h>

enum {
    /* Only the pages that a kernel touches take memory, so growth can be generous. */
    GROWTH_UNIT = 1 << 20,
    /* Kernels that stray a little outside their local memory work on GPUs, so they exist. */
    MARGIN = 16384,
    LEAST_PAGE = 4096
};

struct workspace {
    char *start;
    size_t size;
    size_t present; /* so many bytes have been written, from the margin before it on */
};

static _Thread_local struct workspace own;
static pthread_key_t exit_key;
static bool has_exit_key;

static void unmap(void *data)
{
    struct workspace *workspace = data;
    if (workspace->start)
        pages_unmap(workspace->start - MARGIN, MARGIN + workspace->size + MARGIN);
    *workspace = (struct workspace){0};
}

static void create_exit_key(void)
{
    has_exit_key = pthread_key_create(&exit_key, unmap) == 0;
}

static bool grow(size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_exit_key);
    if (size > SIZE_MAX / 2 || !has_exit_key || pthread_setspecific(exit_key, &own) != 0)
        return false;

    size = (size / GROWTH_UNIT + 1) * GROWTH_UNIT;
    char *base = pages_map_sparse(MARGIN + size + MARGIN);
    if (!base)
        return false;
    unmap(&own);
    own = (struct workspace){base + MARGIN, size, 0};
    return true;
}

/* Lanes that are off point at local memory that no one has used, or just outside it, as in
 * `if (id >= n) sums[id - n]`. A masked access to a page that is not present is very slow. */
bool cpu_workspace_reserve(size_t size, size_t local_size)
{
    if ((!own.start || size > own.size) && !grow(size))
        return false;
    for (; local_size && own.present < MARGIN + local_size + MARGIN; own.present += LEAST_PAGE)
        (own.start - MARGIN)[own.present] = 0;
    return true;
}

char *cpu_workspace(void)
{
    return own.start;
}
