/* Reading a 64-bit little-endian ELF file, which may be damaged and may lie at any address. */
#ifndef IOC_IR_ELF_READ_H
#define IOC_IR_ELF_READ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "support/arena.h"

/* Types, flags and machines have the values of <elf.h>. */
struct elf_header {
    unsigned type, machine, os_abi, abi_version;
    uint32_t flags;
};

/* The `bytes` of a section, symbol or note lie within the file. For the first two they are NULL if
 * the file does not hold them. */
struct elf_section {
    const char *name;
    const unsigned char *bytes;
    uint64_t size;
};

struct elf_symbol {
    const char *name;
    bool is_function;
    unsigned other, section;
    uint64_t address;
    const unsigned char *bytes;
    uint64_t size;
};

struct elf_note {
    const char *owner;
    uint32_t type;
    const unsigned char *bytes;
    uint64_t size;
};

struct elf_symbols {
    const struct elf_symbol *items;
    unsigned count;
};

/* Sections and symbols are at their indices. */
struct elf_file {
    struct elf_header header;
    const struct elf_section *sections;
    unsigned section_count;
    struct elf_symbols symbols, dynamic_symbols;
    LIST(struct elf_note) notes;
};

/* Returns false if the bytes do not start such a file. */
bool elf_read_header(const void *bytes, size_t size, struct elf_header *header);

/* Returns NULL, or what is damaged. `file` lasts as long as both `bytes` and `arena`. */
const char *elf_read(const void *bytes, size_t size, struct arena *arena, struct elf_file *file);

/* The same for an object or image for Windows, of which it gives only the machine and `symbols`.
 * Those that are not external are hidden, and only an image's functions have bytes. */
const char *coff_read(const void *bytes, size_t size, struct arena *arena, struct elf_file *file);

/* Each returns the first that matches, or NULL. */
const struct elf_section *elf_find_section(const struct elf_file *file, const char *name);
const struct elf_note *elf_find_note(const struct elf_file *file, const char *owner, uint32_t type);

#ifdef __cplusplus
}
#endif

#endif
