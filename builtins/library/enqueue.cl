/* Device-side enqueue, for the CPU (OpenCL C 3.0, section 6.15.18). The runtime does the work. */
#include "builtins/library/library.h"
#include "container/cpu_enqueue.h"

typedef generic void *handle;
typedef const generic struct cpu_ndrange *range_t;
typedef const generic struct cpu_block *block_t;
typedef const generic ulong *sizes_t;

/* Left to the back end. */
long call_host(private struct cpu_request *request) __asm__("ioc.call_host");
PRIMITIVE bool __ioc_explains_errors(void);

HELPER long ask(struct cpu_request request) { return call_host(&request); }
#define ASK(...) ask((struct cpu_request){__VA_ARGS__})

/* Ranges */

HELPER struct cpu_ndrange make_range(int count, const size_t *offset, const size_t *global_size,
                                     const size_t *local_size)
{
    struct cpu_ndrange range = {count};
    UNROLLED(i, count) {
        range.offset[i] = offset[i];
        range.global_size[i] = global_size[i];
        range.local_size[i] = local_size[i];
    }
    return range;
}

#define RANGES(count, T, take)                                                                     \
    BUILTIN struct cpu_ndrange ndrange_##count##D(T offset, T global_size, T local_size)           \
    {                                                                                              \
        return make_range(count, take offset, take global_size, take local_size);                  \
    }                                                                                              \
    BUILTIN struct cpu_ndrange ndrange_##count##D(T global_size, T local_size)                     \
    {                                                                                              \
        const size_t none[3] = {0};                                                                \
        return make_range(count, none, take global_size, take local_size);                         \
    }                                                                                              \
    BUILTIN struct cpu_ndrange ndrange_##count##D(T global_size)                                   \
    {                                                                                              \
        const size_t none[3] = {0};                                                                \
        return make_range(count, none, take global_size, none);                                    \
    }
RANGES(1, size_t, &)
RANGES(2, const private size_t *, )
RANGES(3, const private size_t *, )

/* Commands. A child always starts after its parent has ended, which suits any flags. */

HELPER int verdict(int status) { return status && !__ioc_explains_errors() ? CLK_ENQUEUE_FAILURE : status; }

BY_NAME(handle, get_default_queue, void) { return (handle)ASK(CPU_GET_DEFAULT_QUEUE); }

BY_NAME(int, enqueue_kernel_events_varargs, handle queue, int flags, range_t range, uint wait_count,
        handle wait_list, handle event, handle code, block_t block, uint size_count, sizes_t sizes)
{
    return verdict(ASK(CPU_ENQUEUE_KERNEL, queue, (long)code, range, block, size_count, wait_count,
                       sizes, wait_list, event));
}

BY_NAME(int, enqueue_kernel_basic_events, handle queue, int flags, range_t range, uint wait_count,
        handle wait_list, handle event, handle code, block_t block)
{
    return enqueue_kernel_events_varargs_(queue, flags, range, wait_count, wait_list, event, code, block, 0, NULL);
}

BY_NAME(int, enqueue_kernel_varargs, handle queue, int flags, range_t range, handle code,
        block_t block, uint size_count, sizes_t sizes)
{
    return enqueue_kernel_events_varargs_(queue, flags, range, 0, NULL, NULL, code, block, size_count, sizes);
}

BY_NAME(int, enqueue_kernel_basic, handle queue, int flags, range_t range, handle code, block_t block)
{
    return enqueue_kernel_varargs_(queue, flags, range, code, block, 0, NULL);
}

BY_NAME(int, enqueue_marker, handle queue, uint wait_count, handle wait_list, handle event)
{
    return verdict(ASK(CPU_ENQUEUE_MARKER, queue, .wait_count = wait_count, .wait_list = wait_list, .result = event));
}

/* Events. Other compilers' null event has every bit set. */

BY_NAME(bool, is_valid_event, handle event) { return (ulong)event + 1 > 1; }
BY_NAME(handle, create_user_event, void) { return (handle)ASK(CPU_CREATE_USER_EVENT); }
BY_NAME(void, retain_event, handle event) { ASK(CPU_RETAIN_EVENT, event); }
BY_NAME(void, release_event, handle event) { ASK(CPU_RELEASE_EVENT, event); }
BY_NAME(void, set_user_event_status, handle event, int status) { ASK(CPU_SET_USER_EVENT_STATUS, event, status); }
BY_NAME(void, capture_event_profiling_info, handle event, int name, handle times)
{
    ASK(CPU_CAPTURE_EVENT_PROFILING_INFO, event, .result = times);
}

/* The front end compares queues and events through this. */
BY_NAME(ulong, ioc_number_of, handle object) { return (ulong)object; }

/* Queries */

#define OF_BLOCK(name, service)                                                                    \
    BY_NAME(uint, get_kernel_##name##_impl, handle code, block_t block)                            \
    {                                                                                              \
        return ASK(service, .number = (long)code);                                                 \
    }
#define OF_RANGE(name, service)                                                                    \
    BY_NAME(uint, get_kernel_##name##_for_ndrange_impl, range_t range, handle code, block_t block) \
    {                                                                                              \
        return ASK(service, .number = (long)code, .range = range);                                 \
    }
OF_BLOCK(work_group_size, CPU_GET_KERNEL_WORK_GROUP_SIZE)
OF_BLOCK(preferred_work_group_size_multiple, CPU_GET_KERNEL_PREFERRED_MULTIPLE)
OF_RANGE(sub_group_count, CPU_GET_KERNEL_SUB_GROUP_COUNT)
OF_RANGE(max_sub_group_size, CPU_GET_KERNEL_MAX_SUB_GROUP_SIZE)
