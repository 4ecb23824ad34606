/* What a build did, for scripts (-report), people (-html) and editors (-diagnostics). */
#ifndef IOC_IOC_REPORT_REPORT_H
#define IOC_IOC_REPORT_REPORT_H

#include "ioc/slices.h"

struct report {
    const struct request *request;
    const char *source_name; /* what the build option -s calls the input, or NULL */
    struct arena *arena;
    const struct sources *sources;
    bool failed;
    /* One for each target, or NULL if the source did not compile. Where no machine code was
     * needed, they hold only their target, program and kernels. */
    const struct slice *slices;
    const struct diag *diag;
    advice_list advice;
};

/* Each appends to `result`. */
void report_write_xml(const struct report *report, struct text *result);
void report_write_page(const struct report *report, struct text *result);
void report_write_diagnostics(const struct report *report, struct text *result);

/* A file's name as every form gives it: from the working folder if it is in there, so that they do
 * not depend on where a project lies. */
const char *report_file_name(const struct report *report, const char *path);

/* Returns `text` as valid UTF-8 that XML allows. Control characters other than tabs and line
 * feeds become spaces, and other faults U+FFFD. */
const char *report_clean_text(struct arena *arena, const char *text);
/* Appends the same as a JSON string, which may stand in a script element. `text` may be NULL. */
void report_put_string(struct arena *arena, struct text *out, const char *text);

#endif
