#include "runtime-loader/cpu/bounds.h"

#include "runtime-loader/core/queue.h"
#include "runtime-loader/core/svm.h"
#include "runtime-loader/cpu/faults.h"
#include "runtime-loader/cpu/module.h"
#include "runtime-loader/cpu/origins.h"

static const struct cpu_extent everything = {.size = UINT64_MAX};

struct checked_launch {
    struct cpu_checker base; /* the model for each call's */
    cpu_entry *entry;
    const struct checked_launch *root; /* for a block, the launch whose buffers it may capture */
    const struct container_kernel *info;
    struct faults faults;
    struct cpu_extent arguments[];
};

/* One call of the entry point, on one thread. */
struct checked_call {
    struct cpu_checker base;
    struct checked_launch *launch;
    struct cpu_extent workspace;
    struct origins origins;
    struct cpu_extent found; /* what recall() last returned */
};

static uint32_t report(struct cpu_checker *checker, const struct cpu_fault *fault)
{
    return faults_add(&((struct checked_call *)checker)->launch->faults, fault);
}

static void remember(struct cpu_checker *checker, const void *slot, const void *pointer,
                     uint64_t start, uint64_t size, const char *name)
{
    struct origin origin = {(uintptr_t)slot, (uintptr_t)pointer, {start, size, name}};
    if (slot)
        origins_put(&((struct checked_call *)checker)->origins, origin);
}

static void copy(struct cpu_checker *checker, const void *to, const void *from, uint64_t size)
{
    struct checked_call *call = (struct checked_call *)checker;
    /* The copy has not been checked yet, and may be of any size. */
    size = call->origins.count && to && size <= call->workspace.size ? size : 0;
    for (uint64_t at = 0; at + sizeof(void *) <= size; at += sizeof(void *)) {
        const struct origin *old = origins_get(&call->origins, (uintptr_t)from + at);
        if (old)
            origins_put(&call->origins,
                        (struct origin){(uintptr_t)to + at, old->pointer, old->extent});
    }
}

/* 2 within the extent, 1 at its end, and 0 elsewhere. */
static int claim_on(const struct cpu_extent *extent, uintptr_t address)
{
    uint64_t offset = address - extent->start;
    return extent->name ? (offset < extent->size) + (offset <= extent->size) : 0;
}

/* Where buffers overlap, the larger raises no false alarm. */
static void consider(struct cpu_extent *best, struct cpu_extent other, uintptr_t address)
{
    int old = claim_on(best, address), claim = claim_on(&other, address);
    if (claim > old || (claim && claim == old && other.size > best->size))
        *best = other;
}

static struct cpu_extent find_by_address(const struct checked_call *call, const void *pointer,
                                         const struct cpu_extent *variables)
{
    const struct checked_launch *launch = call->launch->root ? call->launch->root : call->launch;
    uintptr_t address = (uintptr_t)pointer;
    struct cpu_extent best = {0};
    for (uint32_t i = 0; i < launch->info->arg_count; i++) {
        if (launch->info->args[i].kind != CONTAINER_ARG_LOCAL)
            consider(&best, launch->arguments[i], address);
    }
    for (; variables->name; variables++)
        consider(&best, *variables, address);
    consider(&best, call->workspace, address);

    size_t offset;
    cl_mem shared = best.name ? NULL : svm_hold(launch->faults.context, pointer, &offset);
    if (shared) {
        best = (struct cpu_extent){address - offset, shared->size, "(shared virtual memory)"};
        object_drop(shared);
    }
    return best;
}

static const struct cpu_extent *recall(struct cpu_checker *checker, const void *slot,
                                       const void *pointer, const struct cpu_extent *variables)
{
    struct checked_call *call = (struct checked_call *)checker;
    const struct origin *origin = origins_get(&call->origins, (uintptr_t)slot);
    call->found = origin && origin->pointer == (uintptr_t)pointer
                      ? origin->extent
                      : find_by_address(call, pointer, variables);
    return &call->found;
}

static void run_checked(const void *args, const struct cpu_launch *shape, void *local_memory,
                        void *scratch, uint64_t first_group, uint64_t end_group)
{
    struct checked_launch *launch = (struct checked_launch *)shape->checker;
    struct checked_call call = {
        .base = launch->base,
        .launch = launch,
        .workspace = {(uintptr_t)local_memory, shape->workspace_size, "(local and private memory)"},
    };
    struct cpu_launch own = *shape;
    own.checker = &call.base;
    launch->entry(args, &own, local_memory, scratch, first_group, end_group);
    origins_free(&call.origins);
}

static struct cpu_extent extent_of(const struct container_arg *info,
                                   const struct argument *argument)
{
    if (info->kind == CONTAINER_ARG_LOCAL)
        return (struct cpu_extent){0, argument->size, info->name};
    if (info->kind != CONTAINER_ARG_GLOBAL && info->kind != CONTAINER_ARG_CONSTANT)
        return everything;
    cl_mem buffer = argument->buffer;
    if (buffer)
        return (struct cpu_extent){(uintptr_t)buffer->data, buffer->size, info->name};
    /* Nothing is known of the application's own memory. */
    return argument->word ? everything : (struct cpu_extent){0, 0, info->name};
}

size_t cpu_bounds_size(struct kernel_code code)
{
    if (!(cpu_module_kernel(code)->flags & CPU_KERNEL_CHECKS_BOUNDS))
        return 0;
    return sizeof(struct checked_launch) + code.info->arg_count * sizeof(struct cpu_extent);
}

cpu_entry *cpu_bounds_prepare(struct kernel_code code, const struct argument *arguments,
                              void *memory, struct cpu_launch *shape)
{
    struct checked_launch *launch = memory;
    *launch = (struct checked_launch){
        .base = {launch->arguments, report, remember, copy, recall},
        .entry = cpu_module_kernel(code)->one_lane_entry,
        .info = code.info,
    };
    for (uint32_t i = 0; i < code.info->arg_count; i++)
        launch->arguments[i] = extent_of(&code.info->args[i], &arguments[i]);
    shape->checker = &launch->base;
    return run_checked;
}

void cpu_bounds_inherit(const struct cpu_launch *shape, const struct cpu_launch *root)
{
    if (shape->checker)
        ((struct checked_launch *)shape->checker)->root = (struct checked_launch *)root->checker;
}

void cpu_bounds_begin(const struct cpu_launch *shape, const struct command *command)
{
    struct checked_launch *launch = (struct checked_launch *)shape->checker;
    if (launch)
        launch->faults =
            (struct faults){.context = command->queue->context, .kernel = launch->info->name};
}

cl_int cpu_bounds_end(const struct cpu_launch *shape)
{
    const struct checked_launch *launch = (const struct checked_launch *)shape->checker;
    return launch ? faults_conclude(&launch->faults) : CL_SUCCESS;
}
