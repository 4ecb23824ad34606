#include "runtime-loader/cpu/launch.h"

#include "runtime-loader/api/memory.h"
#include "runtime-loader/cpu/arguments.h"
#include "runtime-loader/cpu/bounds.h"
#include "runtime-loader/cpu/group_size.h"
#include "runtime-loader/cpu/module.h"
#include "runtime-loader/cpu/processor.h"
#include "runtime-loader/cpu/topology.h"
#include "runtime-loader/cpu/workspace.h"
#include "runtime-loader/sched/pool.h"
#include "runtime-loader/sched/thread.h"

enum {
    /* A kernel that uses local memory or barriers and names no group size was probably sized for
     * a GPU's choice. Small groups also keep its scratch memory in the cache. */
    COOPERATIVE_GROUP_LIMIT = 256,
    SMALLEST_STREAM = 1 << 16, /* work-items */
    MOST_BYTES_PER_ITEM = 64,  /* that a kernel is likely to touch in one buffer */
    STEPS_PER_CHUNK = 4,
    CHUNKS_PER_THREAD = 8,
    /* A kernel can run this many whole rows together, if a chunk has them. */
    STACKED_ROWS = 4,
    STACKS_PER_THREAD = 40,
    /* A kernel can run this many neighbouring tiles together, so they go to one thread. */
    TILES_PER_BUNDLE = 4,
    BUNDLES_PER_THREAD = 3,
    BAND_ROWS = 8
};

/* What checking bounds needs follows it, and then the argument block. */
struct prepared_launch {
    struct cpu_launch shape;
    cpu_entry *entry, *entry_for_short_groups;
    char *args;
    size_t scratch_offset; /* in the workspace; local memory comes first */
    uint64_t grain;        /* in groups */
    bool has_tiles;
};

size_t cpu_launch_size(struct kernel_code code, const struct argument *arguments)
{
    (void)arguments;
    return sizeof(struct prepared_launch) + cpu_bounds_size(code) + CPU_ALIGNMENT +
           cpu_arguments_size(code.info);
}

static bool suits_vector_entry(struct kernel_code code, const struct argument *arguments,
                               const struct ndrange *range)
{
    for (int i = 0; i < 3; i++) {
        if (range->offset[i] + range->global[i] > CPU_VECTOR_ID_LIMIT)
            return false;
    }
    return cpu_arguments_largest_buffer(code.info, arguments) <=
           cpu_module_kernel(code)->vector_buffer_limit;
}

/* A small launch touches little, however large its buffers. */
static bool outgrows_cache(const struct container_kernel *info, const struct argument *arguments,
                           const struct ndrange *range)
{
    uint64_t items = range->global[0] * range->global[1] * range->global[2], bytes = 0;
    if (items < SMALLEST_STREAM)
        return false;
    for (uint32_t i = 0; i < info->arg_count; i++) {
        uint64_t size = arguments[i].buffer ? arguments[i].buffer->size : 0;
        bytes += size / MOST_BYTES_PER_ITEM < items ? size : items * MOST_BYTES_PER_ITEM;
    }
    return topology_cache_size() && bytes > topology_cache_size();
}

static void set_shape(struct cpu_launch *shape, struct kernel_code code,
                      const struct ndrange *range, bool has_local_memory)
{
    const struct cpu_kernel *kernel = cpu_module_kernel(code);
    shape->work_dim = range->dimensions;
    for (int i = 0; i < 3; i++) {
        shape->global_offset[i] = range->offset[i];
        shape->global_size[i] = range->global[i];
        shape->local_size[i] = range->local[i];
    }
    if (range->local[0] == 0) {
        struct group_problem problem = {{range->global[0], range->global[1], range->global[2]},
                                        code.info->max_group_size,
                                        kernel->step,
                                        code.info->simd_width,
                                        processor_count()};
        if ((has_local_memory || kernel->scratch_per_item) &&
            problem.limit > COOPERATIVE_GROUP_LIMIT)
            problem.limit = COOPERATIVE_GROUP_LIMIT;
        cpu_choose_group_size(&problem, shape->local_size);
    }
    for (int i = 0; i < 3; i++) {
        shape->first_group[i] = 0;
        shape->enqueued_size[i] = shape->local_size[i];
        shape->group_count[i] = shape->global_size[i] / shape->local_size[i];
        shape->whole_group_count[i] =
            shape->group_count[i] + (shape->global_size[i] % shape->local_size[i] != 0);
    }
}

static uint64_t group_total(const struct cpu_launch *shape)
{
    return shape->group_count[0] * shape->group_count[1] * shape->group_count[2];
}

/* Chunks of fused groups should be several whole steps long, unless that leaves threads idle. */
static uint64_t choose_grain(const struct cpu_kernel *kernel, const struct cpu_launch *shape)
{
    if (!(kernel->flags & CPU_KERNEL_FUSES_GROUPS))
        return 1;
    uint64_t per_thread = group_total(shape) / processor_count();
    uint64_t stack =
        (STACKED_ROWS + shape->local_size[1] - 1) / shape->local_size[1] * shape->group_count[0];
    if (shape->local_size[1] < STACKED_ROWS && stack * STACKS_PER_THREAD <= per_thread)
        return stack;
    if (shape->group_count[0] == 1)
        return 1;
    uint64_t length = shape->local_size[0], grain = 1;
    while (grain * length % kernel->step != 0 && grain * 2 <= per_thread && grain < kernel->step)
        grain *= 2;
    while (grain * length < kernel->step * STEPS_PER_CHUNK &&
           grain * 2 * CHUNKS_PER_THREAD <= per_thread)
        grain *= 2;
    return grain;
}

cl_int cpu_launch_prepare(struct kernel_code code, const struct argument *arguments,
                          const struct ndrange *range, void *details)
{
    const struct cpu_kernel *kernel = cpu_module_kernel(code);
    struct prepared_launch *launch = details;
    size_t bounds_size = cpu_bounds_size(code);
    launch->args = (char *)(launch + 1) + bounds_size;
    launch->args += -(uintptr_t)launch->args % CPU_ALIGNMENT;
    launch->scratch_offset = cpu_arguments_pack(code.info, arguments, launch->args);
    launch->entry =
        suits_vector_entry(code, arguments, range) ? kernel->vector_entry : kernel->one_lane_entry;
    launch->entry_for_short_groups =
        code.info->required_group_size[0] ? kernel->one_lane_entry : launch->entry;
    launch->shape.checker = NULL;
    if (bounds_size)
        launch->entry = launch->entry_for_short_groups =
            cpu_bounds_prepare(code, arguments, launch + 1, &launch->shape);
    set_shape(&launch->shape, code, range, launch->scratch_offset > 0);
    launch->shape.outgrows_cache = outgrows_cache(code.info, arguments, range);
    launch->grain = choose_grain(kernel, &launch->shape);

    const uint64_t *local = launch->shape.local_size;
    launch->has_tiles = launch->scratch_offset > 0 && local[1] > 1 && launch->grain == 1;
    launch->shape.workspace_size =
        launch->scratch_offset + cpu_scratch_size(kernel, local[0] * local[1] * local[2]);
    /* This thread will probably take part, and now it can still be told of a failure. */
    return cpu_workspace_reserve(launch->shape.workspace_size) ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

static bool prepare_thread(const void *data)
{
    const struct prepared_launch *launch = data;
    return cpu_workspace_reserve(launch->shape.workspace_size);
}

static void run_groups(const void *data, uint64_t first, uint64_t end)
{
    const struct prepared_launch *launch = data;
    char *workspace = cpu_workspace();

    /* Workers inherit the application's floating-point mode, so they need this too. */
    struct float_mode before = float_mode_reset();
    launch->entry(launch->args, &launch->shape, workspace, workspace + launch->scratch_offset,
                  first, end);
    float_mode_restore(before);
}

static uint64_t bundles_per_row(const struct cpu_launch *shape)
{
    return (shape->group_count[0] + TILES_PER_BUNDLE - 1) / TILES_PER_BUNDLE;
}

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Bundles are numbered down the columns of each band of rows. What the rows of a band have in
 * common, such as a matrix's columns, then stays in the cache. */
static void run_bundles(const void *data, uint64_t first, uint64_t end)
{
    const struct prepared_launch *launch = data;
    const uint64_t *count = launch->shape.group_count;
    uint64_t per_row = bundles_per_row(&launch->shape), rows = count[1] * count[2];
    for (uint64_t bundle = first; bundle < end; bundle++) {
        uint64_t top = bundle / (per_row * BAND_ROWS) * BAND_ROWS, place = bundle - top * per_row;
        uint64_t height = smaller(BAND_ROWS, rows - top), x = place / height * TILES_PER_BUNDLE;
        uint64_t row_start = (top + place % height) * count[0];
        run_groups(launch, row_start + x, row_start + smaller(x + TILES_PER_BUNDLE, count[0]));
    }
}

static bool run_block(const struct command *command, const struct prepared_launch *launch)
{
    struct loop loop = {
        .count = group_total(&launch->shape),
        .grain = launch->grain,
        .prepare = prepare_thread,
        .run = run_groups,
        .data = launch,
        .owner = command->queue,
    };
    const struct cpu_launch *shape = &launch->shape;
    uint64_t bundles = bundles_per_row(shape) * shape->group_count[1] * shape->group_count[2];
    if (launch->has_tiles && bundles >= (uint64_t)BUNDLES_PER_THREAD * processor_count()) {
        loop.count = bundles;
        loop.run = run_bundles;
    }
    return loop.count == 0 || pool_run_loop(&loop);
}

/* Runs the groups that are short in just the dimensions whose bits are set. */
static bool run_short_groups(const struct command *command, unsigned dimensions)
{
    struct prepared_launch block = *(const struct prepared_launch *)command->details;
    struct cpu_launch *shape = &block.shape;
    block.entry = block.entry_for_short_groups;
    for (unsigned i = 0; i < 3; i++) {
        if (!(dimensions & 1U << i))
            continue;
        shape->first_group[i] = shape->group_count[i];
        shape->local_size[i] = shape->global_size[i] % shape->enqueued_size[i];
        shape->group_count[i] = 1;
    }
    return run_block(command, &block);
}

cl_int cpu_launch_run(const struct command *command)
{
    const struct prepared_launch *launch = command->details;
    unsigned uneven = 0;
    for (unsigned i = 0; i < 3; i++)
        uneven |= (unsigned)(launch->shape.whole_group_count[i] != launch->shape.group_count[i])
                  << i;
    cpu_bounds_begin(&launch->shape, command);
    bool ok = run_block(command, launch);
    for (unsigned subset = uneven; ok && subset; subset = (subset - 1) & uneven)
        ok = run_short_groups(command, subset);
    return ok ? cpu_bounds_end(&launch->shape) : CL_OUT_OF_RESOURCES;
}
