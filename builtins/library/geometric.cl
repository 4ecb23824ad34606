/* Geometric functions (OpenCL C 1.2, section 6.12.5). */
#include "builtins/library/library.h"

/* A sum of squares below this may have lost bits to underflow. */
#define SMALL_SUM_float 0x1p-100f
#define SMALL_SUM_double 0x1p-960
/* Scaling a vector by these brings a sum that is too small, or infinite, into range. */
#define GROW_float 0x1p+90f
#define GROW_double 0x1p+600
#define SHRINK_float 0x1p-65f
#define SHRINK_double 0x1p-513

#define GEOMETRIC_VECTOR(N, T)                                                                     \
    BUILTIN T dot(T##N a, T##N b)                                                                  \
    {                                                                                              \
        T sum = a.x * b.x;                                                                         \
        UNROLLED (i, N - 1)                                                                        \
            sum = mad(a[i + 1], b[i + 1], sum);                                                    \
        return sum;                                                                                \
    }                                                                                              \
    BUILTIN T length(T##N p)                                                                       \
    {                                                                                              \
        T sum = dot(p, p), result = sqrt(sum);                                                     \
        if (RARELY(needs_scaling(sum))) {                                                          \
            p *= pick(sum < 1, GROW_##T, SHRINK_##T);                                              \
            result = sqrt(dot(p, p)) * pick(sum < 1, 1 / GROW_##T, 1 / SHRINK_##T);                \
        }                                                                                          \
        return result;                                                                             \
    }                                                                                              \
    BUILTIN T distance(T##N a, T##N b) { return length(a - b); }                                   \
    BUILTIN T##N normalize(T##N p)                                                                 \
    {                                                                                              \
        T sum = dot(p, p);                                                                         \
        if (RARELY(needs_scaling(sum))) {                                                          \
            p *= pick(sum < 1, GROW_##T, SHRINK_##T);                                              \
            bool infinite = dot(p, p) == INFINITY;                                                 \
            UNROLLED (i, N)                                                                        \
                p[i] = pick(infinite, unit_if_infinite(p[i]), p[i]);                               \
            sum = dot(p, p);                                                                       \
            sum = pick(sum == 0, (T)1, sum);                                                       \
        }                                                                                          \
        return p * rsqrt(sum);                                                                     \
    }

#define GEOMETRIC(T, ...)                                                                          \
    HELPER bool needs_scaling(T sum) { return (sum < SMALL_SUM_##T) | (sum == INFINITY); }         \
    HELPER T unit_if_infinite(T x) { return copysign(pick(isinf(x), (T)1, (T)0), x); }             \
    BUILTIN T dot(T a, T b) { return a * b; }                                                      \
    BUILTIN T length(T p) { return fabs(p); }                                                      \
    BUILTIN T distance(T a, T b) { return fabs(a - b); }                                           \
    BUILTIN T normalize(T p) { return pick(fabs(p) > 0, copysign((T)1, p), p); }                   \
    BUILTIN T##3 cross(T##3 a, T##3 b)                                                             \
    {                                                                                              \
        return (T##3)(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);        \
    }                                                                                              \
    BUILTIN T##4 cross(T##4 a, T##4 b) { return (T##4)(cross(a.xyz, b.xyz), 0); }                  \
    GEOMETRIC_VECTOR(2, T)                                                                         \
    GEOMETRIC_VECTOR(3, T)                                                                         \
    GEOMETRIC_VECTOR(4, T)
EACH_REAL(GEOMETRIC)

#define FAST_GEOMETRIC(V)                                                                          \
    BUILTIN float fast_length(V p) { return sqrt(dot(p, p)); }                                     \
    BUILTIN float fast_distance(V a, V b) { return fast_length(a - b); }                           \
    BUILTIN V fast_normalize(V p)                                                                  \
    {                                                                                              \
        float sum = dot(p, p);                                                                     \
        return p * pick(sum < FLT_MIN, 1.0f, half_rsqrt(sum));                                     \
    }
FAST_GEOMETRIC(float)
FAST_GEOMETRIC(float2)
FAST_GEOMETRIC(float3)
FAST_GEOMETRIC(float4)
