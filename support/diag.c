#include "support/diag.h"

#include <string.h>

static const char *const stage_codes[] = {
    [DIAG_IN_COMMAND] = "command",
    [DIAG_IN_TARGETS] = "targets",
    [DIAG_IN_BUILD_OPTIONS] = "build-options",
    [DIAG_IN_SOURCE] = "source",
    [DIAG_IN_MODULE] = "module",
    [DIAG_IN_LINK] = "link",
    [DIAG_IN_CHECK] = "check",
    [DIAG_IN_BACK_END] = "back-end",
    [DIAG_IN_VECTORISER] = "not-vectorized",
    [DIAG_IN_VENDOR_TOOLS] = "vendor-tools",
    [DIAG_IN_PORTABLE_FORM] = "portable-form",
    [DIAG_IN_OUTPUT] = "output",
};

static bool same_string(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool location_same_line(struct location a, struct location b)
{
    if (!a.file || !b.file)
        return a.file == b.file;
    return a.line == b.line && strcmp(sources_plain_name(a.file), sources_plain_name(b.file)) == 0;
}

static const char *keep(struct diag *diag, const char *string)
{
    return string ? arena_strdup(&diag->arena, string) : NULL;
}

void diag_add(struct diag *diag, struct diag_record record)
{
    record.stage = record.stage ? record.stage : diag->stage;
    record.code = record.code ? keep(diag, record.code) : stage_codes[record.stage];
    record.where.file = keep(diag, record.where.file);
    record.text = keep(diag, record.text);
    record.subject = keep(diag, record.subject);
    record.in_log = keep(diag, record.in_log);
    LIST_PUSH(&diag->arena, diag->records, record);
    diag->errors += record.severity == DIAG_ERROR;
}

__attribute__((format(printf, 4, 0))) static void report(struct diag *diag,
                                                         enum diag_severity severity,
                                                         struct location where, const char *format,
                                                         va_list args)
{
    struct text text = {0};
    text_vformat(&text, format, args);
    diag_add(diag, (struct diag_record){severity, .where = where, .text = text.bytes});
    text_free(&text);
}

void diag_error(struct diag *diag, struct location where, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(diag, DIAG_ERROR, where, format, args);
    va_end(args);
}

void diag_warning(struct diag *diag, struct location where, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(diag, DIAG_WARNING, where, format, args);
    va_end(args);
}

void diag_note(struct diag *diag, struct location where, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(diag, DIAG_NOTE, where, format, args);
    va_end(args);
}

void diag_remark(struct diag *diag, struct location where, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(diag, DIAG_REMARK, where, format, args);
    va_end(args);
}

void diag_prose(struct diag *diag, const char *lines, size_t length)
{
    if (!length)
        return;
    diag_add(diag, (struct diag_record){.severity = DIAG_PROSE});
    diag->records.items[diag->records.count - 1].in_log =
        arena_strndup(&diag->arena, lines, length);
}

struct diag diag_branch(const struct diag *parent)
{
    return (struct diag){
        .stage = parent->stage, .colour = parent->colour, .sources = parent->sources};
}

void diag_merge(struct diag *diag, const struct diag *branch, bool is_repeat)
{
    unsigned errors = diag->errors + branch->errors;
    for (unsigned i = 0; !is_repeat && i < branch->records.count; i++)
        diag_add(diag, branch->records.items[i]);
    diag->errors = errors;
}

static bool same_record(const struct diag_record *a, const struct diag_record *b)
{
    return a->severity == b->severity && same_string(a->where.file, b->where.file) &&
           a->where.line == b->where.line && a->where.column == b->where.column &&
           same_string(a->text, b->text) && same_string(a->in_log, b->in_log);
}

bool diag_equal(const struct diag *a, const struct diag *b)
{
    bool is_equal = a->records.count == b->records.count;
    for (unsigned i = 0; is_equal && i < a->records.count; i++)
        is_equal = same_record(&a->records.items[i], &b->records.items[i]);
    return is_equal;
}

void diag_free(struct diag *diag)
{
    arena_free(&diag->arena);
    *diag = diag_branch(diag);
}

const struct diag_record *diag_first_error(const struct diag *diag)
{
    for (unsigned i = 0; i < diag->records.count; i++)
        if (diag->records.items[i].severity == DIAG_ERROR)
            return &diag->records.items[i];
    return NULL;
}

bool diag_has_placed_error(const struct diag *diag)
{
    for (unsigned i = 0; i < diag->records.count; i++)
        if (diag->records.items[i].severity == DIAG_ERROR && diag->records.items[i].where.file)
            return true;
    return false;
}
