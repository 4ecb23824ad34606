/* Running the program under the layer. */
#ifndef IOC_TOOLS_TRACE_RUN_H
#define IOC_TOOLS_TRACE_RUN_H

#include "support/arena.h"

/* As env and timeout use them, to stay clear of the program's own. */
enum {
    EXIT_TRACER_FAILED = 125,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127
};

/* These look beside our own executable, and end the process on failure. The second puts the layer
 * in our environment, and returns a new temporary folder. */
const char *run_find_beside(struct arena *arena, const char *installed_folder, const char *name);
const char *run_add_layer(struct arena *arena, const char *installed_folder, const char *name);

/* Sets up our environment for the program to inherit, and returns a new folder for its logs.
 * `contents_each` is 0 for no contents. Ends the process on failure. */
const char *run_prepare(struct arena *arena, unsigned long long contents_each,
                        unsigned long long contents_total);

/* Waits for the program and sets its wait status. Returns an errno if it could not start. */
int run_program(char *const *words, int *status);

_Noreturn void run_fail(const char *program, int error);

/* Ends this process in the way that the program ended. */
_Noreturn void run_end_like(int status);

#endif
