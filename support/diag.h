/* The sink through which every stage reports problems. It keeps them as records, which become the
 * log's text, or data for other programs, when the work is over. */
#ifndef IOC_SUPPORT_DIAG_H
#define IOC_SUPPORT_DIAG_H

#include "support/arena.h"
#include "support/sources.h"
#include "support/text.h"

#include <stdbool.h>

/* A place in the user's source. `file` is NULL when the place is unknown. */
struct location {
    const char *file;
    unsigned line, column;
};

bool location_same_line(struct location a, struct location b);

/* NOLINTBEGIN(performance-enum-size): C++ reads this header too, but C17 has no base types. */
enum diag_severity {
    DIAG_ERROR,
    DIAG_WARNING,
    DIAG_NOTE,   /* adds to the error or warning before it */
    DIAG_REMARK, /* a note that stands alone */
    DIAG_ADVICE,
    /* These two are not diagnostics. */
    DIAG_INCLUDE, /* the place of an #include that leads to the next record, outermost first */
    DIAG_PROSE    /* lines that are for the log alone */
};

/* What was being done. Its name is the code of each record that has none of its own. */
enum diag_stage {
    DIAG_IN_COMMAND,
    DIAG_IN_TARGETS,
    DIAG_IN_BUILD_OPTIONS,
    DIAG_IN_SOURCE,
    DIAG_IN_MODULE,
    DIAG_IN_LINK,
    DIAG_IN_CHECK,
    DIAG_IN_BACK_END,
    DIAG_IN_VECTORISER,
    DIAG_IN_VENDOR_TOOLS,
    DIAG_IN_PORTABLE_FORM,
    DIAG_IN_OUTPUT
};
/* NOLINTEND(performance-enum-size) */

struct diag_record {
    enum diag_severity severity;
    enum diag_stage stage;
    const char *code;
    struct location where;
    const char *text;
    const char *subject; /* the name in the source that it is about, or NULL */
    const char *in_log;  /* if set, the whole lines that the log has in place of the usual form */
};

/* A zeroed sink is empty. */
struct diag {
    struct arena arena;
    LIST(struct diag_record) records;
    unsigned errors;
    enum diag_stage stage; /* of what is added next */
    bool colour;
    const struct sources *sources; /* if set, the log quotes each record's line, with a caret */
};

void diag_error(struct diag *diag, struct location where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void diag_warning(struct diag *diag, struct location where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void diag_note(struct diag *diag, struct location where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void diag_remark(struct diag *diag, struct location where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Copies `record` and its strings. If it names no stage, it takes the sink's. */
void diag_add(struct diag *diag, struct diag_record record);
/* Adds whole lines to the log. */
void diag_prose(struct diag *diag, const char *lines, size_t length);

/* Returns an empty sink with the settings of `parent`, for work that is merged later. */
struct diag diag_branch(const struct diag *parent);
/* What repeats earlier records is worth reading once: only its errors are counted. */
void diag_merge(struct diag *diag, const struct diag *branch, bool is_repeat);
bool diag_equal(const struct diag *a, const struct diag *b);
/* Leaves the sink empty, with its settings. */
void diag_free(struct diag *diag);

/* Returns NULL if there is none. */
const struct diag_record *diag_first_error(const struct diag *diag);
bool diag_has_placed_error(const struct diag *diag);

/* "error", "warning", "note" or "advice"; NULL for what is not a diagnostic. */
const char *diag_severity_name(enum diag_severity severity);

/* Appends the log, where the usual form is `FILE:LINE:COL: SEVERITY: TEXT`. */
void diag_render(const struct diag *diag, struct text *log);

#define DIAG_HOW_TO_REPORT                                                                         \
    "Please report it to ioc's maintainers, with the source, the command line and the output of "  \
    "'ioc -version'."

#define NOWHERE ((struct location){0})

#endif
