/* The built-in library as pack.c writes it and builtins/link.c reads it.
 *
 * An index is followed by names and by small bitcode modules. Each module holds the overloads of
 * one built-in with all that they use, so a compilation reads only what it calls.
 */
#ifndef IOC_BUILTINS_ARCHIVE_H
#define IOC_BUILTINS_ARCHIVE_H

#include <stdint.h>

/* Offsets count from the start of the archive. */
struct archive_entry {
    uint32_t name; /* of a mangled name, ending in NUL */
    uint32_t module;
    uint32_t module_size;
};

struct archive {
    uint32_t count;
    struct archive_entry entries[]; /* sorted by name */
};

#endif
