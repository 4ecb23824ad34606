#include "support/diag.h"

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
}

void diag_error(struct diag *diag, struct location where, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(diag, where, "error", "31", format, args);
    va_end(args);
    diag->errors++;
}

void diag_warning(struct diag *diag, struct location where, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(diag, where, "warning", "35", format, args);
    va_end(args);
}
