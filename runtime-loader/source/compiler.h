/* Building, compiling and linking, by running the `ioc` that is installed beside the runtime. */
#ifndef IOC_RUNTIME_SOURCE_COMPILER_H
#define IOC_RUNTIME_SOURCE_COMPILER_H

#include "container/pack_key.h"
#include "runtime-loader/base/bytes.h"
#include "runtime-loader/base/opencl.h"

enum {
    TARGET_OPTION_COUNT = 3
};

/* An embedded header, or an input of a link, which has no name. */
struct compilation_file {
    const char *name;
    const struct bytes *contents;
    struct digest identity; /* of an input that came from a pack; otherwise zeros */
};

struct compilation {
    enum step step;
    const struct bytes *input; /* source, SPIR, SPIR-V or an object; NULL in a link */
    bool is_source;
    const struct compilation_file *files;
    size_t file_count;
    const char *options;
    const char *constants;                   /* from constants_spell(), or NULL */
    const char *known;                       /* the option CALL_KNOWN, or NULL */
    const char *target[TARGET_OPTION_COUNT]; /* from device_ops.compiler_target; may be NULL */

    /* The results, which the caller frees. The log may have text in it already. */
    struct bytes binary;
    struct bytes log;
    struct digest identity; /* if it came from a pack */
};

bool compiler_is_available(void);

/* Returns what clBuildProgram should. It is CL_COMPILER_NOT_AVAILABLE, with nothing logged, if
 * there is no ioc or it does not know the target. */
cl_int compiler_run(struct compilation *job);

/* Logs which of those two it is. */
void compiler_explain_absence(struct compilation *job);

/* Gives the binary of a job, if the cache has it. */
bool compiler_recall(const struct compilation *job, struct bytes *binary);

/* A build at low priority, whose result goes to the cache alone. Returns NULL if it cannot start.
 */
struct background_build *compiler_start(const struct compilation *job);
/* Frees it and returns true, if it has ended. */
bool compiler_collect(struct background_build *build);
void compiler_abandon(struct background_build *build);

#endif
