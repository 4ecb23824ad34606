#include "ioc/for_editor.h"

#include "ioc/input.h"
#include "support/decode.h"
#include "support/editor_call.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>

struct session {
    struct frontend_editor editor;
    LIST(struct frontend_unsaved) unsaved;
    int included;
};

static void note_file(void *user, const char *path, const char *text, size_t size,
                      const char *includer, unsigned line)
{
    (void)text;
    (void)size;
    const struct session *session = user;
    (void)dprintf(session->included, "%s%c%s%c%u%c", path, 0, includer, 0, line, 0);
}

static bool add_text(struct session *session, const char *folder, const char *path,
                     struct arena *arena, struct diag *diag)
{
    struct text bytes = {0}, text = {0};
    const char *file = arena_format(arena, "%s/" EDITOR_TEXT, folder, session->unsaved.count);
    bool is_read = input_read_file(file, &bytes, diag);
    const char *problem = is_read ? decode_text(bytes.bytes, bytes.length, &text) : NULL;
    if (problem)
        diag_error(diag, NOWHERE, "cannot read '%s': %s", path, problem);
    else if (is_read)
        LIST_PUSH(arena, session->unsaved,
                  (struct frontend_unsaved){arena_strdup(arena, path),
                                            arena_strndup(arena, text.bytes, text.length),
                                            text.length});
    text_free(&bytes);
    text_free(&text);
    return is_read && !problem;
}

const struct frontend_editor *for_editor_open(const char *folder, struct arena *arena,
                                              struct diag *diag)
{
    struct session *session = ARENA_NEW(arena, struct session, 1);
    struct text paths = {0};
    bool ok = input_read_file(arena_format(arena, "%s/" EDITOR_PATHS, folder), &paths, diag);
    for (size_t at = 0; ok && at < paths.length; at += strlen(paths.bytes + at) + 1)
        ok = add_text(session, folder, paths.bytes + at, arena, diag);
    text_free(&paths);
    if (!ok)
        return NULL;

    const char *path = arena_format(arena, "%s/" EDITOR_INCLUDED, folder);
    session->included = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (session->included < 0) {
        diag_error(diag, NOWHERE, "cannot write '%s': %s", path, strerror(errno));
        return NULL;
    }
    session->editor = (struct frontend_editor){.unsaved = session->unsaved.items,
                                               .unsaved_count = session->unsaved.count,
                                               .user = session,
                                               .on_file = note_file};
    return &session->editor;
}
