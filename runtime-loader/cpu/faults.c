#include "runtime-loader/cpu/faults.h"

#include "runtime-loader/core/context.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A loop that searches past the end of a buffer reads zeros, and might never stop. */
    MAX_FAULTS = 10 * 1000 * 1000
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

__attribute__((format(printf, 2, 3))) static void say(const struct faults *faults,
                                                      const char *format, ...)
{
    char *line;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&line, format, args);
    va_end(args);
    if (length < 0)
        return;
    (void)fprintf(stderr, "%s\n", line);
    context_report(faults->context, line);
    free(line);
}

static const char *plural(uint64_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

static void show(const struct faults *faults, const struct cpu_fault *fault)
{
    static const char *const verbs[] = {[CPU_ACCESS_READ] = "reads",
                                        [CPU_ACCESS_WRITE] = "writes",
                                        [CPU_ACCESS_UPDATE] = "atomically updates"};
    const struct cpu_extent *extent = &fault->extent;
    char *place;
    int length =
        extent->name
            ? asprintf(&place, "offset %" PRId64 " of '%s', which has %" PRIu64 " byte%s",
                       (int64_t)(fault->address - extent->start), extent->name, extent->size,
                       plural(extent->size, "s"))
            : asprintf(&place, "address 0x%" PRIx64 ", which is in no buffer", fault->address);
    if (length < 0)
        return;
    say(faults,
        "%s: error: work-item (%" PRIu64 ", %" PRIu64 ", %" PRIu64 ") of kernel '%s' %s %" PRIu64
        " byte%s at %s",
        fault->position, fault->global_id[0], fault->global_id[1], fault->global_id[2],
        faults->kernel, verbs[fault->access], fault->size, plural(fault->size, "s"), place);
    free(place);
}

static bool are_same(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

/* Only the first for each position and buffer is shown. */
static bool claim_line(struct faults *faults, const struct cpu_fault *fault)
{
    if (faults->shown_count == MAX_FAULTS_SHOWN)
        return false;
    for (unsigned i = 0; i < faults->shown_count; i++) {
        if (are_same(faults->shown[i].position, fault->position) &&
            are_same(faults->shown[i].name, fault->extent.name))
            return false;
    }
    faults->shown[faults->shown_count].position = fault->position;
    faults->shown[faults->shown_count++].name = fault->extent.name;
    return true;
}

bool faults_add(struct faults *faults, const struct cpu_fault *fault)
{
    pthread_mutex_lock(&lock);
    bool is_too_many = ++faults->count > MAX_FAULTS;
    bool is_shown = claim_line(faults, fault);
    pthread_mutex_unlock(&lock);
    if (is_shown)
        show(faults, fault);
    return is_too_many;
}

cl_int faults_conclude(const struct faults *faults)
{
    if (!faults->count)
        return CL_SUCCESS;
    say(faults, "ioc: kernel '%s' failed: skipped %" PRIu64 " access%s out of bounds%s",
        faults->kernel, faults->count, plural(faults->count, "es"),
        faults->count > MAX_FAULTS ? ", and ended the work-items that made the last" : "");
    return CL_OUT_OF_RESOURCES;
}
