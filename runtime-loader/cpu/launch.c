#include "runtime-loader/cpu/launch.h"

#include "runtime-loader/core/svm.h"
#include "runtime-loader/cpu/arguments.h"
#include "runtime-loader/cpu/bounds.h"
#include "runtime-loader/cpu/deal.h"
#include "runtime-loader/cpu/group_size.h"
#include "runtime-loader/cpu/module.h"
#include "runtime-loader/cpu/processor.h"
#include "runtime-loader/cpu/tallies.h"
#include "runtime-loader/cpu/workspace.h"
#include "runtime-loader/sched/pool.h"
#include "runtime-loader/system/thread.h"
#include "runtime-loader/system/topology.h"

enum {
    /* A kernel that uses local memory or barriers and names no group size was probably sized for
     * a GPU's choice. Small groups also keep its scratch memory in the cache. */
    COOPERATIVE_GROUP_LIMIT = 256,
    /* In bytes. A few cores of a large processor cannot count on the whole of its last cache. */
    MOST_CACHE_PER_THREAD = 8 << 20,
    SMALLEST_STREAM = 1 << 16, /* work-items */
    MOST_BYTES_PER_ITEM = 64   /* that a kernel is likely to touch in one buffer */
};

/* What checking bounds needs follows it, and then the argument block. */
struct prepared_launch {
    struct cpu_launch shape;
    cpu_entry *entry, *entry_for_short_groups;
    char *args;
    size_t scratch_offset; /* in the workspace; local memory comes first */
    struct cpu_tallies tallies;
    size_t room_offset; /* theirs in the workspace, after scratch memory */
    struct deal deal;
    const struct cpu_kernel *kernel;
    struct contest *contest; /* NULL if there is no choice of entry */
    struct tuning *tuning;   /* NULL unless it wants this launch timed */
    struct brevity *brevity;
    bool is_tuned;
    const struct module *module; /* not the tuned one */
    uint64_t largest_buffer;
    void *caller;
};

static _Thread_local void *current_caller;

size_t cpu_launch_size(struct kernel_code code, const struct argument *arguments)
{
    (void)arguments;
    return sizeof(struct prepared_launch) + cpu_bounds_size(code) + CPU_ALIGNMENT +
           cpu_arguments_size(code.info);
}

static bool suits_vector_entry(const struct cpu_kernel *kernel, uint64_t largest_buffer,
                               const struct ndrange *range)
{
    for (int i = 0; i < 3; i++) {
        if (range->offset[i] + range->global[i] > CPU_VECTOR_ID_LIMIT)
            return false;
    }
    return largest_buffer <= kernel->vector_buffer_limit;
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
    uint64_t cache = topology_last_cache()->total;
    return cache && (bytes > cache || bytes > (uint64_t)MOST_CACHE_PER_THREAD * processor_count());
}

static void set_shape(struct prepared_launch *launch, struct kernel_code code,
                      const struct ndrange *range)
{
    const struct cpu_kernel *kernel = launch->kernel;
    struct cpu_launch *shape = &launch->shape;
    shape->work_dim = range->dimensions;
    for (int i = 0; i < 3; i++) {
        shape->global_offset[i] = range->offset[i];
        shape->global_size[i] = range->global[i];
        shape->local_size[i] = range->local[i];
    }
    if (range->local[0] == 0 && (kernel->flags & CPU_KERNEL_PREFERS_PATCHES)) {
        /* Patches are made of whole groups, which then run as one. */
        shape->local_size[0] = shape->local_size[1] = shape->local_size[2] = 1;
    } else if (range->local[0] == 0) {
        struct group_problem problem = {{range->global[0], range->global[1], range->global[2]},
                                        code.info->max_group_size,
                                        kernel->step,
                                        code.info->simd_width,
                                        processor_count(),
                                        kernel->flags & CPU_KERNEL_FUSES_GROUPS};
        if ((launch->scratch_offset || kernel->scratch_per_item) &&
            problem.limit > COOPERATIVE_GROUP_LIMIT)
            problem.limit = COOPERATIVE_GROUP_LIMIT;
        cpu_choose_group_size(&problem, shape->local_size);
    }
    if (kernel->flags & CPU_KERNEL_TAKES_ANY_GROUPS)
        cpu_cut_groups(shape->global_size, shape->local_size, kernel->step, processor_count());
    for (int i = 0; i < 3; i++) {
        shape->first_group[i] = 0;
        shape->enqueued_size[i] = shape->local_size[i];
        shape->group_count[i] = shape->global_size[i] / shape->local_size[i];
        shape->whole_group_count[i] =
            shape->group_count[i] + (shape->global_size[i] % shape->local_size[i] != 0);
    }
}

void cpu_launch_choose_groups(struct kernel_code code, const struct argument *arguments,
                              bool has_local_memory, const struct ndrange *range, size_t local[3])
{
    struct prepared_launch launch = {.kernel = arguments ? cpu_module_choose(code, arguments).kernel
                                                         : cpu_module_kernel(code),
                                     .scratch_offset = has_local_memory};
    bool is_empty = !range->global[0] || !range->global[1] || !range->global[2];
    if (!is_empty)
        set_shape(&launch, code, range);
    for (int i = 0; i < 3; i++)
        local[i] = is_empty ? 1 : launch.shape.local_size[i];
}

static void plan_deal(struct prepared_launch *launch)
{
    launch->deal = cpu_plan_deal(launch->kernel, &launch->shape, launch->scratch_offset > 0,
                                 processor_count());
}

static cpu_entry *entry_of(const struct cpu_kernel *kernel, unsigned contender)
{
    bool favours_rival = kernel->flags & CPU_KERNEL_FAVOURS_RIVAL;
    return contender != favours_rival ? kernel->one_lane_entry : kernel->vector_entry;
}

static struct kernel_code choose_code(struct prepared_launch *launch, struct kernel_code usual,
                                      const struct argument *arguments)
{
    struct tuning *tuning = cpu_module_tuning(usual);
    struct tuning_choice choice =
        tuning ? tuning_choose(tuning, arguments) : (struct tuning_choice){.code = usual};
    launch->tuning = choice.is_timed ? tuning : NULL;
    launch->is_tuned = choice.is_tuned;
    return choice.code;
}

static void choose_entry(struct prepared_launch *launch, struct kernel_code code,
                         const struct argument *arguments, const struct ndrange *range)
{
    struct cpu_choice choice = cpu_module_choose(code, arguments);
    launch->largest_buffer = cpu_arguments_largest_buffer(code.info, arguments);
    bool suits = suits_vector_entry(choice.kernel, launch->largest_buffer, range);
    launch->kernel = choice.kernel;
    launch->brevity = choice.brevity;
    launch->entry = suits ? choice.kernel->vector_entry : choice.kernel->one_lane_entry;
    uint64_t items = range->global[0] * range->global[1] * range->global[2];
    launch->contest = suits && choice.contests ? contest_for(choice.contests, items) : NULL;
    cpu_tallies_plan(&launch->tallies, code.info, arguments, choice.tally_arguments,
                     choice.tally_arguments ? items / processor_count() : 0);
}

static bool reserve_workspace(const struct prepared_launch *launch)
{
    return cpu_workspace_reserve(launch->room_offset + launch->tallies.room_size,
                                 launch->scratch_offset);
}

cl_int cpu_launch_prepare(struct kernel_code code, const struct argument *arguments,
                          const struct ndrange *range, void *details)
{
    struct prepared_launch *launch = details;
    launch->module = code.module;
    launch->caller = NULL;
    code = choose_code(launch, code, arguments);
    size_t bounds_size = cpu_bounds_size(code);
    launch->args = (char *)(launch + 1) + bounds_size;
    launch->args += -(uintptr_t)launch->args % CPU_ALIGNMENT;
    launch->scratch_offset = cpu_arguments_pack(code.info, arguments, launch->args);
    choose_entry(launch, code, arguments, range);
    const struct cpu_kernel *kernel = launch->kernel;
    launch->entry_for_short_groups =
        code.info->required_group_size[0] ? kernel->one_lane_entry : launch->entry;
    launch->shape.checker = NULL;
    if (bounds_size)
        launch->entry = launch->entry_for_short_groups =
            cpu_bounds_prepare(code, arguments, launch + 1, &launch->shape);
    set_shape(launch, code, range);
    launch->shape.facts =
        (outgrows_cache(code.info, arguments, range) ? CPU_LAUNCH_OUTGROWS_CACHE : 0) |
        (launch->tallies.room_size ? CPU_LAUNCH_OWNS_TALLIES : 0);
    plan_deal(launch);

    const uint64_t *local = launch->shape.local_size;
    launch->shape.workspace_size =
        launch->scratch_offset + cpu_scratch_size(kernel, local[0] * local[1] * local[2]);
    launch->room_offset = cpu_arg_offset(launch->shape.workspace_size, CPU_ALIGNMENT);
    /* This thread will probably take part, and now it can still be told of a failure. */
    return reserve_workspace(launch) ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

static bool prepare_thread(const void *data)
{
    const struct prepared_launch *launch = data;
    if (!reserve_workspace(launch))
        return false;
    if (launch->tallies.room_size)
        cpu_tallies_start(&launch->tallies, launch->args, cpu_workspace() + launch->room_offset);
    return true;
}

static void add_up_tallies(const void *data)
{
    const struct prepared_launch *launch = data;
    cpu_tallies_add_up(&launch->tallies, cpu_workspace() + launch->room_offset);
}

static void call_entry(const struct prepared_launch *launch, const struct cpu_launch *block,
                       uint64_t first, uint64_t end)
{
    char *workspace = cpu_workspace();
    if (launch->caller)
        current_caller = launch->caller;

    /* Workers inherit the application's floating-point mode, so they need this too. */
    struct float_mode before = float_mode_reset();
    launch->entry(launch->tallies.room_size ? workspace + launch->room_offset : launch->args, block,
                  workspace, workspace + launch->scratch_offset, first, end);
    float_mode_restore(before);
}

static void run_groups(const void *data, uint64_t first, uint64_t end)
{
    const struct prepared_launch *launch = data;
    call_entry(launch, &launch->shape, first, end);
}

static void run_patch(const struct prepared_launch *launch, struct patch patch)
{
    if (patch.size[1] * patch.size[2] == 1) {
        const uint64_t *count = launch->shape.group_count;
        uint64_t first = patch.first[0] + count[0] * (patch.first[1] + count[1] * patch.first[2]);
        run_groups(launch, first, first + patch.size[0]);
        return;
    }
    struct cpu_launch block = launch->shape;
    for (int i = 0; i < 3; i++) {
        block.first_group[i] += patch.first[i];
        block.group_count[i] = patch.size[i];
    }
    call_entry(launch, &block, 0, patch.size[0] * patch.size[1] * patch.size[2]);
}

static void run_patches(const void *data, uint64_t first, uint64_t end)
{
    const struct prepared_launch *launch = data;
    for (uint64_t n = first; n < end; n++)
        run_patch(launch, cpu_nth_patch(&launch->deal, &launch->shape, n));
}

static uint64_t groups_in(const struct prepared_launch *launch, uint64_t first, uint64_t end)
{
    uint64_t groups = launch->deal.patch_size[0] ? 0 : end - first;
    for (uint64_t n = first; launch->deal.patch_size[0] && n < end; n++) {
        struct patch patch = cpu_nth_patch(&launch->deal, &launch->shape, n);
        groups += patch.size[0] * patch.size[1] * patch.size[2];
    }
    return groups;
}

static void run_dealt(const void *data, uint64_t first, uint64_t end)
{
    const struct prepared_launch *launch = data;
    (launch->deal.patch_size[0] ? run_patches : run_groups)(launch, first, end);
}

static struct lap run_lap(const void *data, unsigned contender, uint64_t first, uint64_t end)
{
    struct prepared_launch piece = *(const struct prepared_launch *)data;
    const uint64_t *local = piece.shape.local_size;
    piece.entry = entry_of(piece.kernel, contender);
    uint64_t start = clock_now();
    run_dealt(&piece, first, end);
    return (struct lap){groups_in(&piece, first, end) * local[0] * local[1] * local[2],
                        clock_now() - start};
}

static void run_timed(const void *data, uint64_t first, uint64_t end)
{
    const struct prepared_launch *launch = data;
    const uint64_t *global = launch->shape.global_size;
    struct course course = {run_lap, launch, launch->deal.grain, global[0] * global[1] * global[2]};
    contest_run(launch->contest, &course, first, end);
}

static bool run_block(const struct command *command, const struct prepared_launch *launch,
                      uint32_t head_start)
{
    struct loop loop = {
        .count = launch->deal.count,
        .grain = launch->deal.grain,
        .head_start = head_start,
        .prepare = prepare_thread,
        .run = launch->contest ? run_timed : run_dealt,
        .finish = launch->tallies.room_size ? add_up_tallies : NULL,
        .data = launch,
        .owner = command->queue,
    };
    return loop.count == 0 || pool_run_loop(&loop);
}

/* Runs the groups that are short in just the dimensions whose bits are set. */
static bool run_short_groups(const struct command *command, struct prepared_launch block,
                             unsigned dimensions, uint32_t head_start)
{
    struct cpu_launch *shape = &block.shape;
    block.entry = block.entry_for_short_groups;
    block.contest = NULL;
    for (unsigned i = 0; i < 3; i++) {
        if (!(dimensions & 1U << i))
            continue;
        shape->first_group[i] = shape->group_count[i];
        shape->local_size[i] = shape->global_size[i] % shape->enqueued_size[i];
        shape->group_count[i] = 1;
    }
    plan_deal(&block);
    return run_block(command, &block, head_start);
}

static cl_int run_launch(const struct command *command, const struct prepared_launch *launch)
{
    unsigned uneven = 0;
    for (unsigned i = 0; i < 3; i++)
        uneven |= (unsigned)(launch->shape.whole_group_count[i] != launch->shape.group_count[i])
                  << i;
    cpu_bounds_begin(&launch->shape, command);
    const uint64_t *global = launch->shape.global_size;
    uint64_t items = global[0] * global[1] * global[2];
    uint32_t head_start = brevity_head_start(launch->brevity, items);
    bool is_timed = launch->tuning || launch->deal.count > launch->deal.grain;
    uint64_t start = is_timed ? clock_now() : 0;
    bool ok = run_block(command, launch, head_start);
    for (unsigned subset = uneven; ok && subset; subset = (subset - 1) & uneven)
        ok = run_short_groups(command, *launch, subset, head_start);
    uint64_t time = is_timed ? clock_now() - start : 0;
    if (is_timed)
        brevity_record(launch->brevity, items, head_start, time);
    if (launch->tuning)
        tuning_record(launch->tuning, launch->is_tuned, items, time);
    return ok ? cpu_bounds_end(&launch->shape) : CL_OUT_OF_RESOURCES;
}

/* These choices come late, since a queue may hold many launches that wait for the first. They are
 * made in a copy, since a command buffer runs its launches again, perhaps among larger allocations.
 */
static cl_int settle_and_run(const struct command *command, const struct prepared_launch *launch)
{
    const struct cpu_kernel *kernel = launch->kernel;
    uint64_t largest =
        svm_size_bound() > launch->largest_buffer ? svm_size_bound() : launch->largest_buffer;
    bool is_outgrown = largest > kernel->vector_buffer_limit && !launch->shape.checker;
    if (!is_outgrown && (!launch->contest || contest_enter(launch->contest)))
        return run_launch(command, launch);
    struct prepared_launch settled = *launch;
    settled.contest = NULL;
    if (is_outgrown)
        settled.entry = settled.entry_for_short_groups = kernel->one_lane_entry;
    else
        settled.entry = entry_of(kernel, contest_leader(launch->contest));
    return run_launch(command, &settled);
}

cl_int cpu_launch_run(const struct command *command)
{
    return settle_and_run(command, command->details);
}

const struct module *cpu_launch_module(const struct command *command)
{
    return ((const struct prepared_launch *)command->details)->module;
}

cl_int cpu_launch_run_for(void *caller, const struct command *command, const struct command *root)
{
    struct prepared_launch launch = *(const struct prepared_launch *)command->details;
    const struct prepared_launch *first = root->details;
    launch.caller = caller;
    launch.largest_buffer = first->largest_buffer;
    cpu_bounds_inherit(&launch.shape, &first->shape);
    return settle_and_run(command, &launch);
}

void *cpu_launch_caller(void)
{
    return current_caller;
}
