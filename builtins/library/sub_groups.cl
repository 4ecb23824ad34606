/* The Khronos extensions of sub-groups, which any of a sub-group's work-items may call. */
#include "builtins/library/lanes.h"

#define LANE get_sub_group_local_id()
#define ON sub_group_lanes_on()

/* cl_khr_subgroup_non_uniform_vote */

LANE_BUILTIN int sub_group_elect(void) { return LANE == first_of(ON); }
LANE_BUILTIN int sub_group_non_uniform_any(int x) { return sub_group_lanes_vote(x != 0, ON) != 0; }
LANE_BUILTIN int sub_group_non_uniform_all(int x) { return !sub_group_non_uniform_any(!x); }

/* cl_khr_subgroup_ballot */

HELPER uint4 as_ballot(ulong lanes) { return (uint4)(AS(uint2, lanes), 0, 0); }
/* A short sub-group counts the bits of the lanes that it lacks, too. */
HELPER ulong lanes_in(uint4 ballot)
{
    return AS(ulong, ballot.lo) & lanes_below(get_max_sub_group_size());
}

LANE_BUILTIN uint4 sub_group_ballot(int x) { return as_ballot(sub_group_lanes_vote(x != 0, ON)); }
BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint lane)
{
    return ballot[lane / 32 % 4] >> lane % 32 & 1;
}
BUILTIN int sub_group_inverse_ballot(uint4 ballot) { return lanes_in(ballot) >> LANE & 1; }
BUILTIN uint sub_group_ballot_bit_count(uint4 ballot) { return __builtin_popcountl(lanes_in(ballot)); }
BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot)
{
    return __builtin_popcountl(lanes_in(ballot) & lanes_below(LANE + 1));
}
BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot)
{
    return __builtin_popcountl(lanes_in(ballot) & lanes_below(LANE));
}
BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot) { return first_of(lanes_in(ballot)); }
BUILTIN uint sub_group_ballot_find_msb(uint4 ballot) { return last_of(lanes_in(ballot)); }

HELPER uint4 mask(ulong lanes) { return as_ballot(lanes & lanes_below(get_max_sub_group_size())); }
BUILTIN uint4 get_sub_group_eq_mask(void) { return mask((ulong)1 << LANE); }
BUILTIN uint4 get_sub_group_lt_mask(void) { return mask(lanes_below(LANE)); }
BUILTIN uint4 get_sub_group_le_mask(void) { return mask(lanes_below(LANE + 1)); }
BUILTIN uint4 get_sub_group_gt_mask(void) { return mask(~lanes_below(LANE + 1)); }
BUILTIN uint4 get_sub_group_ge_mask(void) { return mask(~lanes_below(LANE)); }

/* Those, and cl_khr_subgroup_shuffle, _shuffle_relative and _rotate */

#define MOVES(T, ...)                                                                              \
    LANE_BUILTIN T sub_group_shuffle(T x, uint lane) { return read_lane(x, lane, ON); }            \
    LANE_BUILTIN T sub_group_shuffle_xor(T x, uint d) { return sub_group_shuffle(x, LANE ^ d); }   \
    LANE_BUILTIN T sub_group_shuffle_up(T x, uint d) { return sub_group_shuffle(x, LANE - d); }    \
    LANE_BUILTIN T sub_group_shuffle_down(T x, uint d) { return sub_group_shuffle(x, LANE + d); }  \
    LANE_BUILTIN T sub_group_non_uniform_broadcast(T x, uint lane)                                 \
    {                                                                                              \
        return sub_group_shuffle(x, lane);                                                         \
    }                                                                                              \
    LANE_BUILTIN T sub_group_broadcast_first(T x) { return sub_group_shuffle(x, first_of(ON)); }   \
    LANE_BUILTIN int sub_group_non_uniform_all_equal(T x)                                          \
    {                                                                                              \
        return sub_group_non_uniform_all(x == sub_group_broadcast_first(x));                       \
    }                                                                                              \
    LANE_BUILTIN T sub_group_clustered_rotate(T x, int d, uint size)                               \
    {                                                                                              \
        return sub_group_shuffle(x, (LANE & -size) | ((LANE + d) & (size - 1)));                   \
    }                                                                                              \
    LANE_BUILTIN T sub_group_rotate(T x, int d)                                                    \
    {                                                                                              \
        int size = get_max_sub_group_size();                                                       \
        return sub_group_shuffle(x, (LANE + size + d % size) % size);                              \
    }
EACH_TYPE(MOVES)

/* cl_khr_subgroup_non_uniform_arithmetic and _clustered_reduce
 *
 * Each lane points to the one before it among those that count. A step takes in that lane's total
 * and its pointer, and so doubles what each covers. */

HELPER uint lane_before(ulong among) { return last_of(among & lanes_below(LANE)); }
HELPER ulong own_cluster(uint size) { return lanes_below(size) << (LANE & -size); }

#define ARITHMETIC(T, name, operation, take)                                                       \
    LANE_HELPER T scan_##name(T x, ulong among, ulong on, uint span)                               \
    {                                                                                              \
        x = take(x);                                                                               \
        uint before = lane_before(among);                                                          \
        for (uint covered = 1; covered < span; covered *= 2) {                                     \
            bool has_more = before < 64;                                                           \
            x = pick(has_more, apply_##operation(read_lane(x, before, on), x), x);                 \
            before = pick(has_more, read_lane(before, before, on), before);                        \
        }                                                                                          \
        return x;                                                                                  \
    }                                                                                              \
    LANE_BUILTIN T sub_group_non_uniform_scan_inclusive_##name(T x)                                \
    {                                                                                              \
        ulong on = ON;                                                                             \
        return scan_##name(x, on, on, get_max_sub_group_size());                                   \
    }                                                                                              \
    LANE_BUILTIN T sub_group_non_uniform_scan_exclusive_##name(T x)                                \
    {                                                                                              \
        ulong on = ON;                                                                             \
        x = read_lane(scan_##name(x, on, on, get_max_sub_group_size()), lane_before(on), on);      \
        return pick(lane_before(on) < 64, x, (T)take(none_##operation(x)));                        \
    }                                                                                              \
    LANE_BUILTIN T sub_group_non_uniform_reduce_##name(T x)                                        \
    {                                                                                              \
        ulong on = ON;                                                                             \
        return read_lane(scan_##name(x, on, on, get_max_sub_group_size()), last_of(on), on);       \
    }                                                                                              \
    LANE_BUILTIN T sub_group_clustered_reduce_##name(T x, uint size)                               \
    {                                                                                              \
        ulong on = ON, among = on & own_cluster(size);                                             \
        return read_lane(scan_##name(x, among, on, size), last_of(among), on);                     \
    }

#define ON_NUMBERS(T, ...)                                                                         \
    ARITHMETIC(T, add, add, ) ARITHMETIC(T, mul, mul, )                                            \
    ARITHMETIC(T, min, min, ) ARITHMETIC(T, max, max, )
#define ON_BITS(T, ...) ARITHMETIC(T, and, and, ) ARITHMETIC(T, or, or, ) ARITHMETIC(T, xor, xor, )
EACH_TYPE(ON_NUMBERS)
EACH_INTEGER(ON_BITS)
ARITHMETIC(int, logical_and, and, !!)
ARITHMETIC(int, logical_or, or, !!)
ARITHMETIC(int, logical_xor, xor, !!)
