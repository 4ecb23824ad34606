/* What the user asked for, from the command line and the environment. */
#ifndef IOC_IOC_REQUEST_H
#define IOC_IOC_REQUEST_H

#include "ioc/spec_constants.h"
#include "ioc/targets.h"
#include "ir/analysis/known.h"

enum command {
    COMMAND_BUILD,
    COMMAND_COMPILE,
    COMMAND_LINK,
    COMMAND_INFO,
    COMMAND_MERGE,
    COMMAND_PACK,
    COMMAND_COMPARE
};

enum product {
    PRODUCT_IR,
    PRODUCT_EMBED,
    PRODUCT_EMBED_HEADER,
    PRODUCT_ASM,
    PRODUCT_LLVM,
    PRODUCT_HTML,
    PRODUCT_REPORT,
    /* The portable forms, in pairs of a binary and its text. */
    PRODUCT_SPIR32,
    PRODUCT_SPIR32_TEXT,
    PRODUCT_SPIR64,
    PRODUCT_SPIR64_TEXT,
    PRODUCT_SPIRV32,
    PRODUCT_SPIRV32_TEXT,
    PRODUCT_SPIRV64,
    PRODUCT_SPIRV64_TEXT,
    PRODUCT_DIAGNOSTICS,
    PRODUCT_DEPFILE,
    PRODUCT_COUNT
};

struct request {
    enum command command;
    option_words inputs;   /* never empty */
    unsigned source_count; /* how many of them, from the first, may be source */
    option_words response_files;
    option_words batch_inputs; /* those of the whole call, which no output may replace */
    const char *build_options;
    target_options_list target_options;
    spec_constants constants;

    const char *name;                 /* what default paths start with */
    const char *paths[PRODUCT_COUNT]; /* NULL for what is not wanted */
    const char *asm_stem;   /* if set, each GPU kernel's listing is a file whose path starts so */
    const char *embed_name; /* what the C array is named after */
    bool only_hot_loops;    /* in the CPU's assembly and IR */
    bool outputs_are_implied;
    bool force_container;
    unsigned spirv_minor_version;

    const char *log_path;  /* NULL for the console */
    const char *target_os; /* NULL if not given */
    bool quiet, scholar;
    bool log_is_gathered; /* by a parent process, from standard output */
    bool force_colour;

    struct targets targets;
    bool names_targets;
    const struct target_device *portable32, *portable64; /* what the portable forms are for */
    bool vectorise;
    bool is_for_runtime;
    const struct frontend_editor *editor; /* NULL unless the source is an editor's */
    const char *edited_name;
    /* From the runtime, which is tuning a kernel, or from a recording. Only the first is sure. */
    ir_knowns known;
    bool is_known_sure;
    unsigned lanes; /* 0 leaves it to the back end */
};

/* Returns false after reporting to `diag`. */
bool request_from_command_line(const struct command_line *line, struct arena *arena,
                               struct request *request, struct diag *diag);

/* Whether the command line has several inputs to build apart. */
bool request_is_batch(const struct command_line *line);

/* As request_from_command_line, for the input at `index` of those. */
bool request_for_one_input(const struct command_line *line, unsigned index, struct arena *arena,
                           struct request *request, struct diag *diag);

/* The build options, followed by those of each -bo:TARGET that covers this one. */
const char *request_options_for(const struct request *request, const struct target *target,
                                struct arena *arena);

/* Whether any product from `first` to `last` is wanted. */
bool request_wants_any(const struct request *request, enum product first, enum product last);

/* Whether the log or any product holds advice. */
bool request_wants_advice(const struct request *request);

const char *request_command_name(const struct request *request);

/* False if the portable forms are all that is wanted. */
bool request_needs_targets(const struct request *request);

#endif
