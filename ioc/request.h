/* What the user asked for, from the command line and the environment. */
#ifndef IOC_IOC_REQUEST_H
#define IOC_IOC_REQUEST_H

#include "container/cpu_isa.h"
#include "ioc/command_line.h"

enum command {
    COMMAND_BUILD,
    COMMAND_COMPILE
};

enum product {
    PRODUCT_IR,
    PRODUCT_ASM,
    PRODUCT_LLVM,
    PRODUCT_DEPFILE,
    PRODUCT_COUNT
};

struct request {
    enum command command;
    const char *input;
    const char *build_options;
    const char *paths[PRODUCT_COUNT]; /* NULL for what is not wanted */
    const char *log_path;             /* NULL for the console */
    const char *target_os;            /* ignored; NULL if not given */
    bool quiet, scholar;

    bool isas[CPU_ISA_COUNT];
    bool isa_is_default;
    bool vectorise;
    unsigned lanes; /* 0 leaves it to the back end */
};

/* Returns false after reporting to `diag`. */
bool request_from_command_line(const struct command_line *line, struct arena *arena,
                               struct request *request, struct diag *diag);

#endif
