/* The functions that a whole sub-group or work-group calls together, for a GPU (OpenCL C 3.0,
 * sections 6.15.16 and 6.15.20). The CPU has a quicker way, since its work-items take turns. */
#include "builtins/library/lanes.h"

/* A word of local memory for each sub-group. */
PRIMITIVE local ulong *__ioc_group_words(void);
#define WORD(T, number) (*(local T *)(__ioc_group_words() + (number)))

LANE_BUILTIN int sub_group_any(int x) { return sub_group_lanes_vote(x != 0, whole_sub_group()) != 0; }
LANE_BUILTIN int sub_group_all(int x) { return !sub_group_any(!x); }

#define IN_SUB_GROUP(T, name)                                                                      \
    LANE_BUILTIN T sub_group_reduce_##name(T x)                                                    \
    {                                                                                              \
        uint lane = get_sub_group_local_id(), size = get_sub_group_size();                         \
        if (size == get_max_sub_group_size()) {                                                    \
            EACH_DISTANCE(d)                                                                       \
                x = apply_##name(x, read_lane(x, lane ^ d, lanes_below(get_max_sub_group_size())));\
            return x;                                                                              \
        }                                                                                          \
        _Pragma("nounroll") for (uint d = 1; d < size; d *= 2) {                                   \
            T other = read_lane(x, lane ^ d, whole_sub_group());                                   \
            x = pick((lane ^ d) < size, apply_##name(x, other), x);                                \
        }                                                                                          \
        return read_lane(x, 0, whole_sub_group());                                                 \
    }                                                                                              \
    LANE_BUILTIN T sub_group_scan_inclusive_##name(T x)                                            \
    {                                                                                              \
        uint lane = get_sub_group_local_id();                                                      \
        EACH_DISTANCE(d)                                                                           \
            x = pick(lane >= d, apply_##name(read_lane(x, lane - d, whole_sub_group()), x), x);    \
        return x;                                                                                  \
    }                                                                                              \
    LANE_HELPER T from_lane_before_##name(T x)                                                     \
    {                                                                                              \
        uint lane = get_sub_group_local_id();                                                      \
        return pick(lane, read_lane(x, lane - 1, whole_sub_group()), none_##name(x));              \
    }                                                                                              \
    LANE_BUILTIN T sub_group_scan_exclusive_##name(T x)                                            \
    {                                                                                              \
        return from_lane_before_##name(sub_group_scan_inclusive_##name(x));                        \
    }

#define IN_WORK_GROUP(T, name)                                                                     \
    /* Joins the totals of the first sub-groups. The last lane of each has its own. */             \
    LANE_HELPER T join_##name(T total, uint count)                                                 \
    {                                                                                              \
        if (get_sub_group_local_id() == get_sub_group_size() - 1)                                  \
            WORD(T, get_sub_group_id()) = total;                                                   \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        total = none_##name(total);                                                                \
        _Pragma("nounroll") for (uint i = 0; i < count; i++)                                       \
            total = apply_##name(total, WORD(T, i));                                               \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return total;                                                                              \
    }                                                                                              \
    LANE_BUILTIN T work_group_reduce_##name(T x)                                                   \
    {                                                                                              \
        return join_##name(sub_group_reduce_##name(x), get_num_sub_groups());                      \
    }                                                                                              \
    LANE_BUILTIN T work_group_scan_inclusive_##name(T x)                                           \
    {                                                                                              \
        x = sub_group_scan_inclusive_##name(x);                                                    \
        return apply_##name(join_##name(x, get_sub_group_id()), x);                                \
    }                                                                                              \
    LANE_BUILTIN T work_group_scan_exclusive_##name(T x)                                           \
    {                                                                                              \
        x = sub_group_scan_inclusive_##name(x);                                                    \
        return apply_##name(join_##name(x, get_sub_group_id()), from_lane_before_##name(x));       \
    }

#define OF_ANY_TYPE(T, ...)                                                                        \
    LANE_BUILTIN T sub_group_broadcast(T x, uint lane)                                             \
    {                                                                                              \
        return read_lane(x, lane, whole_sub_group());                                              \
    }                                                                                              \
    IN_SUB_GROUP(T, add) IN_SUB_GROUP(T, min) IN_SUB_GROUP(T, max)
EACH_TYPE(OF_ANY_TYPE)

#define OF_WORDS(T)                                                                                \
    LANE_BUILTIN T work_group_broadcast(T value, size_t x, size_t y, size_t z)                     \
    {                                                                                              \
        if (get_local_id(0) == x && get_local_id(1) == y && get_local_id(2) == z)                  \
            WORD(T, 0) = value;                                                                    \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        value = WORD(T, 0);                                                                        \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return value;                                                                              \
    }                                                                                              \
    LANE_BUILTIN T work_group_broadcast(T value, size_t x, size_t y)                               \
    {                                                                                              \
        return work_group_broadcast(value, x, y, 0);                                               \
    }                                                                                              \
    LANE_BUILTIN T work_group_broadcast(T value, size_t x)                                         \
    {                                                                                              \
        return work_group_broadcast(value, x, 0, 0);                                               \
    }                                                                                              \
    IN_WORK_GROUP(T, add) IN_WORK_GROUP(T, min) IN_WORK_GROUP(T, max)
OF_WORDS(int)
OF_WORDS(uint)
OF_WORDS(long)
OF_WORDS(ulong)
OF_WORDS(half)
OF_WORDS(float)
OF_WORDS(double)

LANE_BUILTIN int work_group_any(int x) { return join_max(sub_group_any(x), get_num_sub_groups()); }
LANE_BUILTIN int work_group_all(int x) { return !work_group_any(!x); }
