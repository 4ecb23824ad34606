/* What ioc is asked to do for a job. */
#ifndef IOC_RUNTIME_SOURCE_COMMAND_LINE_H
#define IOC_RUNTIME_SOURCE_COMMAND_LINE_H

#include "runtime-loader/source/compiler.h"

struct command_line {
    const char *argv[8 + TARGET_OPTION_COUNT];

    /* Options with their values. */
    struct bytes input, binary, depfile, options;
    struct bytes files; /* the folder of the job's files, with a final slash, if it has any */
};

/* Also writes the job's files into `folder`. If that fails, the job's log says why. */
cl_int command_line_create(struct command_line *line, struct compilation *job, const char *compiler,
                           const char *folder);
void command_line_free(struct command_line *line);

#endif
