/* Each root is a folder of its own, so deep that no header's ".." leads out of it. */
#include "ioc/pack/stage.h"

#include "container/pack.h"
#include "support/outputs.h"
#include "support/read_file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#define EMBEDDED "embedded"

static unsigned most_climbs(recorded_files files, unsigned most)
{
    for (unsigned i = 0; i < files.count; i++) {
        unsigned climbs = 0;
        for (const char *at = files.items[i].name; (at = strstr(at, "..")); at += 2)
            climbs++;
        most = climbs > most ? climbs : most;
    }
    return most;
}

static const char *repeated(const struct manifest *manifest, const char *text, struct arena *arena)
{
    const char *all = "";
    for (unsigned i = most_climbs(manifest->headers, most_climbs(manifest->embedded, 0)); i > 0;
         i--)
        all = arena_format(arena, "%s%s", all, text);
    return all;
}

/* Of two files with one name, the first counts. A NULL `text` makes only the folders. */
static bool put(const struct process_folder *folder, const char *name, const struct text *text,
                struct arena *arena, struct diag *diag)
{
    char *path = arena_format(arena, "%s/%s", folder->path, name);
    output_make_folders(AT_FDCWD, path, S_IRWXU);
    struct stat status;
    return !text || stat(path, &status) == 0 ||
           process_folder_write(folder, name, text->bytes, text->length, diag);
}

/* The source names it by its whole path, so no copy can stand in. */
static bool is_in_place(const struct manifest *manifest, const struct recorded_file *file,
                        struct arena *arena, struct diag *diag)
{
    struct text text = {0};
    const char *problem = read_file(file->name, 1 + (file->text.length >> 20), arena, &text);
    if (!problem && !text_equal(&text, &file->text))
        problem = "it has changed";
    if (problem)
        diag_error(diag, NOWHERE,
                   "'%s' includes '%s' by its whole path, which must be as in '%s': %s",
                   manifest->path, file->name, file->path, problem);
    text_free(&text);
    return !problem;
}

bool stage_manifest(const struct manifest *manifest, const struct process_folder *folder,
                    unsigned number, struct arena *arena, struct stage *stage, struct diag *diag)
{
    const char *down = repeated(manifest, "/in", arena);
    const char *up = arena_format(arena, "../%s", repeated(manifest, "../", arena));
    const char *working = arena_format(arena, "%u/0%s/", number, down);
    const char *embedded = arena_format(arena, "%u/" EMBEDDED "%s/", number, down);
    *stage = (struct stage){arena_format(arena, "%s/%s", folder->path, working), NULL,
                            manifest_number_folders(manifest->options, up, down, arena)};
    bool ok = put(folder, working, NULL, arena, diag);
    for (unsigned i = 0; ok && i < manifest->headers.count; i++) {
        const struct recorded_file *file = &manifest->headers.items[i];
        ok = file->root == PACK_ABSOLUTE
                 ? is_in_place(manifest, file, arena, diag)
                 : put(folder,
                       arena_format(arena, "%u/%u%s/%s", number, file->root, down, file->name),
                       &file->text, arena, diag);
    }
    if (!manifest->embedded.count)
        return ok;
    stage->embedded_folder = arena_format(arena, "%s/%s", folder->path, embedded);
    stage->options = arena_format(arena, "-I%s" EMBEDDED "%s -I. %s", up, down, stage->options);
    ok = ok && put(folder, arena_format(arena, "%s" STAGE_SOURCE_NAME, embedded),
                   &manifest->input.text, arena, diag);
    for (unsigned i = 0; ok && i < manifest->embedded.count; i++) {
        const struct recorded_file *file = &manifest->embedded.items[i];
        ok = put(folder, arena_format(arena, "%s%s", embedded, file->name), &file->text, arena,
                 diag);
    }
    return ok;
}

static void replace_all(struct text *log, const char *old, const char *new)
{
    struct text result = {0};
    const char *rest = log->bytes;
    for (const char *found; (found = strstr(rest, old)); rest = found + strlen(old))
        text_format(&result, "%.*s%s", (int)(found - rest), rest, new);
    text_format(&result, "%s", rest);
    text_free(log);
    *log = result;
}

void stage_rename_files(const struct manifest *manifest, const struct stage *stage,
                        struct arena *arena, struct text *log)
{
    const char *down = repeated(manifest, "/in", arena), *up = repeated(manifest, "../", arena);
    for (unsigned i = 0; i < manifest->headers.count; i++) {
        unsigned root = manifest->headers.items[i].root;
        replace_all(log, arena_format(arena, "%s../%s%u%s/", stage->working_folder, up, root, down),
                    "");
    }
    replace_all(log, arena_format(arena, "%s../%s" EMBEDDED "%s/", stage->working_folder, up, down),
                "");
    replace_all(log, stage->working_folder, "");
    if (stage->embedded_folder)
        replace_all(log, stage->embedded_folder, "");
}
