/* The whole job, which runs in a child process. */
#ifndef IOC_TOOLS_ANALYZE_ANALYSIS_H
#define IOC_TOOLS_ANALYZE_ANALYSIS_H

#include "tools/analyze/sweep.h"

/* Shared with the supervising process, which starts another child if a sweep's size crashes. */
struct analysis {
    struct settings settings;
    struct arena *arena;
    struct sweep sweep;
    bool differs;
};

/* Takes a struct analysis, and returns the exit status. */
int analysis_run(void *data);

#endif
