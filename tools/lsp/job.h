/* What a worker is to do, and the compilation that it starts from. A worker frees nothing. */
#ifndef IOC_TOOLS_LSP_JOB_H
#define IOC_TOOLS_LSP_JOB_H

#include "frontend/editor.h"
#include "ioc/input.h"
#include "ioc/request.h"
#include "tools/lsp/documents.h"
#include "tools/lsp/settings.h"

struct job {
    const struct settings *settings;
    const struct document *documents; /* all that are open */
    const struct document *document;  /* the one in question */
    const json_t *params;             /* of a request */
    bool takes_markdown, takes_label_offsets;
};

struct compilation {
    struct arena arena;
    struct request request;
    struct input input; /* the document, or the program that includes it */
    struct frontend_editor editor;
    struct text text; /* of the document, as the compiler sees it; positions are the same */
};

/* Fills a zeroed `compilation` as ioc would for that stage. Returns false after reporting, with
 * only its `text` set. */
bool job_prepare(const struct job *job, enum stage stage, struct compilation *compilation,
                 struct diag *diag);

/* The URI that the editor knows the file by. */
const char *job_uri_of(const struct job *job, const char *path, struct arena *arena);

/* Each is a worker's work, and takes a job. The first two return an object with "diagnostics",
 * "includes" and "ok"; the others return the result of the request of that name. */
json_t *job_check(const void *job);
json_t *job_build(const void *job);
json_t *job_completion(const void *job);
json_t *job_signature_help(const void *job);
json_t *job_hover(const void *job);
json_t *job_definition(const void *job);

#endif
