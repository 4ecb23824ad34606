/* Maths functions with a second result, stored outside private memory. */
#include "ir/builtins/maths/real.h"

#define SECOND_RESULT(name, SPACE, SECOND)                                                         \
    BUILTIN real name(real x, SPACE SECOND *out)                                                   \
    {                                                                                              \
        SECOND second;                                                                             \
        real result = name(x, &second);                                                            \
        *out = second;                                                                             \
        return result;                                                                             \
    }

#define SECOND_RESULTS(SPACE)                                                                      \
    SECOND_RESULT(fract, SPACE, real)                                                              \
    SECOND_RESULT(modf, SPACE, real)                                                               \
    SECOND_RESULT(sincos, SPACE, real)                                                             \
    SECOND_RESULT(frexp, SPACE, int)                                                               \
    SECOND_RESULT(lgamma_r, SPACE, int)                                                            \
    BUILTIN real remquo(real x, real y, SPACE int *out)                                            \
    {                                                                                              \
        int quotient;                                                                              \
        real result = remquo(x, y, &quotient);                                                     \
        *out = quotient;                                                                           \
        return result;                                                                             \
    }
SECOND_RESULTS(global)
SECOND_RESULTS(local)
