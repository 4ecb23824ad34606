/* The compiler does not run on Windows, so this takes the place of starting it and of its cache. */
#include "runtime-loader/source/child.h"
#include "runtime-loader/source/compiler.h"

#include <errno.h>

bool compiler_is_available(void)
{
    return false;
}

cl_int compiler_run(struct compilation *job)
{
    (void)job;
    return CL_COMPILER_NOT_AVAILABLE;
}

void compiler_explain_absence(struct compilation *job)
{
    bytes_append_text(&job->log, "error: there is no compiler on Windows: build the program ahead, "
                                 "with ioc -targetos=windows\n");
}

bool compiler_recall(const struct compilation *job, struct bytes *binary)
{
    (void)job;
    *binary = (struct bytes){0};
    return false;
}

struct background_build *compiler_start(const struct compilation *job)
{
    (void)job;
    return NULL;
}

int child_start(struct child *child, const struct command_line *line, const struct bytes *input)
{
    (void)child, (void)line, (void)input;
    return ENOSYS;
}

/* Nothing has started, so none of these can be reached. */

bool compiler_collect(struct background_build *build)
{
    (void)build;
    abort();
}

void compiler_abandon(struct background_build *build)
{
    (void)build;
    abort();
}

void child_finish(struct child *child, struct child_result *result)
{
    (void)child, (void)result;
    abort();
}
