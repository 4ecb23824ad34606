/* The sink through which every stage reports problems. The command decides where they go. */
#ifndef IOC_SUPPORT_DIAG_H
#define IOC_SUPPORT_DIAG_H

#include "support/sources.h"
#include "support/text.h"

#include <stdbool.h>

/* A place in the user's source. `file` is NULL when the place is unknown. */
struct location {
    const char *file;
    unsigned line, column;
};

bool location_same_line(struct location a, struct location b);

/* A zeroed sink is empty. */
struct diag {
    struct text text; /* whole lines, ready to print */
    unsigned errors;
    bool has_placed_error; /* one that diag_error was given a place for */
    bool colour;
    const struct sources *sources; /* if set, reports quote their line, with a caret */
};

/* Each adds one `FILE:LINE:COL: SEVERITY: TEXT` line. */
void diag_error(struct diag *diag, struct location where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void diag_warning(struct diag *diag, struct location where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* For what is neither an error nor a warning. */
void diag_remark(struct diag *diag, struct location where, const char *severity, const char *format,
                 ...) __attribute__((format(printf, 4, 5)));

#define DIAG_HOW_TO_REPORT                                                                         \
    "Please report it to ioc's maintainers, with the source, the command line and the output of "  \
    "'ioc -version'."

#define NOWHERE ((struct location){0})

#endif
