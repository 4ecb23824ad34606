/* Carrying out a request: where the log and the outputs go, and the exit status. */
#ifndef IOC_IOC_SERVE_H
#define IOC_IOC_SERVE_H

#include "ioc/request.h"

/* As Intel's ioc has them. */
enum status {
    STATUS_OK = 0,
    STATUS_ERROR = 1, /* usage, input, output, or a failed compile */
    STATUS_BUILD_FAILED = 16
};

/* Problems with the inputs and outputs go to `usage`, and all else to the log. */
enum status serve(const struct request *request, struct arena *arena, struct diag *usage);
/* The same. After a failure, `cause` is the stage that failed. */
enum status serve_with_cause(const struct request *request, struct arena *arena, struct diag *usage,
                             enum diag_stage *cause);

/* The status for a program that does not compile. */
enum status serve_failure_status(const struct request *request);

bool serve_wants_colour(int fd);
void serve_print_usage(const char *name, const struct diag *usage);

/* Writes `text` to standard output. */
enum status serve_text(const struct text *text, struct diag *usage);

/* The whole of a `main`: calls `run` with the words after the program's name, then prints what it
 * reported under `name`. */
int serve_main(const char *name, char **argv,
               enum status (*run)(char **words, struct arena *arena, struct diag *usage));

#endif
