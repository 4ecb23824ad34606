#include "tools/trace/recording.h"

#include "container/compiler_call.h"
#include "support/outputs.h"
#include "tools/common/files.h"
#include "tools/common/options.h"
#include "tools/trace/run.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGEST_FILE = 1 << 30
};

static const char *const own_files[] = {RECORD_COMPILER, RECORD_FOLDER, RECORD_LOG};

/* An empty subject stands for the build itself. */
struct line {
    const char *manifest, *subject, *value;
};
typedef LIST(struct line) line_list;

static const char *make_recording(const char *path, struct arena *arena)
{
    char *part = arena_format(arena, "%s/", path);
    output_make_folders(AT_FDCWD, part, 0777);
    char *absolute = access(part, W_OK | X_OK) == 0 ? realpath(part, NULL) : NULL;
    if (!absolute)
        tool_fail(EXIT_TRACER_FAILED, "cannot record in '%s': %s", path, strerror(errno));
    path = arena_strdup(arena, absolute);
    free(absolute);
    return path;
}

static const char *prepare(const char *recording, struct arena *arena)
{
    const char *compiler = run_find_beside(arena, ".", "ioc");
    const char *folder = run_add_layer(arena, INSTALLED_LIBRARY_FOLDER, PACK_LAYER_FILE);
    int log =
        open(arena_format(arena, "%s/" RECORD_LOG, folder), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (log < 0 || close(log) != 0 ||
        symlink(compiler, arena_format(arena, "%s/" RECORD_COMPILER, folder)) != 0 ||
        symlink(recording, arena_format(arena, "%s/" RECORD_FOLDER, folder)) != 0)
        tool_fail(EXIT_TRACER_FAILED, "cannot write in '%s': %s", folder, strerror(errno));
    setenv("IOC_RECORD", folder, true);
    return folder;
}

/* A file of launches lacks the first field, which `manifest` then gives. */
static void read_lines(const char *path, const char *manifest, line_list *lines,
                       struct arena *arena)
{
    struct text text = {0};
    char *rest =
        append_file(path, LARGEST_FILE, &text) == 0 ? arena_strdup(arena, text.bytes) : NULL;
    text_free(&text);
    for (char *row; (row = strsep(&rest, "\r\n"));) {
        struct line line = {.manifest = manifest ? manifest : strsep(&row, "\t")};
        line.subject = strsep(&row, "\t");
        line.value = row;
        if (line.value)
            LIST_PUSH(arena, *lines, line);
    }
}

static int in_order(const void *left, const void *right)
{
    const struct line *a = left, *b = right;
    int order = strcmp(a->manifest, b->manifest);
    return order ? order : strverscmp(a->subject, b->subject);
}

/* Joins a program's new lines with those of earlier runs. */
static void save_launches(const char *recording, line_list lines, struct arena *arena)
{
    const char *manifest = lines.items[0].manifest;
    const char *path =
        arena_format(arena, "%s/%.*s.launches", recording, (int)strcspn(manifest, "."), manifest);
    read_lines(path, manifest, &lines, arena);
    qsort(lines.items, lines.count, sizeof *lines.items, in_order);
    struct text text = {0};
    for (unsigned first = 0, end; first < lines.count; first = end) {
        struct line line = lines.items[first];
        for (end = first; end < lines.count && in_order(&line, &lines.items[end]) == 0; end++)
            line.value =
                strcmp(lines.items[end].value, line.value) == 0 ? line.value : RECORD_VARIES;
        if (*line.subject)
            text_format(&text, "%s\t%s\n", line.subject, line.value);
    }
    if (text.length)
        write_files(&(struct output){path, &text}, 1, EXIT_TRACER_FAILED);
    text_free(&text);
}

struct tally {
    unsigned programs, binaries, failures;
};

static struct tally save_all(const char *recording, line_list lines, struct arena *arena)
{
    struct tally tally = {0};
    int lock = open(recording, O_RDONLY | O_CLOEXEC);
    if (lock >= 0)
        (void)flock(lock, LOCK_EX);
    if (lines.count)
        qsort(lines.items, lines.count, sizeof *lines.items, in_order);
    for (unsigned i = 0; i < lines.count;) {
        const char *manifest = lines.items[i].manifest;
        line_list own = {0};
        for (; i < lines.count && strcmp(lines.items[i].manifest, manifest) == 0; i++)
            LIST_PUSH(arena, own, lines.items[i]);
        if (strcmp(manifest, RECORD_FROM_BINARY) == 0) {
            tally.binaries = own.count;
        } else if (strcmp(manifest, RECORD_FAILED) == 0) {
            tally.failures = own.count;
        } else {
            tally.programs++;
            save_launches(recording, own, arena);
        }
    }
    if (lock >= 0)
        close(lock);
    return tally;
}

void recording_run(const char *recording, char *const *words, bool is_quiet, struct arena *arena)
{
    const char *absolute = make_recording(recording, arena), *folder = prepare(absolute, arena);
    int status = 0, error = run_program(words, &status);
    line_list lines = {0};
    read_lines(arena_format(arena, "%s/" RECORD_LOG, folder), NULL, &lines, arena);
    for (size_t i = 0; i < COUNT_OF(own_files); i++)
        unlink(arena_format(arena, "%s/%s", folder, own_files[i]));
    rmdir(folder);
    if (error)
        run_fail(words[0], error);

    struct tally tally = save_all(absolute, lines, arena);
    if (tally.binaries)
        (void)fprintf(
            stderr,
            "ioc-trace: warning: %u programs were made from binaries, and are not recorded. "
            "If the application has a cache of kernels, empty it and record again\n",
            tally.binaries);
    else if (!tally.programs && !tally.failures)
        (void)fputs(
            "ioc-trace: warning: nothing was recorded: the program built nothing, cleared its "
            "environment, or uses an ICD loader that does not support OPENCL_LAYERS\n",
            stderr);
    if (tally.failures)
        tool_fail(EXIT_TRACER_FAILED, "%u builds could not be recorded", tally.failures);
    if (!is_quiet)
        (void)fprintf(stderr, "ioc-trace: recorded %u program%s in %s\n", tally.programs,
                      tally.programs == 1 ? "" : "s", recording);
    run_end_like(status);
}
