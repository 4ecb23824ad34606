/* The syntax of the command line. ioc/request.h gives it meaning. */
#ifndef IOC_IOC_COMMAND_LINE_H
#define IOC_IOC_COMMAND_LINE_H

#include "support/arena.h"
#include "support/diag.h"

enum option {
    OPTION_CMD,
    OPTION_INPUT,
    OPTION_DEVICE,
    OPTION_SIMD,
    OPTION_BO,
    OPTION_IR,
    OPTION_ASM,
    OPTION_LLVM,
    OPTION_DEPFILE,
    OPTION_OUTPUT,
    OPTION_Q,
    OPTION_SCHOLAR,
    OPTION_TARGETOS,
    OPTION_VS,
    OPTION_VERSION,
    OPTION_HELP,
    OPTION_COUNT
};

struct command_line {
    /* NULL for an option that is absent, and "" for one that is given with no value. */
    const char *values[OPTION_COUNT];
};

/* `words` follow the program's name, and end with NULL. Returns false after reporting to `diag`. */
bool command_line_parse(char **words, struct arena *arena, struct command_line *line,
                        struct diag *diag);

void command_line_help(struct text *text);

#endif
