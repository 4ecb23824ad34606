/* The files that the editor has open. */
#ifndef IOC_TOOLS_LSP_DOCUMENTS_H
#define IOC_TOOLS_LSP_DOCUMENTS_H

#include "support/arena.h"
#include "tools/lsp/worker.h"

/* How far the work on a document's diagnostics has got. */
enum stage {
    STAGE_CHECK, /* all but the back ends */
    STAGE_BUILD,
    STAGE_DONE
};

struct document {
    struct document *next;
    struct arena arena;
    const char *uri;       /* as the editor spells it */
    const char *path;      /* full; made up, if the URI is not a file's */
    const char *canonical; /* see uri_canonical */
    struct text text;
    json_int_t version;

    enum stage stage;
    double due; /* when that stage may start */
    struct worker worker;
    json_t *includes;    /* an object whose keys are the canonical URIs of what it included */
    json_t *diagnostics; /* as last published */
};

/* Each takes the head of a list. */
struct document *documents_find(struct document *documents, const char *uri);
struct document *documents_add(struct document **documents, const char *uri);
void documents_remove(struct document **documents, struct document *document);

/* Applies one of didChange's changes. Returns false if it is malformed. */
bool document_change(struct document *document, const json_t *change);

bool document_includes(const struct document *includer, const struct document *included);
bool document_is_header(const struct document *document);

/* What to compile for the sake of `document`: for a header, an open program that includes it. */
const struct document *documents_program_of(const struct document *documents,
                                            const struct document *document);

#endif
