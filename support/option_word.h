/* The words of a string of build options. The runtime compiles this in too, so it allocates
 * nothing. */
#ifndef IOC_SUPPORT_OPTION_WORD_H
#define IOC_SUPPORT_OPTION_WORD_H

#include <stdbool.h>
#include <stddef.h>

/* Copies the next word, less its quoting and cut to fit `size`, and moves `*text` past it. Returns
 * false at the end, or after setting `*text` to NULL if a quotation mark is not closed. */
bool option_word_next(const char **text, char *word, size_t size);

/* Whether one of the words is `flag`, which is shorter than 64 characters. */
bool option_word_is_in(const char *text, const char *flag);

#endif
