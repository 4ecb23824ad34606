/* What the sub-group functions are made of. A set of lanes has a bit for each sub-group local id.
 */
#ifndef IOC_BUILTINS_LIBRARY_LANES_H
#define IOC_BUILTINS_LIBRARY_LANES_H

#include "builtins/library/library.h"

#define TOGETHER __attribute__((convergent))
#define LANE_BUILTIN BUILTIN TOGETHER
#define LANE_HELPER HELPER TOGETHER

/* Left to the back end. They give the lanes that make the call; those of `on` for which `holds` is
 * 1 and not 0; and another lane's word, which is unspecified if that is not on. */
__attribute__((overloadable)) TOGETHER ulong sub_group_lanes_on(void);
__attribute__((overloadable)) TOGETHER ulong sub_group_lanes_vote(uint holds, ulong on);
__attribute__((overloadable)) TOGETHER uint sub_group_lanes_read(uint word, uint lane, ulong on);

HELPER ulong lanes_below(uint lane) { return lane < 64 ? ((ulong)1 << lane) - 1 : ULONG_MAX; }
HELPER ulong whole_sub_group(void) { return lanes_below(get_sub_group_size()); }
/* Both give a number past the last lane for an empty set. */
HELPER uint first_of(ulong lanes) { return __builtin_ctzg(lanes, 64); }
HELPER uint last_of(ulong lanes) { return 63 - __builtin_clzg(lanes, 64); }

#define DEFINE_READ(T, S, U, ...)                                                                  \
    LANE_HELPER T read_lane(T x, uint lane, ulong on)                                              \
    {                                                                                              \
        ulong bits = AS(U, x), result = sub_group_lanes_read((uint)bits, lane, on);                \
        if (sizeof x > sizeof(uint))                                                               \
            result |= (ulong)sub_group_lanes_read((uint)(bits >> 32), lane, on) << 32;             \
        return AS(T, (U)result);                                                                   \
    }
EACH_TYPE(DEFINE_READ)

/* Each operation is apply_NAME, and has the identity none_NAME. */
#define OPERATION(T, name, result, identity)                                                       \
    HELPER T apply_##name(T a, T b) { return result; }                                             \
    HELPER T none_##name(T like) { return identity; }
#define INTEGER_OPERATIONS(T, S, U, ...)                                                           \
    OPERATION(T, add, (ulong)a + (ulong)b, 0)                                                      \
    OPERATION(T, mul, (ulong)a *(ulong)b, 1)                                                       \
    OPERATION(T, min, a < b ? a : b, HIGHEST(T))                                                   \
    OPERATION(T, max, a > b ? a : b, LOWEST(T))                                                    \
    OPERATION(T, and, a &b, -1)                                                                    \
    OPERATION(T, or, a | b, 0)                                                                     \
    OPERATION(T, xor, a ^ b, 0)
#define FLOATING_OPERATIONS(T, ...)                                                                \
    OPERATION(T, add, a + b, 0)                                                                    \
    OPERATION(T, mul, a *b, 1)                                                                     \
    OPERATION(T, min, __builtin_elementwise_minnum(a, b), INFINITY)                                \
    OPERATION(T, max, __builtin_elementwise_maxnum(a, b), -INFINITY)
EACH_INTEGER(INTEGER_OPERATIONS)
EACH_FLOATING(FLOATING_OPERATIONS)

/* For loops that double a distance between lanes. A GPU unrolls them. */
#define EACH_DISTANCE(d) for (uint d = 1; d < get_max_sub_group_size(); d *= 2)

#endif
