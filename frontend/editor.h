/* What a language server adds to a compilation. */
#ifndef IOC_FRONTEND_EDITOR_H
#define IOC_FRONTEND_EDITOR_H

#include <stddef.h>

/* Stands in for the file at `path`, which need not exist. */
struct frontend_unsaved {
    const char *path, *text;
    size_t size;
};

struct frontend_editor {
    const struct frontend_unsaved *unsaved;
    unsigned unsaved_count;

    /* Each callback may be NULL. */
    void *user;
    /* For each included file, with the place of its first #include. */
    void (*on_file)(void *user, const char *path, const char *text, size_t size,
                    const char *includer, unsigned line);
    /* Runs instead of the compilation, on a clang::CompilerInstance that is ready for it. */
    void (*examine)(void *user, void *compiler);
};

#endif
