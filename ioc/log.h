/* The build log, in the words of Intel's ioc. */
#ifndef IOC_IOC_LOG_H
#define IOC_IOC_LOG_H

#include "ioc/cpu_slices.h"

struct log {
    struct diag diag; /* its text is the whole log, with the diagnostics in place */
    bool quiet;       /* diagnostics only */
    bool scholar;
};

/* Adds a line, unless the log is quiet. */
void log_line(struct log *log, const char *format, ...) __attribute__((format(printf, 2, 3)));

void log_opening(struct log *log, const struct request *request, const char *input_folder);
/* Whether each kernel was vectorised, and if not, why. */
void log_vectorisation(struct log *log, const struct cpu_slices *slices);
void log_kernel_info(struct log *log, const struct cpu_slice *slice);
void log_closing(struct log *log, enum command command, bool succeeded);

#endif
