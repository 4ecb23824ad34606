/* Explicit conversions (OpenCL C 1.2, section 6.2.3). */
#include "builtins/library/half.h"

/* HIGHEST(T) + 1, which is exact in either floating-point type. */
#define LIMIT(T, REAL) ((REAL)(HIGHEST(T) / 2 + 1) * 2)

#define ROUND_TO_WHOLE(T, ...)                                                                     \
    /* Rounding toward zero is left to the cast that follows. */                                   \
    HELPER T round_to_whole(T x, enum rounding mode)                                               \
    {                                                                                              \
        return mode == TO_NEAREST ? rint(x)                                                        \
               : mode == UPWARD   ? ceil(x)                                                        \
               : mode == DOWNWARD ? floor(x)                                                       \
                                  : x;                                                             \
    }
EACH_REAL(ROUND_TO_WHOLE)

#define INTEGER_FROM_INTEGER(suffix, mode, TO, FROM)                                               \
    BUILTIN TO convert_##TO##suffix(FROM x) { return (TO)x; }                                      \
    BUILTIN TO convert_##TO##_sat##suffix(FROM x)                                                  \
    {                                                                                              \
        if ((long)LOWEST(TO) > (long)LOWEST(FROM))                                                 \
            x = max(x, (FROM)LOWEST(TO));                                                          \
        if ((ulong)HIGHEST(TO) < (ulong)HIGHEST(FROM))                                             \
            x = min(x, (FROM)HIGHEST(TO));                                                         \
        return (TO)x;                                                                              \
    }

/* Narrow results go through int, so that values out of range wrap as they do on other devices. */
#define INTEGER_FROM_REAL(suffix, mode, TO, FROM)                                                  \
    BUILTIN TO convert_##TO##suffix(FROM x)                                                        \
    {                                                                                              \
        x = round_to_whole(x, mode);                                                               \
        return sizeof(TO) < sizeof(int) ? (TO)(int)x : (TO)x;                                      \
    }                                                                                              \
    BUILTIN TO convert_##TO##_sat##suffix(FROM x)                                                  \
    {                                                                                              \
        if (IS_SIGNED(TO))                                                                         \
            x = pick(x != x, (FROM)0, x);                                                          \
        x = max((FROM)LOWEST(TO), round_to_whole(x, mode));                                        \
        if (sizeof(TO) < sizeof(FROM))                                                             \
            return convert_##TO(min((FROM)HIGHEST(TO), x));                                        \
        return pick(x >= LIMIT(TO, FROM), HIGHEST(TO), (TO)x);                                     \
    }

#define REAL_FROM_INTEGER(suffix, mode, TO, TO_BITS, FROM)                                         \
    BUILTIN TO convert_##TO##suffix(FROM x)                                                        \
    {                                                                                              \
        TO nearest = (TO)x;                                                                        \
        if (sizeof(FROM) < sizeof(TO))                                                             \
            return nearest;                                                                        \
        bool beyond = nearest >= LIMIT(FROM, TO);                                                  \
        FROM back = (FROM)pick(beyond, (TO)0, nearest);                                            \
        int step = rounding_step(mode, x < 0, beyond | (back > x), !beyond & (back < x));          \
        return AS(TO, AS(TO_BITS, nearest) + step);                                                \
    }

#define REAL_FROM_REAL(suffix, mode, TO, TO_BITS, FROM)                                            \
    BUILTIN TO convert_##TO##suffix(FROM x)                                                        \
    {                                                                                              \
        TO nearest = (TO)x;                                                                        \
        if (sizeof(FROM) <= sizeof(TO))                                                            \
            return nearest;                                                                        \
        int step = rounding_step(mode, x<0, nearest> x, nearest < x);                              \
        return AS(TO, AS(TO_BITS, nearest) + step);                                                \
    }

/* The preprocessor cannot nest EACH_INTEGER, so the source types are listed again. */
#define FROM_EACH_TYPE(FROM_INTEGER, FROM_REAL, ...)                                               \
    EACH_ROUNDING(FROM_INTEGER, __VA_ARGS__, char)                                                 \
    EACH_ROUNDING(FROM_INTEGER, __VA_ARGS__, uchar)                                                \
    EACH_ROUNDING(FROM_INTEGER, __VA_ARGS__, short)                                                \
    EACH_ROUNDING(FROM_INTEGER, __VA_ARGS__, ushort)                                               \
    EACH_ROUNDING(FROM_INTEGER, __VA_ARGS__, int)                                                  \
    EACH_ROUNDING(FROM_INTEGER, __VA_ARGS__, uint)                                                 \
    EACH_ROUNDING(FROM_INTEGER, __VA_ARGS__, long)                                                 \
    EACH_ROUNDING(FROM_INTEGER, __VA_ARGS__, ulong)                                                \
    EACH_ROUNDING(FROM_REAL, __VA_ARGS__, float)                                                   \
    EACH_ROUNDING(FROM_REAL, __VA_ARGS__, double)

#define TO_INTEGER(T, ...) FROM_EACH_TYPE(INTEGER_FROM_INTEGER, INTEGER_FROM_REAL, TO_ZERO, T)
#define TO_REAL(T, S, ...) FROM_EACH_TYPE(REAL_FROM_INTEGER, REAL_FROM_REAL, TO_NEAREST, T, S)
EACH_INTEGER(TO_INTEGER)
EACH_REAL(TO_REAL)

#define FROM_HALF(suffix, mode, name, TO)                                                          \
    BUILTIN TO convert_##name##suffix(half x) { return convert_##name##suffix(widen(x)); }
#define INTEGER_FROM_HALF(T, ...)                                                                  \
    EACH_ROUNDING(FROM_HALF, TO_ZERO, T, T) EACH_ROUNDING(FROM_HALF, TO_ZERO, T##_sat, T)
#define REAL_FROM_HALF(T, ...) EACH_ROUNDING(FROM_HALF, TO_NEAREST, T, T)
EACH_INTEGER(INTEGER_FROM_HALF)
EACH_REAL(REAL_FROM_HALF)

/* An integer that a float cannot hold is far beyond the greatest half. */
#define HALF_FROM(suffix, mode, THROUGH, FROM)                                                     \
    BUILTIN half convert_half##suffix(FROM x) { return as_half(to_half((THROUGH)x, mode)); }
#define TO_HALF(T, S, U, THROUGH) EACH_ROUNDING(HALF_FROM, TO_NEAREST, THROUGH, T)
EACH_INTEGER(TO_HALF, float)
TO_HALF(half, , , float)
TO_HALF(float, , , float)
TO_HALF(double, , , double)
