/* The user's names and text, made fit for a report. */
#include "ioc/report/report.h"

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

/* Returns 0 unless `text` starts with a character of several bytes that XML allows. */
static size_t sequence_length(const unsigned char *text)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (*text < 0xc0 || *text >= 0xf8)
        return 0;
    size_t length = 2 + (*text >= 0xe0) + (*text >= 0xf0);
    uint32_t code = *text & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool is_barred = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
    return code >= least[length] && code <= 0x10ffff && !is_barred ? length : 0;
}

static size_t clean_length(const unsigned char *text)
{
    for (size_t length = 0, step;; length += step) {
        unsigned char next = text[length];
        step = next >= 0x80 ? sequence_length(text + length)
                            : next >= ' ' || next == '\t' || next == '\n';
        if (!step)
            return length;
    }
}

const char *report_clean_text(struct arena *arena, const char *text)
{
    const unsigned char *at = (const unsigned char *)text;
    struct text clean = {0};
    size_t length;
    for (; at[length = clean_length(at)]; at += length + 1) {
        text_append(&clean, at, length);
        text_format(&clean, "%s", at[length] < ' ' ? " " : "\xef\xbf\xbd");
    }
    if (clean.bytes)
        text = arena_format(arena, "%s%s", clean.bytes, (const char *)at);
    text_free(&clean);
    return text;
}
