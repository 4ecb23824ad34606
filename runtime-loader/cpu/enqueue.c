#include "runtime-loader/cpu/enqueue.h"

#include "runtime-loader/cpu/family.h"
#include "runtime-loader/cpu/launch.h"
#include "runtime-loader/cpu/module.h"

#include <stdlib.h>
#include <string.h>

/* OpenCL C's errors, less their CLK_. */
enum {
    INVALID_QUEUE = -102,
    INVALID_NDRANGE = -160,
    INVALID_EVENT_WAIT_LIST = -57,
    DEVICE_QUEUE_FULL = -161,
    INVALID_ARG_SIZE = -51,
    OUT_OF_RESOURCES = -5
};

enum {
    COMMAND_SIZE = 32 /* in a queue, besides a command's wait list and block */
};

static bool is_event(const void *handle)
{
    return (uintptr_t)handle + 1 > 1;
}

static struct kernel_code code_of(const struct member *caller, const struct cpu_request *request)
{
    return cpu_module_block(cpu_launch_module(caller->family->root), request->number);
}

static bool read_range(const struct cpu_ndrange *given, struct kernel_code code,
                       struct ndrange *range)
{
    *range = (struct ndrange){.dimensions = given->dimensions};
    size_t items = 1, group = 1;
    bool is_valid = given->dimensions >= 1 && given->dimensions <= 3;
    for (cl_uint i = 0; i < 3; i++) {
        bool is_used = i < given->dimensions;
        range->offset[i] = is_used ? given->offset[i] : 0;
        range->global[i] = is_used ? given->global_size[i] : 1;
        if (given->local_size[0])
            range->local[i] = is_used ? given->local_size[i] : 1;
        size_t local = given->local_size[0] ? range->local[i] : 1;
        is_valid = is_valid && local && range->offset[i] <= SIZE_MAX - range->global[i] &&
                   !__builtin_mul_overflow(items, range->global[i], &items) &&
                   !__builtin_mul_overflow(group, local, &group) &&
                   (range->global[i] % local == 0 || code.module->allows_non_uniform_groups);
    }
    return is_valid && group <= code.info->max_group_size;
}

static int check_sizes(const struct cpu_request *request, const struct member *member)
{
    if (request->size_count + 1 != member->code.info->arg_count)
        return INVALID_ARG_SIZE;
    uint64_t total = member->code.info->local_size;
    for (uint64_t i = 0; i < request->size_count; i++) {
        if (request->sizes[i] == 0)
            return INVALID_ARG_SIZE;
        if (__builtin_add_overflow(total, request->sizes[i], &total))
            return OUT_OF_RESOURCES;
    }
    return total <= member->queue->device->local_memory_size ? 0 : OUT_OF_RESOURCES;
}

static int check_command(const struct cpu_request *request, struct member *member)
{
    if (!queue_is_on_device(member->queue))
        return INVALID_QUEUE;
    if (!request->wait_list != !request->wait_count ||
        (request->service == CPU_ENQUEUE_MARKER && !request->wait_count))
        return INVALID_EVENT_WAIT_LIST;
    for (uint64_t i = 0; i < request->wait_count; i++) {
        if (!is_event(((void *const *)request->wait_list)[i]))
            return INVALID_EVENT_WAIT_LIST;
    }
    if (request->service == CPU_ENQUEUE_MARKER)
        return 0;
    member->code = code_of(member->parent, request);
    if (!member->code.info)
        return OUT_OF_RESOURCES;
    return read_range(request->range, member->code, &member->range) ? check_sizes(request, member)
                                                                    : INVALID_NDRANGE;
}

/* The arguments and then the block follow the wait list. */
static struct member *create_command(const struct cpu_request *request, const struct member *head)
{
    const struct cpu_block *block = request->block;
    size_t arguments_at = sizeof *head + request->wait_count * sizeof(struct wait);
    size_t block_at = arguments_at + (1 + request->size_count) * sizeof(struct argument);
    char *bytes = malloc(block ? block_at + block->alignment + block->size : arguments_at);
    if (!bytes)
        return NULL;
    struct member *member = memcpy(bytes, head, sizeof *head);
    if (!block)
        return member;
    char *copy = bytes + block_at;
    copy += -(uintptr_t)copy & (block->alignment - 1);
    memcpy(copy, block, block->size);
    member->arguments = (struct argument *)(bytes + arguments_at);
    member->arguments[0] = (struct argument){.kind = CONTAINER_ARG_BLOCK, .word = (uintptr_t)copy};
    for (uint64_t i = 0; i < request->size_count; i++)
        member->arguments[1 + i] =
            (struct argument){.kind = CONTAINER_ARG_LOCAL, .size = request->sizes[i]};
    const size_t *global = member->range.global;
    if (!global[0] || !global[1] || !global[2])
        member->code = (struct kernel_code){0}; /* it only keeps its place */
    return member;
}

static bool take_room(cl_command_queue queue, size_t size)
{
    size_t used = atomic_load(&queue->used);
    while (size <= queue->size - used) {
        if (atomic_compare_exchange_weak(&queue->used, &used, used + size))
            return true;
    }
    return false;
}

static int enqueue(struct member *caller, const struct cpu_request *request)
{
    struct member head = {.family = caller->family,
                          .parent = caller,
                          .queue = request->handle,
                          .references = request->result != NULL};
    int status = check_command(request, &head);
    if (status != 0)
        return status;
    head.size = COMMAND_SIZE + request->wait_count * sizeof(void *) +
                (request->block ? request->block->size : 0);
    if (!take_room(head.queue, head.size))
        return DEVICE_QUEUE_FULL;
    struct member *member = create_command(request, &head);
    if (!member) {
        atomic_fetch_sub(&head.queue->used, head.size);
        return OUT_OF_RESOURCES;
    }
    family_add(member, (struct member *const *)request->wait_list, request->wait_count);
    if (request->result)
        *(struct member **)request->result = member;
    return 0;
}

static struct member *create_user_event(struct family *family)
{
    struct member *member = malloc(sizeof *member);
    if (member) {
        *member = (struct member){.family = family, .references = 1};
        family_add(member, NULL, 0);
    }
    return member;
}

static void use_event(const struct cpu_request *request, struct member *event)
{
    if (request->service == CPU_RETAIN_EVENT)
        family_retain(event);
    else if (request->service == CPU_RELEASE_EVENT)
        family_release(event);
    else if (request->service == CPU_SET_USER_EVENT_STATUS)
        family_end_user_event(event, (cl_int)request->number);
    else
        family_capture_times(event, request->result);
}

static int64_t describe_block(const struct cpu_request *request, struct kernel_code code)
{
    if (request->service == CPU_GET_KERNEL_WORK_GROUP_SIZE)
        return code.info->max_group_size;
    if (request->service == CPU_GET_KERNEL_PREFERRED_MULTIPLE)
        return code.info->simd_width;
    struct ndrange range;
    if (!read_range(request->range, code, &range))
        return 0;
    size_t local[3];
    cpu_launch_choose_groups(code, NULL, code.info->local_size || code.info->arg_count > 1, &range,
                             local);
    struct sub_groups groups = cpu_divide_group(code, local);
    return (int64_t)(request->service == CPU_GET_KERNEL_SUB_GROUP_COUNT ? groups.count
                                                                        : groups.size);
}

int64_t cpu_serve(const struct cpu_request *request)
{
    struct member *caller = cpu_launch_caller();
    switch (request->service) {
    case CPU_GET_DEFAULT_QUEUE:
        return (intptr_t)caller->family->default_queue;
    case CPU_ENQUEUE_KERNEL:
    case CPU_ENQUEUE_MARKER:
        return enqueue(caller, request);
    case CPU_CREATE_USER_EVENT:
        return (intptr_t)create_user_event(caller->family);
    case CPU_RETAIN_EVENT:
    case CPU_RELEASE_EVENT:
    case CPU_SET_USER_EVENT_STATUS:
    case CPU_CAPTURE_EVENT_PROFILING_INFO:
        if (is_event(request->handle))
            use_event(request, request->handle);
        return 0;
    default:
        return code_of(caller, request).info ? describe_block(request, code_of(caller, request))
                                             : 0;
    }
}
