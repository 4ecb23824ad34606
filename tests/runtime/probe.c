/* Kernels written by hand to container/cpu_abi.h. They see what OpenCL C cannot: how the runtime
 * calls them. They also keep the runtime's tests apart from the compiler. */
#include "tests/runtime/probe.h"

#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <xmmintrin.h>

#define ENTRY(name)                                                                                \
    static void name(const void *args, const struct cpu_launch *launch, void *local,               \
                     void *scratch, uint64_t first, uint64_t end)
#define KERNEL(name) const struct cpu_kernel name##_kernel __asm__(CPU_KERNEL_PREFIX #name)

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,misc-use-internal-linkage)

struct buffer_and_int {
    atomic_int *buffer;
    int value;
};

static volatile char tag_text[] = PROBE_TAG_MARK "?";

ENTRY(tag)
{
    **(int *const *)args = (unsigned char)tag_text[sizeof PROBE_TAG_MARK - 1];
}

ENTRY(report)
{
    if (first != 0)
        return;
    const struct report_args *given = args;
    uintptr_t addresses = (uintptr_t)args | (uintptr_t)local | (uintptr_t)scratch;
    *given->out = (struct report){.launch = *launch,
                                  .local_to_scratch = (char *)scratch - (char *)local,
                                  .misalignment = addresses % CPU_ALIGNMENT,
                                  .mxcsr = _mm_getcsr()};
    memcpy(&given->out->args, given, offsetof(struct report_args, second_local) + 8);
}

ENTRY(report_vector)
{
    report(args, launch, local, scratch, first, end);
    if (first == 0)
        ((const struct report_args *)args)->out->used_vector_entry = 1;
}

/* Adds the value to one element for each group, by way of the thread's own memory. */
ENTRY(add)
{
    const struct buffer_and_int *given = args;
    volatile uint64_t *own = scratch;
    for (uint64_t group = first; group < end; group++) {
        *own = group;
        atomic_fetch_add(&given->buffer[*own], given->value);
    }
}

/* Notes where each call starts. */
ENTRY(fused)
{
    (*(int *const *)args)[first] = (int)(end - first);
}

/* Counts itself in, and waits until the count reaches the value. */
ENTRY(meet)
{
    const struct buffer_and_int *given = args;
    atomic_fetch_add(given->buffer, 1);
    while (atomic_load(given->buffer) < given->value)
        sched_yield();
}

/* Notes the processor on which each group runs. */
ENTRY(place)
{
    for (uint64_t group = first; group < end; group++)
        (*(int *const *)args)[group] = sched_getcpu();
}

/* Touches both ends of a megabyte of scratch memory for each work-item. */
ENTRY(hungry)
{
    volatile char *memory = scratch;
    uint64_t last = (launch->local_size[0] << 20) - 1;
    memory[0] = 3;
    memory[last] = 4;
    **(int *const *)args = memory[0] + memory[last];
}

KERNEL(tag) = {tag, tag, UINT64_MAX, 0, 0, 1, 0};
KERNEL(report) = {report_vector, report, PROBE_BUFFER_LIMIT, 0, 0, PROBE_STEP, 0};
KERNEL(add) = {add, add, UINT64_MAX, 8, 0, PROBE_STEP, 0};
KERNEL(fused) = {fused, fused, UINT64_MAX, 0, 0, PROBE_STEP, CPU_KERNEL_FUSES_GROUPS};
KERNEL(meet) = {meet, meet, UINT64_MAX, 0, 0, 1, 0};
KERNEL(hungry) = {hungry, hungry, UINT64_MAX, 0, 1 << 20, 1, 0};
KERNEL(insatiable) = {tag, tag, UINT64_MAX, 1ULL << 60, 0, 1, 0};
KERNEL(place) = {place, place, UINT64_MAX, 0, 0, 1, 0};
KERNEL(fixed) = {tag, tag, UINT64_MAX, 0, 0, 1, 0};

// NOLINTEND(misc-unused-parameters,misc-use-internal-linkage)
