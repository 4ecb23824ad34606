#include "tools/lsp/cursor.h"

#include "support/arena.h"

#include <ctype.h>
#include <string.h>

/* Words that a bracket follows without making a call. */
static const char *const keywords[] = {"if", "for", "while", "switch", "return", "sizeof", "else"};

static bool is_in_name(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

struct word cursor_word(const struct text *text, size_t offset)
{
    struct word word = {offset, offset};
    while (word.start && is_in_name(text->bytes[word.start - 1]))
        word.start--;
    while (is_in_name(text->bytes[word.end]))
        word.end++;
    return word;
}

size_t cursor_token_length(const char *text)
{
    const char *at = text;
    if (*text == '"' || *text == '\'') {
        for (at++; *at && *at != '\n' && *at != *text; at++)
            at += *at == '\\' && at[1];
        return (size_t)(at - text) + (*at == *text);
    }
    while (is_in_name(*at) || (*at == '.' && isdigit((unsigned char)*text)))
        at++;
    return at > text ? (size_t)(at - text) : *text != '\0';
}

/* Of white space or a comment; 0 if there is none. */
static size_t gap_length(const char *text)
{
    if (strncmp(text, "//", 2) == 0)
        return strcspn(text, "\n");
    if (strncmp(text, "/*", 2) == 0) {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end + 2 - text) : strlen(text);
    }
    return !*text || isspace((unsigned char)*text) || *text == '\\';
}

bool cursor_is_in_prose(const struct text *text, size_t offset)
{
    for (size_t at = 0; at < offset;) {
        const char *token = text->bytes + at;
        size_t gap = gap_length(token);
        at += gap ? gap : cursor_token_length(token);
        if (at > offset && (gap || *token == '"' || *token == '\''))
            return true;
    }
    return false;
}

static bool can_be_called(const char *token, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (length == strlen(keywords[i]) && strncmp(token, keywords[i], length) == 0)
            return false;
    return is_in_name(*token) && !isdigit((unsigned char)*token);
}

bool cursor_call(const struct text *text, size_t offset, struct call *call)
{
    struct arena arena = {0};
    LIST(struct call) open = {0}; /* every bracket; one that is not a call's has no callee */
    struct word name = {0};
    for (size_t at = 0, length; at < offset; at += length) {
        const char *token = text->bytes + at;
        length = gap_length(token);
        if (length)
            continue;
        length = cursor_token_length(token);
        if (strchr("([{", *token))
            LIST_PUSH(&arena, open, (struct call){*token == '(' ? name : (struct word){0}, 0});
        else if (strchr(")]}", *token) && open.count)
            open.count--;
        else if (*token == ',' && open.count)
            open.items[open.count - 1].argument++;
        else if (*token == ';')
            open.count = 0; /* so that a bracket that was left open does no lasting harm */
        name = can_be_called(token, length) ? (struct word){at, at + length} : (struct word){0};
    }
    while (open.count && !open.items[open.count - 1].callee.end)
        open.count--;
    if (open.count)
        *call = open.items[open.count - 1];
    arena_free(&arena);
    return open.count > 0;
}
