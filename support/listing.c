#include "support/listing.h"

#include <stdlib.h>
#include <string.h>

static char read_escape(const char **at)
{
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    const char *letter = strchr(letters, **at);
    if (**at >= '0' && **at <= '7') {
        int value = 0;
        for (int i = 0; i < 3 && **at >= '0' && **at <= '7'; i++)
            value = 8 * value + *(*at)++ - '0';
        return (char)value;
    }
    const char *meaning = letter ? &meanings[letter - letters] : *at;
    ++*at;
    return *meaning;
}

/* Reads the quoted string that comes next, if one does. */
static const char *read_string(struct arena *arena, const char **at)
{
    *at += strspn(*at, " \t");
    if (**at != '"')
        return NULL;
    char *text = arena_strdup(arena, ++*at), *end = text;
    while (**at && **at != '"') {
        char c = *(*at)++;
        if (c == '\\' && **at)
            c = read_escape(at);
        *end++ = c;
    }
    *end = '\0';
    *at += **at == '"';
    return text;
}

void listing_file_directive(struct listing *listing, const char *operands)
{
    char *end;
    unsigned long number = strtoul(operands, &end, 10);
    const char *at = end;
    const char *first = read_string(listing->arena, &at);
    const char *second = read_string(listing->arena, &at);
    if (end != operands && first)
        LIST_PUSH(listing->arena, listing->files,
                  (struct listing_file){number, second ? first : ".", second ? second : first});
}

void listing_append_comment_text(struct text *out, const char *text)
{
    for (; *text; text++)
        text_append(out, (unsigned char)*text < ' ' && *text != '\t' ? " " : text, 1);
}

void listing_quote(struct listing *listing, const char *file, unsigned line)
{
    const char *text = sources_line(listing->sources, file, line);
    if (!text || text == listing->last_text)
        return;
    listing->last_text = text;
    text_format(listing->out, "%s ", listing->comment);
    listing_append_comment_text(listing->out, sources_short_name(listing->sources, file));
    text_format(listing->out, ":%u: ", line);
    listing_append_comment_text(listing->out, text + strspn(text, " \t"));
    text_format(listing->out, "\n");
}

struct location listing_locate(const struct listing *listing, const char *operands)
{
    char *end;
    unsigned long number = strtoul(operands, &end, 10);
    unsigned line = (unsigned)strtoul(end, &end, 10), column = (unsigned)strtoul(end, NULL, 10);
    for (unsigned i = 0; i < listing->files.count; i++) {
        const struct listing_file *file = &listing->files.items[i];
        if (file->number != number)
            continue;
        const char *name = file->name;
        if (!sources_line(listing->sources, name, line))
            name = arena_format(listing->arena, "%s/%s", file->folder, name);
        return (struct location){name, line, column};
    }
    return NOWHERE;
}

void listing_loc_directive(struct listing *listing, const char *operands)
{
    struct location where = listing_locate(listing, operands);
    if (where.file)
        listing_quote(listing, where.file, where.line);
}
