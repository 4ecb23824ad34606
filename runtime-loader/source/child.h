/* One run of the compiler, as container/compiler_call.h describes it. */
#ifndef IOC_RUNTIME_SOURCE_CHILD_H
#define IOC_RUNTIME_SOURCE_CHILD_H

#include "container/compiler_call.h"
#include "runtime-loader/source/command_line.h"

#include <sys/types.h>

struct child_result {
    enum call_verdict verdict;
    int signal; /* that stopped it, if that is known; otherwise 0 */
    struct bytes log;
    struct bytes binary, depfile; /* after a success */
};

struct child {
    pid_t id;
    int files[CALL_FILE_COUNT];
};

/* `input` may be NULL. Returns 0, or an errno value if the compiler could not start. */
int child_start(struct child *child, const struct command_line *line, const struct bytes *input);

/* Whether child_finish() would return at once. */
bool child_has_ended(const struct child *child);
/* Makes that so. */
void child_stop(const struct child *child);

/* Waits for it to end. The caller frees the result's bytes. */
void child_finish(struct child *child, struct child_result *result);

#endif
