#include "runtime-loader/api/svm.h"

#include "container/cpu_abi.h"

#include <search.h>

enum {
    GRAIN_FLAGS = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS,
    /* A bound below this is too small to matter, and not worth a walk to lower. */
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

/* The functions from here to add() need the lock. */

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

static bool add(cl_mem memory)
{
    pthread_mutex_lock(&lock);
    bool added = tsearch(memory, &allocations, compare_allocations);
    if (added && memory->size > atomic_load(&size_bound))
        atomic_store(&size_bound, memory->size);
    pthread_mutex_unlock(&lock);
    return added;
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

static bool are_valid_flags(cl_svm_mem_flags flags)
{
    return !(flags & ~(cl_svm_mem_flags)(KERNEL_ACCESS_FLAGS | GRAIN_FLAGS)) &&
           memory_flags_are_valid(flags & KERNEL_ACCESS_FLAGS) &&
           (flags & GRAIN_FLAGS) != CL_MEM_SVM_ATOMICS;
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    cl_device_id cpu = object_is(context, OBJECT_CONTEXT) ? memory_cpu_of(context) : NULL;
    if (!cpu || !are_valid_flags(flags) || size == 0 || size > cpu->max_buffer_size ||
        (alignment && CPU_ALIGNMENT % alignment != 0))
        return NULL;
    cl_mem memory = memory_create(context, CL_MEM_OBJECT_BUFFER, flags & KERNEL_ACCESS_FLAGS, size);
    if (!memory)
        return NULL;
    memory->is_svm = true;
    if (memory_allocate(memory) == CL_SUCCESS && add(memory))
        return memory->data;
    clReleaseMemObject(memory);
    return NULL;
}

void clSVMFree(cl_context context, void *svm_pointer)
{
    pthread_mutex_lock(&lock);
    cl_mem memory = find(context, svm_pointer);
    bool is_allocation = memory && memory->data == svm_pointer;
    if (is_allocation)
        remove_allocation(memory);
    pthread_mutex_unlock(&lock);
    if (is_allocation)
        clReleaseMemObject(memory);
    else if (svm_pointer && object_is(context, OBJECT_CONTEXT))
        context_report(context, "clSVMFree was given a pointer that clSVMAlloc did not return");
}
