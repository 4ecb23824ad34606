/* Linking with LLD, from memory to memory. */
#ifndef IOC_IR_ELF_LINK_H
#define IOC_IR_ELF_LINK_H

#include "support/diag.h"

struct elf_input {
    const char *bytes;
    size_t size;
};

/* Appends a shared object to `result`, or returns false after reporting. `options` are LLD's, and
 * end with NULL. */
bool elf_link_shared(const char *const *options, const struct elf_input *inputs, unsigned count,
                     struct text *result, struct diag *diag);

/* The same for a DLL, with the options of lld-link. */
bool coff_link_shared(const char *const *options, const struct elf_input *inputs, unsigned count,
                      struct text *result, struct diag *diag);

#endif
