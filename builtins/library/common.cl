/* Common functions (OpenCL C 1.2, section 6.12.4). */
#include "builtins/library/library.h"

/* Each comparison has the shape of x86's minps or maxps. As fmax does, clamp turns a NaN into
 * `low`. */
#define COMMON(T, ...)                                                                             \
    BUILTIN T min(T x, T y) { return y < x ? y : x; }                                              \
    BUILTIN T max(T x, T y) { return x < y ? y : x; }                                              \
    BUILTIN T clamp(T x, T low, T high) { return min(max(low, x), high); }                         \
    BUILTIN T degrees(T radians) { return radians * (T)(180 / M_PI); }                             \
    BUILTIN T radians(T degrees) { return degrees * (T)(M_PI / 180); }                             \
    BUILTIN T mix(T x, T y, T share) { return mad(y - x, share, x); }                              \
    BUILTIN T step(T edge, T x) { return x < edge ? (T)0 : (T)1; }                                 \
    BUILTIN T smoothstep(T from, T to, T x)                                                        \
    {                                                                                              \
        T t = clamp((x - from) / (to - from), (T)0, (T)1);                                         \
        return t * t * mad(t, (T) - 2, (T)3);                                                      \
    }                                                                                              \
    BUILTIN T sign(T x) { return pick(x != x, (T)0, copysign(pick(x == 0, (T)0, (T)1), x)); }
EACH_REAL(COMMON)
