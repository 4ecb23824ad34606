/* Directed rounding, as a correction to a result that was rounded to nearest. */
#ifndef IOC_BUILTINS_LIBRARY_ROUNDING_H
#define IOC_BUILTINS_LIBRARY_ROUNDING_H

#include "builtins/library/library.h"

enum rounding {
    TO_NEAREST,
    TO_ZERO,
    UPWARD,
    DOWNWARD
};

/* Calls F(suffix, mode, ...). `usual` is the mode that goes with no suffix. */
#define EACH_ROUNDING(F, usual, ...)                                                               \
    F(, usual, __VA_ARGS__)                                                                        \
    F(_rte, TO_NEAREST, __VA_ARGS__)                                                               \
    F(_rtz, TO_ZERO, __VA_ARGS__)                                                                  \
    F(_rtp, UPWARD, __VA_ARGS__)                                                                   \
    F(_rtn, DOWNWARD, __VA_ARGS__)

/* What to add to the bits of the nearest value, which lies `above` or `below` the exact one. */
HELPER int rounding_step(enum rounding mode, bool negative, bool above, bool below)
{
    if (mode == TO_ZERO)
        return -(int)((negative & below) | (!negative & above));
    if (mode == UPWARD)
        return pick(below, pick(negative, -1, 1), 0);
    if (mode == DOWNWARD)
        return pick(above, pick(negative, 1, -1), 0);
    return 0;
}

#endif
