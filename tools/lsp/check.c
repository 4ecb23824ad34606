/* Diagnostics: runs ioc's own pipeline, and turns its records into the protocol's form. */
#include "ioc/pipeline.h"
#include "tools/lsp/cursor.h"
#include "tools/lsp/job.h"
#include "tools/lsp/position.h"
#include "tools/lsp/unicode.h"
#include "tools/lsp/uri.h"

#include <string.h>

enum severity {
    SEVERITY_ERROR = 1,
    SEVERITY_WARNING,
    SEVERITY_INFORMATION
};

struct file {
    const char *name; /* in records */
    const char *uri;
    LIST(const char *) lines;
    unsigned include_line; /* of the document's #include that leads to it, or 0 */
};

struct checker {
    const struct job *job;
    struct compilation compilation;
    LIST(struct file *) files; /* the first is the document */
    json_t *diagnostics, *includes;
    json_t *last;          /* the diagnostic that notes belong to; NULL if it was left out */
    unsigned include_line; /* of the document's #include that leads to the next record, or 0 */
};

static struct file *find_file(const struct checker *checker, const char *name)
{
    for (unsigned i = 0; name && i < checker->files.count; i++)
        if (strcmp(checker->files.items[i]->name, name) == 0)
            return checker->files.items[i];
    return NULL;
}

static bool is_document(const struct checker *checker, const struct file *file)
{
    return file && file->uri == checker->job->document->uri;
}

static char *copy_without_nuls(const char *text, size_t size, struct arena *arena)
{
    char *copy = ARENA_NEW(arena, char, size + 1);
    for (size_t i = 0; i < size; i++)
        copy[i] = (char)(text[i] ? text[i] : ' ');
    return copy;
}

static struct file *add_file(struct checker *checker, const char *name, const char *text,
                             size_t size)
{
    struct arena *arena = &checker->compilation.arena;
    struct file *file = ARENA_NEW(arena, struct file, 1);
    file->name = arena_strdup(arena, name);
    file->uri = job_uri_of(checker->job, name, arena);
    for (char *copy = copy_without_nuls(text, size, arena); copy;)
        LIST_PUSH(arena, file->lines, strsep(&copy, "\n"));
    LIST_PUSH(arena, checker->files, file);
    return file;
}

static void on_file(void *user, const char *path, const char *text, size_t size,
                    const char *includer, unsigned line)
{
    struct checker *checker = user;
    json_object_set_new(checker->includes, uri_canonical(path, &checker->compilation.arena),
                        json_true());
    /* An open file may have become a link since it was opened. */
    json_object_set_new(checker->includes, uri_from_path(path, &checker->compilation.arena),
                        json_true());
    if (find_file(checker, path))
        return;
    const struct file *parent = find_file(checker, includer);
    struct file *file = add_file(checker, path, text, size);
    if (parent)
        file->include_line = is_document(checker, parent) ? line : parent->include_line;
}

/* The token at that place or, with no column, the line. */
static json_t *range_in(const struct file *file, unsigned line, unsigned column)
{
    line = line > file->lines.count ? file->lines.count : line;
    line -= line > 0;
    const char *text = file->lines.items[line];
    if (!column)
        return position_range(line, text, strspn(text, " \t"), strlen(text));
    size_t start = strnlen(text, column - 1);
    return position_range(line, text, start, start + cursor_token_length(text + start));
}

static void relate(struct checker *checker, const struct diag_record *record)
{
    const struct file *file = find_file(checker, record->where.file);
    /* A place in a built-in header has no URI. */
    json_t *range = file ? range_in(file, record->where.line, record->where.column)
                         : json_incref(json_object_get(checker->last, "range"));
    if (!json_object_get(checker->last, "relatedInformation"))
        json_object_set_new(checker->last, "relatedInformation", json_array());
    json_array_append_new(json_object_get(checker->last, "relatedInformation"),
                          json_pack("{s{ssso}so}", "location", "uri",
                                    file ? file->uri : checker->job->document->uri, "range", range,
                                    "message", unicode_format("%s", record->text)));
}

static void add_diagnostic(struct checker *checker, const struct diag_record *record, json_t *range,
                           json_t *message)
{
    enum severity severity = SEVERITY_INFORMATION;
    if (record->severity == DIAG_ERROR)
        severity = SEVERITY_ERROR;
    else if (record->severity == DIAG_WARNING)
        severity = SEVERITY_WARNING;
    checker->last = json_pack("{sosissssso}", "range", range, "severity", severity, "code",
                              record->code, "source", "ioc", "message", message);
    json_array_append_new(checker->diagnostics, checker->last);
}

static void add_record(struct checker *checker, const struct diag_record *record)
{
    const struct location *where = &record->where;
    const struct file *document = checker->files.items[0];
    struct file *file = find_file(checker, where->file);
    if (file && checker->include_line)
        file->include_line = checker->include_line;
    checker->include_line = 0;

    if (record->severity == DIAG_NOTE && where->file && json_array_size(checker->diagnostics)) {
        if (checker->last)
            relate(checker, record);
    } else if (is_document(checker, file)) {
        add_diagnostic(checker, record, range_in(file, where->line, where->column),
                       unicode_format("%s", record->text));
    } else if (file && file->include_line) {
        add_diagnostic(checker, record, range_in(document, file->include_line, 0),
                       unicode_format("in included file: %s", record->text));
        relate(checker, record);
    } else if (checker->compilation.input.name != checker->job->document->path) {
        /* It is for the program that includes this header to show. */
        checker->last = NULL;
    } else {
        add_diagnostic(checker, record, range_in(document, 1, 0),
                       where->file
                           ? unicode_format("%s:%u: %s", where->file, where->line, record->text)
                           : unicode_format("%s", record->text));
    }
}

static void add_records(struct checker *checker, const struct diag *diag)
{
    for (unsigned i = 0; i < diag->records.count; i++) {
        const struct diag_record *record = &diag->records.items[i];
        /* A header that is included twice may be wrong only the second time. */
        if (record->severity == DIAG_INCLUDE &&
            is_document(checker, find_file(checker, record->where.file)))
            checker->include_line = record->where.line;
        /* Which tools are installed says nothing about the document. */
        if (diag_severity_name(record->severity) && record->stage != DIAG_IN_VENDOR_TOOLS)
            add_record(checker, record);
    }
}

static json_t *diagnose(const struct job *job, enum stage stage)
{
    struct checker checker = {.job = job, .diagnostics = json_array(), .includes = json_object()};
    struct compilation *compilation = &checker.compilation;
    struct log log = {.quiet = true};
    struct result result = {.arena = &compilation->arena};
    bool ok = job_prepare(job, stage, compilation, &log.diag);
    add_file(&checker, job->document->path, compilation->text.bytes, compilation->text.length);
    if (ok) {
        const struct input *program = &compilation->input;
        if (!find_file(&checker, program->name))
            add_file(&checker, program->name, program->file.bytes, program->file.length);
        compilation->editor.user = &checker;
        compilation->editor.on_file = on_file;
        log.scholar = compilation->request.scholar;
        ok = build_run(&compilation->request, program, &log, &result);
    }
    add_records(&checker, &log.diag);
    return json_pack("{sososb}", "diagnostics", checker.diagnostics, "includes", checker.includes,
                     "ok", ok);
}

json_t *job_check(const void *job)
{
    return diagnose(job, STAGE_CHECK);
}

json_t *job_build(const void *job)
{
    return diagnose(job, STAGE_BUILD);
}
