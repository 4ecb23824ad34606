/* Questions about a place in the source, for Clang to answer. */
#ifndef IOC_TOOLS_LSP_QUERY_H
#define IOC_TOOLS_LSP_QUERY_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The values are the protocol's CompletionItemKind. */
enum symbol_kind { // NOLINT(performance-enum-size): C17 has no other size
    SYMBOL_FUNCTION = 3,
    SYMBOL_FIELD = 5,
    SYMBOL_VARIABLE = 6,
    SYMBOL_KEYWORD = 14,
    SYMBOL_FILE = 17,
    SYMBOL_ENUMERATOR = 20,
    SYMBOL_MACRO = 21,
    SYMBOL_TYPE = 22
};

/* Its declaration is `head`, then any parameters in brackets, then `tail`. */
struct symbol {
    enum symbol_kind kind;
    const char *name, *head, *tail;
    bool has_brackets;
    const char *const *parameters;
    unsigned parameter_count;
    const char *comment; /* may be empty */
    bool is_builtin, is_local;

    const char *file; /* of its definition, or NULL */
    unsigned line;    /* from 0 */
    const char *line_text;
    size_t start, end; /* of its name, in that */
};

struct query {
    const char *program;   /* the path of what is compiled */
    const char *file;      /* that of the file in question */
    unsigned line, column; /* from 1, in bytes */
    const char *name;
    bool has_images;

    void *user;
    void (*on_symbol)(void *user, const struct symbol *symbol);
};

/* Each is an `examine` of frontend/editor.h, and takes a query. */

/* All that may be written at the place. */
void query_completions(void *query, void *compiler);
/* The forms of `name`, in whose arguments the place is, with the best match first. */
void query_signatures(void *query, void *compiler);
/* What `name`, which starts at the place, refers to; or the file that its line includes. */
void query_meaning(void *query, void *compiler);

#ifdef __cplusplus
}
#endif

#endif
