/* Read `FILE:LINE:COL: SEVERITY: TEXT` and `SEVERITY: TEXT` back from the log. */
#include "ioc/report/report.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

static void remove_colour(char *line)
{
    char *kept = line;
    while (*line) {
        size_t length = strncmp(line, "\033[", 2) == 0 ? 2 + strspn(line + 2, DIGITS ";") : 0;
        if (length && line[length] == 'm')
            line += length + 1;
        else
            *kept++ = *line++;
    }
    *kept = '\0';
}

/* A line of source under a diagnostic, or its caret. */
static bool is_quotation(const char *line)
{
    size_t margin = strspn(line, " " DIGITS);
    return margin && line[margin - 1] == ' ' && line[margin] == '|';
}

static bool read_message(const char *message, struct diagnostic *result)
{
    static const struct {
        const char *start, *severity;
        bool is_part_of_text;
    } forms[] = {
        {"error: ", "error", false},     {"fatal error: ", "error", false},
        {"warning: ", "warning", false}, {"note: ", "note", false},
        {"Note: ", "note", false},       {"Unrecognized build options:", "error", true},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        size_t length = strlen(forms[i].start);
        if (strncmp(message, forms[i].start, length) == 0) {
            result->severity = forms[i].severity;
            result->text = forms[i].is_part_of_text ? message : message + length;
            return true;
        }
    }
    return false;
}

static bool read_diagnostic(char *line, struct diagnostic *result)
{
    /* A file's name may hold colons, so each is tried as its end. */
    for (char *colon = strchr(line, ':'); colon; colon = strchr(colon + 1, ':')) {
        if (!isdigit((unsigned char)colon[1]))
            continue;
        char *end;
        struct location where = {line, (unsigned)strtoul(colon + 1, &end, 10), 0};
        if (end[0] == ':' && isdigit((unsigned char)end[1]))
            where.column = (unsigned)strtoul(end + 1, &end, 10);
        if (strncmp(end, ": ", 2) == 0 && read_message(end + 2, result)) {
            *colon = '\0';
            result->where = where;
            return true;
        }
    }
    return read_message(line, result);
}

void report_read_log(struct report *report, const char *log)
{
    for (char *rest = arena_strdup(report->arena, log); rest;) {
        char *line = strsep(&rest, "\n");
        struct diagnostic diagnostic = {0};
        remove_colour(line);
        if (!is_quotation(line) && read_diagnostic(line, &diagnostic))
            LIST_PUSH(report->arena, report->diagnostics, diagnostic);
    }
}
