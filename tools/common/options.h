/* The command line of a tool, in ioc's style: -name=value, --name=value or -name value, in any
 * case, with `--` to end the options. Every tool has -help and -version. */
#ifndef IOC_TOOLS_COMMON_OPTIONS_H
#define IOC_TOOLS_COMMON_OPTIONS_H

#include "support/arena.h"

#include <stdbool.h>

enum {
    EXIT_USAGE = 2
};

/* Drives both the parser and the help text. */
struct tool_option {
    const char *name;
    const char *value; /* what the help calls it, such as "FILE"; NULL for a flag */
    const char *help;
};

struct tool {
    const char *name;
    const char *operands; /* for the usage line, such as "FILE"; NULL if it takes none */
    const char *summary;  /* one sentence */
    const char *notes;    /* whole lines to follow the options, or NULL */
    const struct tool_option *options;
    size_t option_count;
    bool runs_program; /* the first operand ends the options: the rest are a program's */
};

typedef LIST(const char *) tool_words;

struct tool_line {
    const struct tool *tool;
    tool_words *values;  /* all that were given for each option, in order; "" for a flag */
    tool_words operands; /* followed by a NULL */
};

/* `words` is argv + 1. Ends the process after -help or -version, or with EXIT_USAGE after a
 * mistake. */
struct tool_line tool_parse(const struct tool *tool, char **words, struct arena *arena);

/* The last value given for an option, which is an index into the table, or NULL. */
const char *tool_value(const struct tool_line *line, size_t option);

/* The option's whole number, or `absent`. Ends the process with EXIT_USAGE if it is not one, or is
 * out of range. */
unsigned long long tool_number(const struct tool_line *line, size_t option,
                               unsigned long long least, unsigned long long most,
                               unsigned long long absent);

/* Reads all of `text` as a decimal or hexadecimal number with no sign. */
bool tool_read_number(const char *text, unsigned long long *number);

/* Prints `TOOL: error: TEXT` and ends the process. */
_Noreturn void tool_fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* How tool_fail ends the process: `exit`, but in the work of child_run. */
extern void (*tool_exit)(int status);

#endif
