#include "support/diag.h"

#include <string.h>

bool location_same_line(struct location a, struct location b)
{
    if (!a.file || !b.file)
        return a.file == b.file;
    return a.line == b.line && strcmp(sources_plain_name(a.file), sources_plain_name(b.file)) == 0;
}

static void quote_line(struct diag *diag, struct location where)
{
    const char *line = sources_line(diag->sources, where.file, where.line);
    if (!line)
        return;
    text_format(&diag->text, "%5u | %s\n      | ", where.line, line);
    /* Columns count bytes. Tabs are kept, and a UTF-8 sequence takes one place. */
    for (unsigned i = 0; i + 1 < where.column && line[i]; i++)
        if ((line[i] & 0xc0) != 0x80 || !i || !(line[i - 1] & 0x80))
            text_append(&diag->text, line[i] == '\t' ? "\t" : " ", 1);
    text_format(&diag->text, "%s\n", diag->colour ? "\033[1;32m^\033[0m" : "^");
}

__attribute__((format(printf, 5, 0))) static void report(struct diag *diag, struct location where,
                                                         const char *severity, const char *colour,
                                                         const char *format, va_list args)
{
    if (where.file)
        text_format(&diag->text, "%s:%u:%u: ", where.file, where.line, where.column);
    if (diag->colour)
        text_format(&diag->text, "\033[1;%sm%s:\033[0m ", colour, severity);
    else
        text_format(&diag->text, "%s: ", severity);
    text_vformat(&diag->text, format, args);
    text_append(&diag->text, "\n", 1);
    quote_line(diag, where);
}

void diag_error(struct diag *diag, struct location where, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(diag, where, "error", "31", format, args);
    va_end(args);
    diag->errors++;
    diag->has_placed_error |= where.file != NULL;
}

void diag_warning(struct diag *diag, struct location where, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(diag, where, "warning", "35", format, args);
    va_end(args);
}

void diag_remark(struct diag *diag, struct location where, const char *severity, const char *format,
                 ...)
{
    va_list args;
    va_start(args, format);
    report(diag, where, severity, "36", format, args);
    va_end(args);
}
