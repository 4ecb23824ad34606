#include "container/pack_key.h"

#include "support/option_word.h"

#include <stdlib.h>
#include <string.h>

size_t pack_significant_size(const char *source, size_t size)
{
    static const char start[] = "\n\n__constant int pyopencl_defeat_cache_", end[] = " = 0;";
    const size_t digits = 32, length = strlen(start) + digits + strlen(end);
    if (size < length)
        return size;
    const char *tail = source + size - length;
    bool is_filler = memcmp(tail, start, strlen(start)) == 0 &&
                     memcmp(source + size - strlen(end), end, strlen(end)) == 0 &&
                     strspn(tail + strlen(start), "0123456789abcdef") == digits;
    return is_filler ? size - length : size;
}

bool pack_next_option(const char **text, char *word, size_t size, bool *is_folder)
{
    if (!option_word_next(text, word, size))
        return false;
    *is_folder = strncmp(word, "-I", 2) == 0;
    if (!*is_folder)
        return true;
    const char *value = word + 2 + strspn(word + 2, " \t");
    if (!*value)
        return option_word_next(text, word, size);
    memmove(word, value, strlen(value) + 1);
    return true;
}

bool pack_key(const struct pack_step *step, struct digest *key)
{
    size_t size = strlen(step->options) + 1;
    char *word = malloc(size);
    if (!word)
        return false;
    struct digest input = sha256(step->input, pack_significant_size(step->input, step->input_size));
    const unsigned char kind = (unsigned char)step->step;
    const char *constants = step->constants ? step->constants : "", *rest = step->options;
    *key = input;
    sha256_chain(key, &kind, sizeof kind);
    sha256_chain(key, &step->files, sizeof step->files);
    sha256_chain(key, constants, strlen(constants));
    for (bool is_folder; pack_next_option(&rest, word, size, &is_folder);)
        sha256_chain(key, is_folder ? "-I" : word, is_folder ? strlen("-I") : strlen(word));
    if (!rest)
        sha256_chain(key, step->options, size);
    memcpy(key, &input, PACK_KEY_INPUT_SIZE);
    free(word);
    return true;
}
