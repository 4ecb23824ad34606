/* Running a kernel on its arguments. */
#ifndef IOC_TOOLS_ANALYZE_LAUNCH_H
#define IOC_TOOLS_ANALYZE_LAUNCH_H

#include "tools/analyze/arguments.h"

struct launch {
    const struct kernel *kernel;
    const struct argument *arguments; /* may have been read for another kernel like this one */
    struct extent global, offset;
    cl_mem *memories; /* for each argument; NULL if it is not memory */
};

/* In milliseconds, by the device's clock. */
struct times {
    double least, median, mean, most, deviation;
};

/* Ends the process if the device will not take an argument. */
struct launch launch_prepare(const struct kernel *kernel, const struct argument *arguments,
                             struct extent global, struct extent offset);

/* The local size to use when `given` was asked for: the kernel may require one. */
struct extent launch_local(const struct launch *launch, struct extent given);

/* Restores every buffer and image before each of `runs` runs. Returns NULL, or why it failed. */
const char *launch_run(const struct launch *launch, struct extent local, unsigned runs,
                       struct times *times);

/* Returns what is wrong with a local size, or NULL. */
const char *launch_check_local(const struct launch *launch, struct extent local);

/* Returns the contents of each argument, which are empty but for memory. `arrays` is an earlier
 * result to use again, or NULL. */
struct array *launch_read(const struct launch *launch, struct array *arrays);

#endif
