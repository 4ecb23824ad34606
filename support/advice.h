/* What -scholar says: something that costs time, and what to change. */
#ifndef IOC_SUPPORT_ADVICE_H
#define IOC_SUPPORT_ADVICE_H

#include "support/diag.h"

enum advice_kind {
    ADVICE_NOT_VECTORISED,
    ADVICE_DOUBLE_CONSTANT,
    ADVICE_GATHER,
    ADVICE_SCATTER,
    ADVICE_LANE_BY_LANE,
    ADVICE_DIVERGENT_LOOP,
    ADVICE_BARRIER,
    ADVICE_SPILL,
    ADVICE_CYCLES,
    ADVICE_UNCOALESCED,
    ADVICE_BANK_CONFLICT,
    ADVICE_PRIVATE_ARRAY,
    ADVICE_OCCUPANCY
};

struct advice_words {
    const char *finding;
    const char *remedy, *method; /* either may be NULL */
};

struct advice {
    enum advice_kind kind;
    struct location where;
    struct advice_words words;
    const char *kernel, *target; /* NULL if it holds for all */
    const char *reason;          /* a code for why a kernel is not vectorised */
    const char *text;            /* all the words in a sentence, once the advice is gathered */
};

typedef LIST(struct advice) advice_list;

#define ADVICE_ON_DIVERGENCE                                                                       \
    "give neighbouring work-items the same number of iterations, or sort the work by length"
#define ADVICE_ON_SPILLS                                                                           \
    "keep fewer values live at once: unroll less, use smaller private arrays and vector types, "   \
    "or split the kernel"

#endif
