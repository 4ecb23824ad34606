/* ioc-analyze: runs, times and checks one kernel. A kernel on a CPU device can crash the process
 * that it is in, so this one only supervises. */
#include "tools/analyze/analysis.h"
#include "tools/common/child.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static const char *advice_for(struct child_result result)
{
    if (result.timed_out)
        return "\n  If it is only slow, raise -timeout.";
    if (result.signal && strstr(result.failure, "the kernel"))
        return "\n  Check that each buffer is large enough for every index that the kernel uses.";
    return "";
}

int main(int argc, char **argv)
{
    static struct arena arena;
    struct settings settings = settings_parse(argv + (argc > 0), &arena);
    struct analysis *analysis =
        mmap(NULL, sizeof *analysis, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (analysis == MAP_FAILED)
        tool_fail(EXIT_CANNOT_RUN, "cannot share memory: %s", strerror(errno));
    *analysis = (struct analysis){.settings = settings, .arena = &arena};

    for (;;) {
        struct child_result result = child_run(analysis_run, analysis, settings.seconds, &arena);
        if (!result.failure)
            return result.status;
        /* Whoever was reading, such as `head`, has had enough. */
        if (result.signal == SIGPIPE)
            (void)raise(SIGPIPE);
        if (!analysis->sweep.trying)
            tool_fail(EXIT_CANNOT_RUN, "%s%s", result.failure, advice_for(result));
        printf("%-14s %s\n", "failed", result.failure);
        analysis->sweep.trying = false;
    }
}
