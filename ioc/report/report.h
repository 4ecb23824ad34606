/* What a build did, for scripts (-report) and for people (-html). */
#ifndef IOC_IOC_REPORT_REPORT_H
#define IOC_IOC_REPORT_REPORT_H

#include "ioc/slices.h"

struct diagnostic {
    struct location where;
    const char *severity, *text;
};

struct report {
    const struct request *request;
    const char *source_name; /* what the build option -s calls the input, or NULL */
    struct arena *arena;
    const struct sources *sources;
    bool failed;
    /* One for each target, or NULL if the source did not compile. Where no machine code was
     * needed, they hold only their target, program and kernels. */
    const struct slice *slices;
    LIST(struct diagnostic) diagnostics;
    advice_list advice;
};

/* Adds the diagnostics that are in some lines of the log, which is where Clang, our own stages and
 * the vendors' tools all put theirs. */
void report_read_log(struct report *report, const char *log);

/* Each appends to `result`. */
void report_write_xml(const struct report *report, struct text *result);
void report_write_page(const struct report *report, struct text *result);

/* A file's name as both forms give it: from the working folder if it is in there, so that they do
 * not depend on where a project lies. */
const char *report_file_name(const struct report *report, const char *path);

/* Returns `text` as valid UTF-8 that XML allows. Control characters other than tabs and line
 * feeds become spaces, and other faults U+FFFD. */
const char *report_clean_text(struct arena *arena, const char *text);

#endif
