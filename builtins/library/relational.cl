/* Relational functions and shuffles (OpenCL C 1.2, sections 6.12.6 and 6.12.12). */
#include "builtins/library/library.h"

/* True is 1 for a scalar and all ones in a vector. */
#define TEST(S, name, parameters, condition)                                                       \
    BUILTIN int name parameters { return condition; }                                              \
    BUILTIN S lane_##name parameters { return -(S)(condition); }

#define TESTS(T, S, ...)                                                                           \
    TEST(S, isequal, (T x, T y), x == y)                                                           \
    TEST(S, isnotequal, (T x, T y), x != y)                                                        \
    TEST(S, isgreater, (T x, T y), x > y)                                                          \
    TEST(S, isgreaterequal, (T x, T y), x >= y)                                                    \
    TEST(S, isless, (T x, T y), x < y)                                                             \
    TEST(S, islessequal, (T x, T y), x <= y)                                                       \
    TEST(S, islessgreater, (T x, T y), __builtin_islessgreater(x, y))                              \
    TEST(S, isordered, (T x, T y), !__builtin_isunordered(x, y))                                   \
    TEST(S, isunordered, (T x, T y), __builtin_isunordered(x, y))                                  \
    TEST(S, isfinite, (T x), fabs(x) < INFINITY)                                                   \
    TEST(S, isinf, (T x), fabs(x) == INFINITY)                                                     \
    TEST(S, isnan, (T x), x != x)                                                                  \
    TEST(S, isnormal, (T x), (fabs(x) < INFINITY) & (fabs(x) >= LEAST_NORMAL_##T))                 \
    TEST(S, signbit, (T x), AS(S, x) < 0)
#define LEAST_NORMAL_half HALF_MIN
#define LEAST_NORMAL_float FLT_MIN
#define LEAST_NORMAL_double DBL_MIN
EACH_FLOATING(TESTS)

#define ANY_ALL_VECTOR(N, T)                                                                       \
    BUILTIN int any(T##N x)                                                                        \
    {                                                                                              \
        bool found = false;                                                                        \
        UNROLLED (i, N)                                                                            \
            found |= x[i] < 0;                                                                     \
        return found;                                                                              \
    }                                                                                              \
    BUILTIN int all(T##N x)                                                                        \
    {                                                                                              \
        bool holds = true;                                                                         \
        UNROLLED (i, N)                                                                            \
            holds &= x[i] < 0;                                                                     \
        return holds;                                                                              \
    }
#define ANY_ALL(T, ...)                                                                            \
    BUILTIN int any(T x) { return x < 0; }                                                         \
    BUILTIN int all(T x) { return x < 0; }                                                         \
    EACH_WIDTH(ANY_ALL_VECTOR, T)
EACH_SIGNED(ANY_ALL)

#define SELECT(T, S, U, ...)                                                                       \
    BUILTIN T select(T a, T b, S c) { return c ? b : a; }                                          \
    BUILTIN T select(T a, T b, U c) { return c ? b : a; }                                          \
    BUILTIN T lane_select(T a, T b, S c) { return c < 0 ? b : a; }                                 \
    BUILTIN T lane_select(T a, T b, U c) { return (S)c < 0 ? b : a; }                              \
    BUILTIN T bitselect(T a, T b, T c)                                                             \
    {                                                                                              \
        return AS(T, (U)(AS(U, a) ^ ((AS(U, a) ^ AS(U, b)) & AS(U, c))));                          \
    }
EACH_TYPE(SELECT)

/* N elements chosen from vectors of M. */
#define SHUFFLE(N, M, T, U)                                                                        \
    BUILTIN T##N shuffle(T##M x, U##N mask)                                                        \
    {                                                                                              \
        T##N result = 0;                                                                           \
        UNROLLED (i, N)                                                                            \
            result[i] = x[(uint)mask[i] & (M - 1)];                                                \
        return result;                                                                             \
    }                                                                                              \
    BUILTIN T##N shuffle2(T##M x, T##M y, U##N mask)                                               \
    {                                                                                              \
        T##N first = shuffle(x, mask), second = shuffle(y, mask);                                  \
        UNROLLED (i, N)                                                                            \
            first[i] = pick(mask[i] & M, second[i], first[i]);                                     \
        return first;                                                                              \
    }
#define SHUFFLES(T, S, U, ...)                                                                     \
    EACH_EVEN_WIDTH(SHUFFLE, 2, T, U)                                                              \
    EACH_EVEN_WIDTH(SHUFFLE, 4, T, U)                                                              \
    EACH_EVEN_WIDTH(SHUFFLE, 8, T, U)                                                              \
    EACH_EVEN_WIDTH(SHUFFLE, 16, T, U)
EACH_TYPE(SHUFFLES)
