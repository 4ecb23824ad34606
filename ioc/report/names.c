/* The user's names and text, made fit for a report. */
#include "ioc/report/report.h"
#include "support/utf8.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

const char *report_file_name(const struct report *report, const char *path)
{
    char folder[PATH_MAX];
    size_t length = getcwd(folder, sizeof folder) ? strlen(folder) : 0;
    if (length && strncmp(path, folder, length) == 0 && path[length] == '/')
        path = arena_format(report->arena, ".%s", path + length);
    return sources_plain_name(path);
}

static bool xml_allows(int32_t code)
{
    return (code >= ' ' || code == '\t' || code == '\n') && code != 0xfffe && code != 0xffff;
}

const char *report_clean_text(struct arena *arena, const char *text)
{
    struct text clean = {0};
    const char *rest = text;
    for (const char *at = text, *end = text + strlen(text); at < end;) {
        struct utf8_character next = utf8_first(at, (size_t)(end - at));
        if (!xml_allows(next.code)) {
            text_append(&clean, rest, (size_t)(at - rest));
            text_format(&clean, "%s", next.code >= 0 && next.code < ' ' ? " " : "\xef\xbf\xbd");
            rest = at + next.length;
        }
        at += next.length;
    }
    if (clean.bytes)
        text = arena_format(arena, "%s%s", clean.bytes, rest);
    text_free(&clean);
    return text;
}

/* In a script element, only `</` and `<!` mean anything to HTML. */
void report_put_string(struct arena *arena, struct text *out, const char *text)
{
    static const char special[] = "\"\\\n\t<";
    if (!text) {
        text_format(out, "\"\"");
        return;
    }
    text = report_clean_text(arena, text);
    text_append(out, "\"", 1);
    for (size_t plain; text[plain = strcspn(text, special)]; text += plain + 1) {
        text_append(out, text, plain);
        if (text[plain] == '\n' || text[plain] == '\t')
            text_format(out, "\\%c", text[plain] == '\n' ? 'n' : 't');
        else if (text[plain] != '<')
            text_format(out, "\\%c", text[plain]);
        else
            text_format(out, "%s", strspn(text + plain + 1, "0123456789 ") ? "<" : "\\u003c");
    }
    text_format(out, "%s\"", text);
}
