#include "tools/lsp/documents.h"

#include "tools/lsp/position.h"
#include "tools/lsp/uri.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char *const header_patterns[] = {"*.h", "*.hpp", "*.clh", "*.hcl", "*.inc", "*.inl"};

struct document *documents_find(struct document *documents, const char *uri)
{
    while (documents && (!uri || strcmp(documents->uri, uri) != 0))
        documents = documents->next;
    return documents;
}

/* A buffer that has no file is taken to be in the working folder. */
static const char *make_up_path(const char *uri, struct arena *arena)
{
    char *name = arena_strdup(arena, uri), *folder = realpath(".", NULL);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '_';
    const char *path = arena_format(arena, "%s/%s", folder ? folder : "", name);
    free(folder);
    return path;
}

struct document *documents_add(struct document **documents, const char *uri)
{
    struct document *document = checked_realloc(NULL, sizeof *document);
    *document = (struct document){.next = *documents};
    document->uri = arena_strdup(&document->arena, uri);
    document->path = uri_to_path(uri, &document->arena);
    if (!document->path)
        document->path = make_up_path(uri, &document->arena);
    document->canonical = uri_canonical(document->path, &document->arena);
    text_append(&document->text, "", 0);
    *documents = document;
    return document;
}

void documents_remove(struct document **documents, struct document *document)
{
    while (*documents != document)
        documents = &(*documents)->next;
    *documents = document->next;
    worker_stop(&document->worker);
    json_decref(document->includes);
    json_decref(document->diagnostics);
    text_free(&document->text);
    arena_free(&document->arena);
    free(document);
}

bool document_change(struct document *document, const json_t *change)
{
    const json_t *new = json_object_get(change, "text"), *range = json_object_get(change, "range");
    struct text *old = &document->text, text = {0};
    size_t start = 0, end = old->length;
    if (range && !json_is_null(range)) {
        const json_t *from = json_object_get(range, "start"), *to = json_object_get(range, "end");
        if (!position_is_valid(from) || !position_is_valid(to))
            return false;
        start = position_offset(old, from);
        end = position_offset(old, to);
    }
    if (!json_is_string(new) || end < start)
        return false;
    text_append(&text, old->bytes, start);
    text_append(&text, json_string_value(new), json_string_length(new));
    text_append(&text, old->bytes + end, old->length - end);
    text_free(old);
    *old = text;
    return true;
}

bool document_includes(const struct document *includer, const struct document *included)
{
    return json_object_get(includer->includes, included->canonical) != NULL;
}

bool document_is_header(const struct document *document)
{
    for (size_t i = 0; i < COUNT_OF(header_patterns); i++)
        if (fnmatch(header_patterns[i], document->path, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

const struct document *documents_program_of(const struct document *documents,
                                            const struct document *document)
{
    for (; documents && document_is_header(document); documents = documents->next)
        if (!document_is_header(documents) && document_includes(documents, document))
            return documents;
    return document;
}
