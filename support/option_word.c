#include "support/option_word.h"

#include <ctype.h>
#include <string.h>

struct word {
    char *text;
    size_t size, length;
    char last;
    bool has_value; /* it has an '=' */
};

static void append(struct word *word, char c)
{
    if (word->length + 1 < word->size) {
        word->text[word->length] = c;
        word->text[word->length + 1] = '\0';
    }
    word->length++;
    word->last = c;
    word->has_value |= c == '=';
}

/* The length of the C constant at `quote`, such as 'a', '\x41' or 'RGBA'; or 0. */
static size_t character_constant_length(const char *quote)
{
    enum {
        MOST_CHARACTERS = 4
    };
    const char *at = quote + 1;
    unsigned count = 0;
    for (; *at && *at != '\'' && count < MOST_CHARACTERS; count++) {
        if (isspace((unsigned char)*at) && (count || at[1] != '\''))
            return 0;
        bool is_escape = *at++ == '\\';
        if (!is_escape || !*at)
            continue;
        bool is_number = *at == 'x' || isdigit((unsigned char)*at);
        for (at++; is_number && isxdigit((unsigned char)*at);)
            at++;
    }
    return *at == '\'' && count ? (size_t)(at + 1 - quote) : 0;
}

/* An apostrophe is part of many a folder's name, so it quotes only a whole word or value. `word` is
 * what has been read before it. */
static bool opens_quotation(const char *quote, const struct word *word)
{
    const char *end = strchr(quote + 1, '\'');
    return (!word->length || word->last == '=' || (word->length == 2 && word->text[0] == '-')) &&
           end && (!end[1] || isspace((unsigned char)end[1]));
}

/* Returns the word's end, or NULL if a quotation is open there. */
static const char *read_word(const char *at, struct word *word)
{
    char quote = 0;
    while (*at && (quote || !isspace((unsigned char)*at))) {
        bool is_apostrophe = !quote && *at == '\'';
        size_t constant = is_apostrophe && word->has_value ? character_constant_length(at) : 0;
        if (constant) {
            while (constant--)
                append(word, *at++);
        } else if (*at == '\\' && quote != '\'' && at[1] && strchr(quote ? "\"" : "\"' ", at[1])) {
            append(word, at[1]);
            at += 2;
        } else if (quote && *at == quote) {
            quote = 0;
            at++;
        } else if ((!quote && *at == '"') || (is_apostrophe && opens_quotation(at, word))) {
            quote = *at++;
        } else {
            append(word, *at++);
        }
    }
    return quote ? NULL : at;
}

bool option_word_next(const char **text, char *word, size_t size)
{
    *word = '\0';
    while (*text && isspace((unsigned char)**text))
        ++*text;
    if (!*text || !**text)
        return false;
    *text = read_word(*text, &(struct word){.text = word, .size = size});
    return *text != NULL;
}

bool option_word_is_in(const char *text, const char *flag)
{
    char word[65];
    while (option_word_next(&text, word, sizeof word))
        if (strcmp(word, flag) == 0)
            return true;
    return false;
}
