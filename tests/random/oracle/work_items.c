/* Run a launch plainly: one group at a time, with a fibre for each work-item.
 *
 * A fibre runs until it ends, meets a barrier or spins. Groups and work-items go from last to
 * first, so a kernel whose result depends on their order is unlikely to pass by chance.
 * This is for Clang on x86-64, and needs no C library.
 */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Kernels and host.py are the callers, so there is no header. */
// NOLINTBEGIN(misc-use-internal-linkage)

#define BUILTIN __attribute__((overloadable))
#define EIGHT(a, i) a[i], a[i + 1], a[i + 2], a[i + 3], a[i + 4], a[i + 5], a[i + 6], a[i + 7]

enum {
    MAX_GROUP = 1024,
    SAVED_REGISTERS = 6
};

/* Filled by host.py. */
struct launch {
    void (*kernel)(uint64_t, ...); /* takes only integers and pointers */
    uint64_t arguments[32];
    size_t global[3], local[3], offset[3];
    size_t sub_group_size;
    char *stacks;
    size_t stack_size;
};

struct meeting {
    size_t arrived, round;
};

static const struct launch *launch;
static size_t group[3], group_size, current, finished;
static void *scheduler, *fibres[MAX_GROUP]; /* stack pointers; NULL once a work-item has ended */
static struct meeting whole_group, sub_groups[MAX_GROUP];
static uint32_t offered[MAX_GROUP];
static bool diverged;

__attribute__((naked)) static void switch_stack(void **save, void *next)
{
    __asm__("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15;"
            "mov %rsp, (%rdi); mov %rsi, %rsp;"
            "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");
}

static void yield(void)
{
    switch_stack(&fibres[current], scheduler);
}

static void meet(struct meeting *meeting, size_t count)
{
    size_t round = meeting->round;
    if (++meeting->arrived == count)
        *meeting = (struct meeting){0, round + 1};
    while (meeting->round == round)
        yield();
}

/* Each atomic operation reports here. A work-item that twice changes nothing lets others run. */
void oracle_saw(const volatile void *address, bool changed)
{
    static const volatile void *watched;
    bool spins = !changed && address == watched;
    watched = changed ? NULL : address;
    if (spins)
        yield();
}

static void run_work_item(void)
{
    const uint64_t *a = launch->arguments;
    launch->kernel(EIGHT(a, 0), EIGHT(a, 8), EIGHT(a, 16), EIGHT(a, 24));
    void *unused;
    fibres[current] = NULL;
    finished++;
    switch_stack(&unused, scheduler);
}

static bool run_group(void)
{
    for (size_t i = 0; i < group_size; i++) {
        /* As if switch_stack were about to return into a function that has just been called. */
        void **top = (void **)(launch->stacks + (i + 1) * launch->stack_size);
        top[-2] = (void *)run_work_item;
        fibres[i] = (void *)(top - 2 - SAVED_REGISTERS);
    }
    for (finished = 0; finished < group_size;) {
        for (current = group_size; current-- > 0;)
            if (fibres[current])
                switch_stack(&scheduler, fibres[current]);
        if (diverged || (finished && whole_group.arrived))
            return false;
    }
    return true;
}

/* Returns why the launch could not be run, or NULL. */
const char *oracle_launch(const struct launch *given)
{
    launch = given;
    group_size = launch->local[0] * launch->local[1] * launch->local[2];
    if (group_size > MAX_GROUP)
        return "the group is too large";
    for (group[2] = launch->global[2] / launch->local[2]; group[2]-- > 0;)
        for (group[1] = launch->global[1] / launch->local[1]; group[1]-- > 0;)
            for (group[0] = launch->global[0] / launch->local[0]; group[0]-- > 0;)
                if (!run_group())
                    return "only some work-items of a group reached a barrier";
    return NULL;
}

BUILTIN size_t get_global_size(unsigned d)
{
    return launch->global[d];
}

BUILTIN size_t get_global_offset(unsigned d)
{
    return launch->offset[d];
}

BUILTIN size_t get_local_size(unsigned d)
{
    return launch->local[d];
}

BUILTIN size_t get_num_groups(unsigned d)
{
    return launch->global[d] / launch->local[d];
}

BUILTIN size_t get_group_id(unsigned d)
{
    return group[d];
}

BUILTIN size_t get_local_id(unsigned d)
{
    size_t rest = current;
    for (unsigned below = 0; below < d; below++)
        rest /= launch->local[below];
    return rest % launch->local[d];
}

BUILTIN size_t get_global_id(unsigned d)
{
    return launch->offset[d] + group[d] * launch->local[d] + get_local_id(d);
}

BUILTIN void barrier(unsigned flags)
{
    /* The same barrier has the same address, and is reached at the same depth of calls. */
    static uintptr_t first;
    uintptr_t depth = ((char *)__builtin_frame_address(0) - launch->stacks) % launch->stack_size;
    uintptr_t this = (uintptr_t)__builtin_return_address(0) ^ depth << 40;
    diverged |= whole_group.arrived && this != first;
    first = this;
    (void)flags;
    meet(&whole_group, group_size);
}

BUILTIN unsigned get_sub_group_id(void)
{
    return current / launch->sub_group_size;
}

BUILTIN unsigned get_sub_group_local_id(void)
{
    return current % launch->sub_group_size;
}

BUILTIN unsigned get_num_sub_groups(void)
{
    return (group_size + launch->sub_group_size - 1) / launch->sub_group_size;
}

BUILTIN unsigned get_sub_group_size(void)
{
    size_t rest = group_size - (current - get_sub_group_local_id());
    return rest < launch->sub_group_size ? rest : launch->sub_group_size;
}

/* The sum of what the sub-group's members from `first` to before `end` pass as `value`. */
unsigned oracle_sub_group_sum(unsigned value, unsigned first, unsigned end)
{
    offered[current] = value;
    meet(&sub_groups[get_sub_group_id()], get_sub_group_size());
    unsigned sum = 0;
    for (unsigned i = first; i < end; i++)
        sum += offered[current - get_sub_group_local_id() + i];
    meet(&sub_groups[get_sub_group_id()], get_sub_group_size());
    return sum;
}

// NOLINTEND(misc-use-internal-linkage)
