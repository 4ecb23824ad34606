#include "ioc/response_file.h"

#include "support/decode.h"
#include "support/read_file.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_FILES = 100,
    MOST_MIB = 1
};

struct expansion {
    struct arena *arena;
    option_words words, *files;
    struct diag *diag;
};

/* Copies the word at `at` to `word`, as GCC would, and returns its end; NULL if a quote is open. */
static const char *read_word(const char *at, char *word)
{
    char quote = 0;
    for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
        if (*at == '\\' && at[1])
            *word++ = *++at;
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? 0 : *at);
        else
            *word++ = *at;
    }
    *word = '\0';
    return quote ? NULL : at;
}

static void add_word(struct expansion *self, const char *word);

/* Each returns NULL, or what is wrong with the file. */
static const char *add_words(struct expansion *self, const struct text *text)
{
    if (strlen(text->bytes) != text->length)
        return "it is a binary file";
    char *word = ARENA_NEW(self->arena, char, text->length + 1);
    for (const char *at = text->bytes; !self->diag->errors; word += strlen(word) + 1) {
        while (isspace((unsigned char)*at) || strncmp(at, "\\\n", 2) == 0)
            at++;
        if (!*at)
            break;
        at = read_word(at, word);
        if (!at)
            return "a quotation mark is not closed";
        add_word(self, word);
    }
    return NULL;
}

static const char *add_file(struct expansion *self, const char *path)
{
    if (self->files->count == MOST_FILES)
        return arena_format(self->arena, "over the limit of %d; does one name itself?", MOST_FILES);
    LIST_PUSH(self->arena, *self->files, path);
    struct text file = {0}, text = {0};
    const char *problem = read_file(path, MOST_MIB, self->arena, &file);
    if (!problem)
        problem = decode_text(file.bytes, file.length, &text);
    if (!problem)
        problem = add_words(self, &text);
    text_free(&file);
    text_free(&text);
    return problem;
}

/* As with GCC, a word that names no file is left alone. So is the name of a file that exists. */
static void add_word(struct expansion *self, const char *word)
{
    if (word[0] != '@' || access(word + 1, F_OK) != 0 || access(word, F_OK) == 0) {
        LIST_PUSH(self->arena, self->words, word);
        return;
    }
    const char *problem = add_file(self, word + 1);
    if (problem)
        diag_error(self->diag, NOWHERE, "cannot read the response file '%s': %s", word + 1,
                   problem);
}

const char *const *response_files_expand(char **words, struct arena *arena, option_words *files,
                                         struct diag *diag)
{
    struct expansion self = {arena, {0}, files, diag};
    for (; *words && !diag->errors; words++)
        add_word(&self, *words);
    LIST_PUSH(arena, self.words, NULL);
    return diag->errors ? NULL : self.words.items;
}
