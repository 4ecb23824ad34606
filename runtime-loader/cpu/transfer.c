#include "runtime-loader/cpu/transfer.h"

#include "runtime-loader/core/memory.h"
#include "runtime-loader/sched/pool.h"

#include <string.h>

enum {
    GRAIN = 128 * 1024, /* bytes */
    FILL_BLOCK = 4096
};

static size_t min(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* A region's bytes are numbered row after row. */
struct cursor {
    size_t row_size, row_count;
    size_t x, y, z;
};

static struct cursor cursor_at(size_t byte, size_t row_size, size_t row_count)
{
    size_t row = byte / row_size;
    return (struct cursor){row_size, row_count, byte % row_size, row % row_count, row / row_count};
}

static void next_row(struct cursor *at)
{
    at->x = 0;
    if (++at->y == at->row_count) {
        at->y = 0;
        at->z++;
    }
}

static char *address_of(const struct place *place, const struct cursor *at)
{
    char *base = place->buffer ? place->buffer->data : place->host;
    return base + place->offset + at->x + at->y * place->row_pitch + at->z * place->slice_pitch;
}

static void copy_bytes(const void *data, uint64_t first, uint64_t end)
{
    const struct copy *copy = data;
    struct cursor at = cursor_at(first, copy->region[0], copy->region[1]);
    for (; first < end; next_row(&at)) {
        size_t size = min(at.row_size - at.x, end - first);
        /* With CL_MEM_USE_HOST_PTR, a buffer may be read into its own memory. */
        memmove(address_of(&copy->to, &at), address_of(&copy->from, &at), size);
        first += size;
    }
}

static void run_copy(const struct copy *copy, const void *owner)
{
    size_t size = copy->region[0] * copy->region[1] * copy->region[2];
    pool_run_loop(&(struct loop){
        .count = size, .grain = GRAIN, .run = copy_bytes, .data = copy, .owner = owner});
}

void cpu_copy_now(const struct copy *copy)
{
    bool seated = pool_take_host_seat();
    run_copy(copy, NULL);
    if (seated)
        pool_leave_host_seat();
}

/* Doubles what is written up to a block that stays in the cache, then repeats that. */
static void repeat_pattern(const struct fill *fill, char *start, size_t size)
{
    memcpy(start, fill->pattern, fill->pattern_size);
    for (size_t done = fill->pattern_size, block = done; done < size;) {
        size_t piece = min(block, size - done);
        memcpy(start + done, start, piece);
        done += piece;
        if (done <= FILL_BLOCK)
            block = done;
    }
}

static void fill_bytes(const void *data, uint64_t first, uint64_t end)
{
    const struct fill *fill = data;
    bool is_one_byte = memcmp(fill->pattern, fill->pattern + 1, fill->pattern_size - 1) == 0;
    struct cursor at = cursor_at(first, fill->row_size, fill->row_count);
    for (; first < end; next_row(&at)) {
        size_t size = min(at.row_size - at.x, end - first);
        if (is_one_byte)
            memset(address_of(&fill->to, &at), fill->pattern[0], size);
        else
            repeat_pattern(fill, address_of(&fill->to, &at), size);
        first += size;
    }
}

static void run_fill(const struct fill *fill, const void *owner)
{
    size_t grain = GRAIN - GRAIN % fill->pattern_size;
    pool_run_loop(&(struct loop){
        .count = fill->size, .grain = grain, .run = fill_bytes, .data = fill, .owner = owner});
}

cl_int cpu_transfer_run(const struct command *command)
{
    struct call *call = command->details;
    if (command->kind == COMMAND_COPY)
        run_copy(command->details, command->queue);
    else if (command->kind == COMMAND_FILL)
        run_fill(command->details, command->queue);
    else if (command->kind == COMMAND_CALL)
        return call->run(call, command->queue);
    return CL_SUCCESS;
}
