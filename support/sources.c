#include "support/sources.h"

#include <string.h>

const char *sources_plain_name(const char *file)
{
    while (file[0] == '.' && file[1] == '/')
        file += 1 + strspn(file + 1, "/");
    return file;
}

const char *sources_short_name(const struct sources *sources, const char *file)
{
    file = sources_plain_name(file);
    const char *end = file + strlen(file), *start = end;
    for (unsigned i = 0; i < sources->runs.count; i++) {
        const char *other = sources->runs.items[i].file, *ours = end;
        const char *theirs = other + strlen(other);
        while (ours > file && theirs > other && ours[-1] == theirs[-1])
            ours--, theirs--;
        if (ours == file && theirs == other)
            continue;
        /* The other is a bare name or a shorter path, which ours ends in. */
        if (theirs == other && ours[-1] == '/')
            ours--;
        start = ours < start ? ours : start;
    }
    while (start > file && (start[-1] != '/' || *start == '/'))
        start--;
    return start;
}

void sources_add_line(struct sources *sources, struct arena *arena, const char *file, unsigned line,
                      const char *text, size_t length)
{
    file = sources_plain_name(file);
    struct source_run *run =
        sources->runs.count ? &sources->runs.items[sources->runs.count - 1] : NULL;
    if (!run || run->first_line + run->lines.count != line || strcmp(run->file, file) != 0) {
        LIST_PUSH(arena, sources->runs,
                  (struct source_run){.file = arena_strdup(arena, file), .first_line = line});
        run = &sources->runs.items[sources->runs.count - 1];
    }
    LIST_PUSH(arena, run->lines, arena_strndup(arena, text, length));
}

const char *sources_line(const struct sources *sources, const char *file, unsigned line)
{
    if (!sources || !file)
        return NULL;
    file = sources_plain_name(file);
    /* Latest first: a line marker counts as a line, and the lines after it may reuse its number. */
    for (unsigned i = sources->runs.count; i-- > 0;) {
        const struct source_run *run = &sources->runs.items[i];
        if (line - run->first_line < run->lines.count && strcmp(run->file, file) == 0)
            return run->lines.items[line - run->first_line];
    }
    return NULL;
}
