/* Whatever the reader hands out lies within the file, at any address. */
#include "ir/elf/read.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

struct bounds {
    uintptr_t start, end;
};

static void check_bytes(struct bounds file, const void *bytes, uint64_t size)
{
    uintptr_t at = (uintptr_t)bytes;
    assert(!bytes || (at >= file.start && at <= file.end && size <= file.end - at));
}

static void check_name(struct bounds file, const char *name)
{
    if (*name)
        check_bytes(file, name, strlen(name) + 1);
}

static void check_symbols(struct bounds file, struct elf_symbols symbols)
{
    for (unsigned i = 0; i < symbols.count; i++) {
        check_name(file, symbols.items[i].name);
        check_bytes(file, symbols.items[i].bytes, symbols.items[i].size);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *memory = checked_realloc(NULL, size + 1), *odd = memory + 1;
    memcpy(odd, data, size);
    struct bounds file = {(uintptr_t)odd, (uintptr_t)odd + size};
    struct arena arena = {0};
    struct elf_file elf;
    if (!elf_read(odd, size, &arena, &elf)) {
        for (unsigned i = 0; i < elf.section_count; i++) {
            check_name(file, elf.sections[i].name);
            check_bytes(file, elf.sections[i].bytes, elf.sections[i].size);
        }
        check_symbols(file, elf.symbols);
        check_symbols(file, elf.dynamic_symbols);
        for (unsigned i = 0; i < elf.notes.count; i++)
            check_bytes(file, elf.notes.items[i].bytes, elf.notes.items[i].size);
    }
    arena_free(&arena);
    free(memory);
    return 0;
}
