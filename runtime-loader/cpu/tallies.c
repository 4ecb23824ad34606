#include "runtime-loader/cpu/tallies.h"

#include "container/cpu_abi.h"
#include "runtime-loader/core/svm.h"
#include "runtime-loader/cpu/arguments.h"

#include <stdatomic.h>
#include <string.h>

enum {
    LARGEST_ROOM = 16 << 20,
    FEWEST_ITEMS = 256 /* for each thread */
};

static size_t aligned(size_t size)
{
    return cpu_arg_offset(size, CPU_ALIGNMENT);
}

/* The kernel could reach shared virtual memory through any pointer that it loads. */
void cpu_tallies_plan(struct cpu_tallies *tallies, const struct container_kernel *info,
                      const struct argument *arguments, uint64_t chosen, uint64_t items_per_thread)
{
    tallies->room_size = tallies->count = 0;
    if (!chosen || __builtin_popcountll(chosen) > CPU_MOST_TALLIES ||
        items_per_thread < FEWEST_ITEMS || svm_size_bound() ||
        !cpu_arguments_are_apart(info, arguments, chosen))
        return;
    tallies->block_size = cpu_arguments_size(info);
    size_t room = aligned(tallies->block_size), end = 0;
    for (uint32_t i = 0; i < info->arg_count && i < CPU_MOST_MARKED; i++) {
        size_t offset = cpu_arg_offset(end, info->args[i].size);
        end = offset + info->args[i].size;
        if (!(chosen >> i & 1))
            continue;
        cl_mem buffer = arguments[i].buffer;
        if (!buffer || buffer->size > LARGEST_ROOM || (uintptr_t)buffer->data % sizeof(uint32_t))
            return;
        tallies->buffers[tallies->count++] =
            (struct cpu_tally){buffer->data, buffer->size / sizeof(uint32_t), offset, room};
        room += aligned(buffer->size);
    }
    /* Adding up may take a locked addition for each word. */
    if (room <= LARGEST_ROOM && room / sizeof(uint32_t) <= items_per_thread / 2)
        tallies->room_size = room;
}

void cpu_tallies_start(const struct cpu_tallies *tallies, const char *block, char *room)
{
    memcpy(room, block, tallies->block_size);
    for (unsigned i = 0; i < tallies->count; i++) {
        const struct cpu_tally *tally = &tallies->buffers[i];
        uint64_t own = (uintptr_t)(room + tally->in_room);
        memcpy(room + tally->in_block, &own, sizeof own);
        memset(room + tally->in_room, 0, tally->words * sizeof(uint32_t));
    }
}

void cpu_tallies_add_up(const struct cpu_tallies *tallies, const char *room)
{
    for (unsigned i = 0; i < tallies->count; i++) {
        const struct cpu_tally *tally = &tallies->buffers[i];
        const uint32_t *own = (const uint32_t *)(room + tally->in_room);
        _Atomic uint32_t *shared = tally->shared;
        for (size_t k = 0; k < tally->words; k++)
            if (own[k])
                atomic_fetch_add_explicit(&shared[k], own[k], memory_order_relaxed);
    }
}
