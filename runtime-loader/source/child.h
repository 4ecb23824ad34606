/* One run of the compiler, as container/compiler_call.h describes it. */
#ifndef IOC_RUNTIME_SOURCE_CHILD_H
#define IOC_RUNTIME_SOURCE_CHILD_H

#include "container/compiler_call.h"
#include "runtime-loader/source/command_line.h"

struct child_result {
    enum call_verdict verdict;
    int signal; /* that stopped it, if that is known; otherwise 0 */
    struct bytes log;
    struct bytes binary, depfile; /* after a success */
};

/* `input` may be NULL. Returns 0 once the compiler has ended, or an errno value if it could not
 * start. The caller frees the result's bytes. */
int child_run(const struct command_line *line, const struct bytes *input,
              struct child_result *result);

#endif
