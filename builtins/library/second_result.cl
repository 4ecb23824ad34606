/* Maths functions with a second result, stored outside private memory. */
#include "builtins/library/library.h"

#define SECOND_RESULT(name, SPACE, T, SECOND)                                                      \
    BUILTIN T name(T x, SPACE SECOND *out)                                                         \
    {                                                                                              \
        SECOND second;                                                                             \
        T result = name(x, &second);                                                               \
        *out = second;                                                                             \
        return result;                                                                             \
    }

#define SECOND_RESULTS(T, S, U, SPACE)                                                             \
    SECOND_RESULT(fract, SPACE, T, T)                                                              \
    SECOND_RESULT(modf, SPACE, T, T)                                                               \
    SECOND_RESULT(sincos, SPACE, T, T)                                                             \
    SECOND_RESULT(frexp, SPACE, T, int)                                                            \
    SECOND_RESULT(lgamma_r, SPACE, T, int)                                                         \
    BUILTIN T remquo(T x, T y, SPACE int *out)                                                     \
    {                                                                                              \
        int quotient;                                                                              \
        T result = remquo(x, y, &quotient);                                                        \
        *out = quotient;                                                                           \
        return result;                                                                             \
    }
EACH_FLOATING(SECOND_RESULTS, global)
EACH_FLOATING(SECOND_RESULTS, local)
EACH_FLOATING(SECOND_RESULTS, GENERIC)
