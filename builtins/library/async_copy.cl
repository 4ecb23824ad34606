/* Copies between global and local memory, and prefetch (OpenCL C 1.2, section 6.12.10).
 *
 * Every work-item must reach a copy with the same arguments, so each does its share at once,
 * with neighbours on neighbouring elements. Where one thread runs them all, one of them copies a
 * whole run: the first if it comes in, and the last if it goes out. Waiting is then a barrier, and
 * events carry nothing.
 */
#include "builtins/library/library.h"

HELPER size_t place_in_group(void)
{
    size_t row = get_local_id(2) * get_local_size(1) + get_local_id(1);
    return row * get_local_size(0) + get_local_id(0);
}

HELPER size_t group_size(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

HELPER bool is_first(void) { return !get_local_id(0) & !get_local_id(1) & !get_local_id(2); }

HELPER bool is_last(void)
{
    return (get_local_id(0) == get_local_size(0) - 1) & (get_local_id(1) == get_local_size(1) - 1) &
           (get_local_id(2) == get_local_size(2) - 1);
}

/* All work-items make the same number of trips, so the loop needs no mask of its own. */
#define EACH_OWN_ELEMENT(i, count)                                                                 \
    for (size_t first = 0, i; i = first + place_in_group(), first < count; first += group_size())  \
        if (i < count)

/* T is copied as WHOLE, which differs for 3-vectors: their padding is copied too. */
#define COPIES(T, WHOLE)                                                                           \
    BUILTIN event_t async_work_group_strided_copy(local T *to, const global T *from, size_t count, \
                                                  size_t stride, event_t event)                    \
    {                                                                                              \
        EACH_OWN_ELEMENT (i, count)                                                                \
            ((local WHOLE *)to)[i] = ((const global WHOLE *)from)[i * stride];                     \
        return event;                                                                              \
    }                                                                                              \
    BUILTIN event_t async_work_group_strided_copy(global T *to, const local T *from, size_t count, \
                                                  size_t stride, event_t event)                    \
    {                                                                                              \
        EACH_OWN_ELEMENT (i, count)                                                                \
            ((global WHOLE *)to)[i * stride] = ((const local WHOLE *)from)[i];                     \
        return event;                                                                              \
    }                                                                                              \
    BUILTIN event_t async_work_group_copy(local T *to, const global T *from, size_t count,         \
                                          event_t event)                                           \
    {                                                                                              \
        if (!__ioc_items_take_turns())                                                             \
            return async_work_group_strided_copy(to, from, count, 1, event);                       \
        if (is_first())                                                                            \
            __builtin_memcpy(to, from, count * sizeof(T));                                         \
        return event;                                                                              \
    }                                                                                              \
    BUILTIN event_t async_work_group_copy(global T *to, const local T *from, size_t count,         \
                                          event_t event)                                           \
    {                                                                                              \
        if (!__ioc_items_take_turns())                                                             \
            return async_work_group_strided_copy(to, from, count, 1, event);                       \
        if (is_last())                                                                             \
            __builtin_memcpy(to, from, count * sizeof(T));                                         \
        return event;                                                                              \
    }                                                                                              \
    /* Only a hint, and a processor's own prefetcher needs none. */                                \
    BUILTIN void prefetch(const global T *p, size_t count) {}

#define VECTOR_COPIES(N, T) COPIES(T##N, T##N)
#define ALL_COPIES(T, ...) COPIES(T, T) COPIES(T##3, T##4) EACH_EVEN_WIDTH(VECTOR_COPIES, T)
EACH_TYPE(ALL_COPIES)

BUILTIN void wait_group_events(int count, event_t *events)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* Clang's built-in declarations put the list in the generic address space, whatever the version. */
BUILTIN void wait_group_events(int count, GENERIC event_t *events)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
