/* The folder of logs: one for each process that used OpenCL. */
#include "tools/common/options.h"
#include "tools/trace/replay.h"
#include "tools/trace/run.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct log {
    const struct log_header *header;
    size_t size;
};

typedef LIST(const char *) paths;

/* Sets errno and returns false if the folder cannot be read. */
static bool list_logs(struct arena *arena, const char *folder, paths *found)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strncmp(entry->d_name, LOG_PREFIX, strlen(LOG_PREFIX)) == 0)
            LIST_PUSH(arena, *found, arena_format(arena, "%s/%s", folder, entry->d_name));
    closedir(listing);
    return true;
}

/* The mapping is never undone, since the trace points into it. */
static struct log map_log(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    const struct log_header *header = MAP_FAILED;

    if (file < 0)
        return (struct log){0};
    if (fstat(file, &status) == 0 && status.st_size >= LOG_START)
        header = mmap(NULL, status.st_size, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    if (header == MAP_FAILED || memcmp(header->magic, LOG_MAGIC, sizeof LOG_MAGIC) != 0)
        return (struct log){0};
    return (struct log){header, status.st_size};
}

static int by_start(const void *a, const void *b)
{
    uint64_t left = ((const struct log *)a)->header->started;
    uint64_t right = ((const struct log *)b)->header->started;
    return (left > right) - (left < right);
}

static void warn(struct trace *trace, const struct log_header *header, const char *what,
                 const char *why)
{
    LIST_PUSH(
        &trace->arena, trace->warnings,
        intern_format(trace, "the %s of process %d stopped early: %s", what, header->pid, why));
}

static void read_log(struct trace *trace, struct log log)
{
    const struct log_header *header = log.header;
    uint64_t length = header->length;
    struct piece records = {(const char *)header + LOG_START,
                            smaller(length, log.size - LOG_START)};

    if (!replay_log(trace, header, records) || records.size < length)
        warn(trace, header, "trace", "its log is damaged or still growing");
    if (header->error)
        warn(trace, header, "trace", strerror(header->error));
    if (header->contents_cut)
        warn(trace, header, "recording of contents", "raise -contents-total");
}

void logs_read(struct trace *trace, const char *folder)
{
    paths files = {0};
    LIST(struct log) logs = {0};

    if (!list_logs(&trace->arena, folder, &files))
        tool_fail(EXIT_TRACER_FAILED, "cannot read '%s': %s", folder, strerror(errno));
    for (unsigned i = 0; i < files.count; i++) {
        struct log log = map_log(files.items[i]);
        if (log.header)
            LIST_PUSH(&trace->arena, logs, log);
        else
            LIST_PUSH(&trace->arena, trace->warnings,
                      intern_format(trace, "'%s' had no room, or is not a log of this version",
                                    files.items[i]));
    }
    if (logs.count == 0)
        return;

    qsort(logs.items, logs.count, sizeof *logs.items, by_start);
    trace->origin = logs.items[0].header->started;
    for (unsigned i = 0; i < logs.count; i++)
        read_log(trace, logs.items[i]);
}

void logs_remove(const char *folder)
{
    struct arena arena = {0};
    paths files = {0};

    list_logs(&arena, folder, &files);
    for (unsigned i = 0; i < files.count; i++)
        unlink(files.items[i]);
    arena_free(&arena);
    rmdir(folder);
}
