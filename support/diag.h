/* The sink through which every stage reports problems. The command decides where they go. */
#ifndef IOC_SUPPORT_DIAG_H
#define IOC_SUPPORT_DIAG_H

#include "support/text.h"

#include <stdbool.h>

/* A place in the user's source. `file` is NULL when the place is unknown. */
struct location {
    const char *file;
    unsigned line, column;
};

/* A zeroed sink is empty. */
struct diag {
    struct text text; /* whole lines, ready to print */
    unsigned errors;
    bool colour;
};

/* Each adds one `FILE:LINE:COL: SEVERITY: TEXT` line. */
void diag_error(struct diag *diag, struct location where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void diag_warning(struct diag *diag, struct location where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define NOWHERE ((struct location){0})

#endif
