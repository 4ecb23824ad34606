/* What ioc is asked to do for a job. */
#ifndef IOC_RUNTIME_SOURCE_COMMAND_LINE_H
#define IOC_RUNTIME_SOURCE_COMMAND_LINE_H

#include "runtime-loader/source/compiler.h"

struct command_line {
    const char *argv[10 + TARGET_OPTION_COUNT];

    struct bytes input, options, constants; /* options with their values */
    struct bytes files;                     /* the contents of CALL_INPUTS */
    struct bytes folder; /* where ioc sees those, with a final slash; empty if there are none */
};

/* If the job is at fault, its log says why. */
cl_int command_line_create(struct command_line *line, struct compilation *job,
                           const char *compiler);
void command_line_free(struct command_line *line);

/* Adds to CALL_INPUTS. The part's name is the two strings joined. */
void command_line_add_part(struct command_line *line, const char *folder, const char *name,
                           const void *data, uint64_t size);

#endif
