/* Records as the log's text. */
#include "support/diag.h"

static const struct {
    const char *name, *label, *colour;
} severities[DIAG_PROSE + 1] = {
    [DIAG_ERROR] = {"error", "error", "31"},     [DIAG_WARNING] = {"warning", "warning", "35"},
    [DIAG_NOTE] = {"note", "note", "36"},        [DIAG_REMARK] = {"note", "note", "36"},
    [DIAG_ADVICE] = {"advice", "Scholar", "36"},
};

const char *diag_severity_name(enum diag_severity severity)
{
    return severities[severity].name;
}

static void quote_line(const struct diag *diag, struct location where, struct text *log)
{
    const char *line = sources_line(diag->sources, where.file, where.line);
    if (!line)
        return;
    text_format(log, "%5u | %s\n      | ", where.line, line);
    /* Columns count bytes. Tabs are kept, and a UTF-8 sequence takes one place. */
    for (unsigned i = 0; i + 1 < where.column && line[i]; i++)
        if ((line[i] & 0xc0) != 0x80 || !i || !(line[i - 1] & 0x80))
            text_append(log, line[i] == '\t' ? "\t" : " ", 1);
    text_format(log, "%s\n", diag->colour ? "\033[1;32m^\033[0m" : "^");
}

static void render(const struct diag *diag, const struct diag_record *record, struct text *log)
{
    struct location where = record->where;
    const char *label = severities[record->severity].label;
    if (where.file)
        text_format(log, "%s:%u:%u: ", where.file, where.line, where.column);
    if (diag->colour)
        text_format(log, "\033[1;%sm%s:\033[0m ", severities[record->severity].colour, label);
    else
        text_format(log, "%s: ", label);
    text_format(log, "%s\n", record->text);
    quote_line(diag, where, log);
}

void diag_render(const struct diag *diag, struct text *log)
{
    for (unsigned i = 0; i < diag->records.count; i++) {
        const struct diag_record *record = &diag->records.items[i];
        if (record->in_log)
            text_format(log, "%s", record->in_log);
        else
            render(diag, record, log);
    }
}
