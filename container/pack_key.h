/* What names a step of building in a pack. Keys are stored, so what goes into one must not change.
 */
#ifndef IOC_CONTAINER_PACK_KEY_H
#define IOC_CONTAINER_PACK_KEY_H

#include "container/sha256.h"

enum step {
    STEP_BUILD,
    STEP_COMPILE,
    STEP_LINK
};

enum {
    /* So many of a key's first bytes depend on the source or module alone. */
    PACK_KEY_INPUT_SIZE = 16
};

struct pack_step {
    enum step step;
    const void *input; /* NULL in a link */
    size_t input_size;
    const char *options;
    const char *constants; /* such as "1=7,2=0", in the order of their ids; or NULL */
    /* From zeros, the chain of each embedded header's name and text, or of each input's identity.
     */
    struct digest files;
};

/* The folders that -I names are left out, so that an installation may move. Returns false if memory
 * ran out. */
bool pack_key(const struct pack_step *step, struct digest *key);

/* The size of source less an ending that is made unique to defeat caches, as PyOpenCL's is. */
size_t pack_significant_size(const char *source, size_t size);

/* Reads build options as option_word_next() does, but gives each -I as its folder alone. `word` has
 * room for the whole text. */
bool pack_next_option(const char **text, char *word, size_t size, bool *is_folder);

#endif
