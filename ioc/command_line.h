/* The syntax of the command line. ioc/request.h gives it meaning. */
#ifndef IOC_IOC_COMMAND_LINE_H
#define IOC_IOC_COMMAND_LINE_H

#include "frontend/build_options.h"

enum option {
    OPTION_CMD,
    OPTION_INPUT,
    OPTION_BINARY,
    OPTION_SPV,
    OPTION_DEVICE,
    OPTION_SIMD,
    OPTION_ARCH,
    OPTION_BO,
    OPTION_SPEC_CONST,
    OPTION_IR,
    OPTION_CONTAINER,
    OPTION_EMBED,
    OPTION_ASM,
    OPTION_LLVM,
    OPTION_HOT,
    OPTION_HTML,
    OPTION_REPORT,
    OPTION_DIAGNOSTICS,
    OPTION_SPIR32,
    OPTION_SPIR64,
    OPTION_LLVM_SPIR32,
    OPTION_LLVM_SPIR64,
    OPTION_SPIRV32,
    OPTION_SPIRV64,
    OPTION_TXT_SPIRV32,
    OPTION_TXT_SPIRV64,
    OPTION_SPIRV_VERSION,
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

/* Those of -bo:TARGET. */
struct target_options {
    const char *target, *options;
};
typedef LIST(struct target_options) target_options_list;

struct command_line {
    /* NULL for an option that is absent, and "" for one that is given with no value. */
    const char *values[OPTION_COUNT];
    option_words inputs; /* those of -input, which has no place in `values` */
    option_words response_files;
    target_options_list target_options;
};

/* `words` follow the program's name, and end with NULL. Returns false after reporting to `diag`. */
bool command_line_parse(char **words, struct arena *arena, struct command_line *line,
                        struct diag *diag);
/* The same, for words that no shell has touched: quotes around a value are part of it. */
bool command_line_parse_exact(char **words, struct arena *arena, struct command_line *line,
                              struct diag *diag);

/* Reads an environment variable. Returns NULL if it is unset or empty. */
const char *command_line_setting(const char *name);

void command_line_help(struct text *text);

#endif
