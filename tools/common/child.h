/* Doing work in a child process, so that a driver or kernel that crashes or hangs can be named.
 * For a process with one thread, which has not itself loaded a driver. */
#ifndef IOC_TOOLS_COMMON_CHILD_H
#define IOC_TOOLS_COMMON_CHILD_H

#include "support/arena.h"

#include <stdbool.h>

struct child_result {
    int status;          /* what the work returned; if it did not return, the exit status or -1 */
    const char *failure; /* NULL if it returned; else such as "crashed (Aborted) while linking" */
    bool timed_out;
    int signal; /* that killed it, or 0 */
};

/* Runs `work`, and stops it if one step takes more than `seconds`, unless that is 0. */
struct child_result child_run(int (*work)(void *data), void *data, unsigned seconds,
                              struct arena *arena);

/* For the work: begins a step. The text is to follow "while". */
void child_step(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same, for a step that may rightly take any time, such as writing to a pager. */
void child_untimed_step(const char *text);

#endif
