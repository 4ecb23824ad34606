#include "runtime-loader/cpu/transfer.h"

#include "runtime-loader/api/buffer.h"
#include "runtime-loader/sched/pool.h"

#include <string.h>

enum {
    GRAIN = 128 * 1024, /* bytes; a multiple of every pattern size */
    FILL_BLOCK = 4096
};

static size_t min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static char *row_address(const struct place *place, size_t y, size_t z)
{
    char *base = place->buffer ? place->buffer->data : place->host;
    return base + place->offset + y * place->row_pitch + z * place->slice_pitch;
}

/* The region's bytes are numbered row after row. */
static void copy_bytes(const void *data, uint64_t first, uint64_t end)
{
    const struct copy *copy = data;
    size_t x = first % copy->region[0], row = first / copy->region[0];
    size_t y = row % copy->region[1], z = row / copy->region[1];
    while (first < end) {
        size_t size = min(copy->region[0] - x, end - first);
        /* With CL_MEM_USE_HOST_PTR, a buffer may be read into its own memory. */
        memmove(row_address(&copy->to, y, z) + x, row_address(&copy->from, y, z) + x, size);
        first += size;
        x = 0;
        if (++y == copy->region[1]) {
            y = 0;
            z++;
        }
    }
}

static void run_copy(const struct copy *copy, const void *owner)
{
    size_t size = copy->region[0] * copy->region[1] * copy->region[2];
    pool_run_loop(&(struct loop){size, GRAIN, NULL, copy_bytes, copy, owner});
}

void cpu_copy(const struct command *command)
{
    run_copy(command->details, command->queue);
}

void cpu_copy_now(void *to, const void *from, size_t size)
{
    struct copy copy = {{.host = to}, {.host = (void *)from}, {size, 1, 1}};
    bool seated = pool_take_host_seat();
    run_copy(&copy, NULL);
    if (seated)
        pool_leave_host_seat();
}

static void fill_bytes(const void *data, uint64_t first, uint64_t end)
{
    const struct fill *fill = data;
    char *start = fill->buffer->data + fill->offset + first;
    size_t size = end - first;
    if (size == 0 || memcmp(fill->pattern, fill->pattern + 1, fill->pattern_size - 1) == 0) {
        memset(start, fill->pattern[0], size);
        return;
    }
    /* Double what is written up to a block that stays in the cache, then repeat that. */
    memcpy(start, fill->pattern, fill->pattern_size);
    for (size_t done = fill->pattern_size; done < size;) {
        size_t piece = min(min(done, FILL_BLOCK), size - done);
        memcpy(start + done, start, piece);
        done += piece;
    }
}

void cpu_fill(const struct command *command)
{
    const struct fill *fill = command->details;
    pool_run_loop(&(struct loop){fill->size, GRAIN, NULL, fill_bytes, fill, command->queue});
}

void cpu_transfer_run(const struct command *command)
{
    struct call *call = command->details;
    if (command->kind == COMMAND_COPY)
        cpu_copy(command);
    else if (command->kind == COMMAND_FILL)
        cpu_fill(command);
    else if (command->kind == COMMAND_CALL)
        call->run(call, command->queue);
}
