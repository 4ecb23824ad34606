#include "runtime-loader/cpu/deal.h"

enum {
    STEPS_PER_CHUNK = 4,
    CHUNKS_PER_THREAD = 32,

    /* A kernel can run this many neighbouring tiles together, so they go to one thread. */
    TILES_PER_BUNDLE = 4,
    BUNDLES_PER_THREAD = 3,

    /* In work-items. The least height is what a kernel stacks: see codegen-cpu/plan/jamming.c. */
    PATCH_WIDTH = 512,
    PATCH_HEIGHT = 32,
    LEAST_PATCH_HEIGHT = 4,
    PATCHES_PER_THREAD = 32,

    PATCHES_PER_COLUMN = 8
};

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t pieces(uint64_t whole, uint64_t piece)
{
    return (whole + piece - 1) / piece;
}

/* The fewest groups along x that make a whole number of steps. */
static uint64_t groups_in_whole_steps(const struct cpu_kernel *kernel,
                                      const struct cpu_launch *block)
{
    uint64_t groups = 1;
    while (groups * block->local_size[0] % kernel->step != 0 && groups < kernel->step)
        groups *= 2;
    return groups;
}

/* Chunks of fused groups should be several whole steps long, unless that leaves threads idle. */
static uint64_t fused_grain(const struct cpu_kernel *kernel, const struct cpu_launch *block,
                            uint64_t per_thread)
{
    uint64_t grain = groups_in_whole_steps(kernel, block);
    while (grain > 1 && grain > per_thread)
        grain /= 2;
    while (grain * block->local_size[0] < kernel->step * STEPS_PER_CHUNK &&
           grain * 2 * CHUNKS_PER_THREAD <= per_thread)
        grain *= 2;
    return grain;
}

/* A thread's part is cut into equal runs, and at least two so that another may take one. */
static uint64_t long_grain(const struct cpu_launch *block, uint64_t unit, uint64_t per_thread)
{
    uint64_t runs = pieces(per_thread * block->local_size[0], CPU_LONG_RUN);
    return pieces(pieces(per_thread, runs < 2 ? 2 : runs), unit) * unit;
}

static struct deal in_patches(const struct cpu_launch *block, uint64_t across, uint64_t down)
{
    const uint64_t *groups = block->group_count;
    return (struct deal){.count = pieces(groups[0], across) * pieces(groups[1], down) * groups[2],
                         .grain = 1,
                         .patch_size = {across, down, 1}};
}

/* Patches get narrower and lower, until the threads can share them evenly. */
static struct deal in_enough_patches(const struct cpu_kernel *kernel,
                                     const struct cpu_launch *block, uint64_t threads)
{
    const uint64_t *local = block->local_size, narrowest = groups_in_whole_steps(kernel, block);
    uint64_t across = narrowest, down = 1;
    bool stays_long = kernel->flags & CPU_KERNEL_PREFERS_LONG_RUNS;
    while (stays_long ? across < block->group_count[0] : across * local[0] < PATCH_WIDTH)
        across *= 2;
    while (down * local[1] < PATCH_HEIGHT || down * local[1] % LEAST_PATCH_HEIGHT != 0)
        down *= 2;
    for (;;) {
        struct deal deal = in_patches(block, across, down);
        if (threads == 1 || deal.count >= threads * PATCHES_PER_THREAD)
            return deal;
        bool can_lower = down > 1 && down / 2 * local[1] % LEAST_PATCH_HEIGHT == 0;
        if (can_lower && (stays_long || across == narrowest))
            down /= 2;
        else if (across > narrowest)
            across /= 2;
        else
            return deal;
    }
}

static void exchange_with_x(uint64_t *three, unsigned dimension)
{
    uint64_t x = three[0];
    three[0] = three[dimension];
    three[dimension] = x;
}

static unsigned dimension_of_steps(const struct cpu_kernel *kernel)
{
    if (kernel->flags & CPU_KERNEL_STEPS_ALONG_Z)
        return 2;
    return kernel->flags & CPU_KERNEL_STEPS_ALONG_Y ? 1 : 0;
}

/* Gives no patches if the block is too flat to gain by them. */
static struct deal in_preferred_patches(const struct cpu_kernel *kernel, struct cpu_launch block,
                                        uint64_t threads)
{
    unsigned along = dimension_of_steps(kernel), fused = along ? along : 1;
    if (block.group_count[fused] * block.local_size[fused] < LEAST_PATCH_HEIGHT)
        return (struct deal){0};
    exchange_with_x(block.local_size, along);
    exchange_with_x(block.group_count, along);
    struct deal deal = in_enough_patches(kernel, &block, threads);
    exchange_with_x(deal.patch_size, along);
    return deal;
}

struct deal cpu_plan_deal(const struct cpu_kernel *kernel, const struct cpu_launch *block,
                          bool has_local_memory, uint64_t threads)
{
    const uint64_t *groups = block->group_count;
    struct deal plain = {.count = groups[0] * groups[1] * groups[2], .grain = 1};
    if (kernel->flags & CPU_KERNEL_PREFERS_PATCHES) {
        struct deal patches = in_preferred_patches(kernel, *block, threads);
        if (patches.count >= threads)
            return patches;
    }
    if ((kernel->flags & CPU_KERNEL_FUSES_GROUPS) && groups[0] > 1)
        plain.grain = fused_grain(kernel, block, plain.count / threads);
    if ((kernel->flags & CPU_KERNEL_PREFERS_LONG_RUNS) && plain.count >= threads &&
        !(kernel->flags & CPU_KERNEL_PREFERS_PATCHES))
        plain.grain = long_grain(block, plain.grain, plain.count / threads);
    if (has_local_memory && block->local_size[1] > 1 && plain.grain == 1) {
        struct deal bundles = in_patches(block, TILES_PER_BUNDLE, 1);
        if (bundles.count >= threads * BUNDLES_PER_THREAD)
            return bundles;
    }
    return plain;
}

/* Patches are numbered down the columns of each band of a few rows. What the rows of a band have
 * in common, such as a matrix's columns, then stays in the cache. */
struct patch cpu_nth_patch(const struct deal *deal, const struct cpu_launch *block, uint64_t n)
{
    const uint64_t *groups = block->group_count, *size = deal->patch_size;
    uint64_t columns = pieces(groups[0], size[0]), rows = pieces(groups[1], size[1]);
    uint64_t in_plane = n % (columns * rows);
    uint64_t top = in_plane / (columns * PATCHES_PER_COLUMN) * PATCHES_PER_COLUMN;
    uint64_t in_band = in_plane - top * columns, height = smaller(PATCHES_PER_COLUMN, rows - top);
    const uint64_t place[] = {in_band / height, top + in_band % height, n / (columns * rows)};
    struct patch patch;
    for (unsigned d = 0; d < 3; d++) {
        patch.first[d] = place[d] * size[d];
        patch.size[d] = smaller(size[d], groups[d] - patch.first[d]);
    }
    return patch;
}
