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
    static const char *const severities[] = {"fatal error", "error", "warning", "note"};
    for (size_t i = 0; i < COUNT_OF(severities); i++) {
        size_t length = strlen(severities[i]);
        if (strncmp(message, severities[i], length) == 0 &&
            strncmp(message + length, ": ", 2) == 0) {
            result->severity = i ? severities[i] : "error";
            result->text = message + length + 2;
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
