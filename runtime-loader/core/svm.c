#include "runtime-loader/core/svm.h"

#include <search.h>

/* A bound below this is too small to matter, and not worth a walk to lower. */
enum {
    SIGNIFICANT_SIZE = 64 << 20
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *allocations; /* a tree of cl_mem, by address */
static atomic_size_t size_bound;

/* Storage has margins, so the end of one allocation is never the start of another. */
static int compare_address(const void *address, const void *allocation)
{
    const struct _cl_mem *memory = allocation;
    uintptr_t start = (uintptr_t)memory->data;
    return (uintptr_t)address < start ? -1 : (uintptr_t)address - start > memory->size;
}

static int compare_allocations(const void *a, const void *b)
{
    return compare_address(((const struct _cl_mem *)a)->data, b);
}

/* The functions from here to svm_add() need the lock. */

static cl_mem find(cl_context context, const void *pointer)
{
    cl_mem *node = tfind(pointer, &allocations, compare_address);
    return node && (*node)->context == context ? *node : NULL;
}

static void note_size(const void *node, VISIT visit, void *data)
{
    (void)visit;
    size_t size = (*(const cl_mem *)node)->size, *largest = data;
    if (size > *largest)
        *largest = size;
}

static void remove_allocation(cl_mem memory)
{
    tdelete(memory, &allocations, compare_allocations);
    if (memory->size < SIGNIFICANT_SIZE)
        return;
    size_t largest = 0;
    twalk_r(allocations, note_size, &largest);
    atomic_store(&size_bound, largest);
}

bool svm_add(cl_mem memory)
{
    pthread_mutex_lock(&lock);
    bool added = tsearch(memory, &allocations, compare_allocations);
    if (added && memory->size > atomic_load(&size_bound))
        atomic_store(&size_bound, memory->size);
    pthread_mutex_unlock(&lock);
    return added;
}

cl_mem svm_remove(cl_context context, const void *pointer)
{
    pthread_mutex_lock(&lock);
    cl_mem memory = find(context, pointer);
    bool is_allocation = memory && memory->data == pointer;
    if (is_allocation)
        remove_allocation(memory);
    pthread_mutex_unlock(&lock);
    return is_allocation ? memory : NULL;
}

cl_mem svm_hold(cl_context context, const void *pointer, size_t *offset)
{
    pthread_mutex_lock(&lock);
    cl_mem memory = find(context, pointer);
    if (memory) {
        object_hold(memory);
        *offset = (const char *)pointer - memory->data;
    }
    pthread_mutex_unlock(&lock);
    return memory;
}

size_t svm_size_bound(void)
{
    return atomic_load_explicit(&size_bound, memory_order_relaxed);
}
