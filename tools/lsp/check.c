/* Diagnostics: runs ioc's own pipeline, and turns its log into the protocol's form. */
#include "ioc/pipeline.h"
#include "tools/lsp/cursor.h"
#include "tools/lsp/job.h"
#include "tools/lsp/position.h"
#include "tools/lsp/unicode.h"
#include "tools/lsp/uri.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define INCLUDED_FROM "In file included from "

enum severity {
    SEVERITY_ERROR = 1,
    SEVERITY_WARNING,
    SEVERITY_INFORMATION
};

static const struct label {
    const char *text;
    enum severity severity;
    bool is_note;
} labels[] = {
    {"error: ", SEVERITY_ERROR, false},         {"fatal error: ", SEVERITY_ERROR, false},
    {"warning: ", SEVERITY_WARNING, false},     {"remark: ", SEVERITY_INFORMATION, false},
    {"Scholar: ", SEVERITY_INFORMATION, false}, {"note: ", SEVERITY_INFORMATION, true},
};

struct file {
    const char *name; /* in the log */
    const char *uri;
    LIST(const char *) lines;
    unsigned include_line; /* of the document's #include that leads to it, or 0 */
};

/* One line of the log. */
struct entry {
    struct location where;
    const struct label *label;
    const char *message;
};

struct checker {
    const struct job *job;
    struct compilation compilation;
    LIST(struct file *) files; /* the first is the document */
    json_t *diagnostics, *includes;
    json_t *last;          /* the diagnostic that notes belong to; NULL if it was left out */
    unsigned include_line; /* what the log has just said of the next entry's file, or 0 */
    bool has_error;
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

/* Takes ":NUMBER" from the end of `text`. */
static bool take_number(char *text, unsigned *number)
{
    char *colon = strrchr(text, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")])
        return false;
    *number = (unsigned)strtoul(colon + 1, NULL, 10);
    *colon = '\0';
    return true;
}

static const struct label *label_at(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (strncmp(text, labels[i].text, strlen(labels[i].text)) == 0)
            return &labels[i];
    return NULL;
}

/* Reads `FILE:LINE:COLUMN: LABEL: MESSAGE`, whose place may be missing. */
static bool parse_entry(char *line, struct entry *entry)
{
    *entry = (struct entry){.label = label_at(line)};
    char *at = line;
    while (!entry->label && (at = strstr(at, ": "))) {
        at += 2;
        if (at > line + 2 && isdigit((unsigned char)at[-3]))
            entry->label = label_at(at);
    }
    if (!entry->label)
        return false;
    entry->message = at + strlen(entry->label->text);
    if (at == line)
        return true;
    at[-2] = '\0';
    entry->where.file = line;
    return take_number(line, &entry->where.column) && take_number(line, &entry->where.line);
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

static void relate(struct checker *checker, const struct entry *entry)
{
    const struct file *file = find_file(checker, entry->where.file);
    /* A place in a built-in header has no URI. */
    json_t *range = file ? range_in(file, entry->where.line, entry->where.column)
                         : json_incref(json_object_get(checker->last, "range"));
    if (!json_object_get(checker->last, "relatedInformation"))
        json_object_set_new(checker->last, "relatedInformation", json_array());
    json_array_append_new(json_object_get(checker->last, "relatedInformation"),
                          json_pack("{s{ssso}so}", "location", "uri",
                                    file ? file->uri : checker->job->document->uri, "range", range,
                                    "message", unicode_format("%s", entry->message)));
}

static void add_diagnostic(struct checker *checker, const struct entry *entry, json_t *range,
                           json_t *message)
{
    checker->last = json_pack("{sosissso}", "range", range, "severity", entry->label->severity,
                              "source", "ioc", "message", message);
    json_array_append_new(checker->diagnostics, checker->last);
}

static void add_entry(struct checker *checker, const struct entry *entry)
{
    const struct location *where = &entry->where;
    const struct file *document = checker->files.items[0];
    struct file *file = find_file(checker, where->file);
    if (file && checker->include_line)
        file->include_line = checker->include_line;
    checker->include_line = 0;
    checker->has_error |= entry->label->severity == SEVERITY_ERROR;

    if (entry->label->is_note && where->file && json_array_size(checker->diagnostics)) {
        if (checker->last)
            relate(checker, entry);
    } else if (is_document(checker, file)) {
        add_diagnostic(checker, entry, range_in(file, where->line, where->column),
                       unicode_format("%s", entry->message));
    } else if (file && file->include_line) {
        add_diagnostic(checker, entry, range_in(document, file->include_line, 0),
                       unicode_format("in included file: %s", entry->message));
        relate(checker, entry);
    } else if (checker->compilation.input.name != checker->job->document->path) {
        /* It is for the program that includes this header to show. */
        checker->last = NULL;
    } else {
        add_diagnostic(checker, entry, range_in(document, 1, 0),
                       where->file
                           ? unicode_format("%s:%u: %s", where->file, where->line, entry->message)
                           : unicode_format("%s", entry->message));
    }
}

/* A header that is included twice may be wrong only the second time. */
static void follow_include(struct checker *checker, char *place)
{
    unsigned line = 0;
    place[strlen(place) - (*place != '\0')] = '\0';
    if (take_number(place, &line) && is_document(checker, find_file(checker, place)))
        checker->include_line = line;
}

static void read_log(struct checker *checker, const struct text *text)
{
    char *log = copy_without_nuls(text->bytes, text->length, &checker->compilation.arena);
    while (log) {
        char *line = strsep(&log, "\n");
        bool quotes_source = line[strspn(line, " 0123456789")] == '|';
        struct entry entry;
        if (strncmp(line, INCLUDED_FROM, strlen(INCLUDED_FROM)) == 0)
            follow_include(checker, line + strlen(INCLUDED_FROM));
        else if (!quotes_source && parse_entry(line, &entry))
            add_entry(checker, &entry);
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
    read_log(&checker, &log.diag.text);
    /* Some failures are in the words of Intel's compiler, with no label. */
    if (!ok && !checker.has_error && log.diag.text.length) {
        text_truncate(&log.diag.text, log.diag.text.length - 1);
        add_entry(&checker, &(struct entry){NOWHERE, label_at("error: "), log.diag.text.bytes});
    }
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
