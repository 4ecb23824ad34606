/* The build log, in the words of Intel's ioc. */
#ifndef IOC_IOC_LOG_H
#define IOC_IOC_LOG_H

#include "ioc/slices.h"

struct log {
    struct diag diag; /* the whole log, with the diagnostics in place */
    bool quiet;       /* diagnostics only */
    bool scholar;
};

/* Adds a line, unless the log is quiet. */
void log_line(struct log *log, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* `source_folder` is NULL if there is no source. */
void log_opening(struct log *log, const struct request *request, const char *source_folder);
/* What the vendors' tools cannot do. */
void log_tool_notes(struct diag *log, const struct diag *notes, bool quiet);
/* What became of each kernel, and what it uses. */
void log_slices(struct log *log, const struct slice *slices, unsigned count);
/* Does nothing without -scholar. */
void log_advice(struct log *log, advice_list advice);
void log_closing(struct log *log, enum command command, bool succeeded);

#endif
