#include "codegen-gpu/intel/zebin.h"

#include "codegen-gpu/intel/chips.h"

#include <elf.h>
#include <string.h>

#define MACHINE_INTEL_GRAPHICS 205

enum note {
    NOTE_PRODUCT = 1,
    NOTE_TARGET = 3 /* its second byte has the lowest revision */
};

struct elf {
    struct intel_bytes file, names;
    Elf64_Ehdr header;
};

static bool part_of(struct intel_bytes whole, uint64_t offset, uint64_t size,
                    struct intel_bytes *part)
{
    if (offset > whole.size || size > whole.size - offset)
        return false;
    *part = (struct intel_bytes){whole.start + offset, size};
    return true;
}

static bool copy_out(struct intel_bytes whole, uint64_t offset, void *object, size_t size)
{
    struct intel_bytes part;
    if (!part_of(whole, offset, size, &part))
        return false;
    memcpy(object, part.start, size);
    return true;
}

static bool read_section(const struct elf *elf, unsigned index, Elf64_Shdr *section,
                         struct intel_bytes *contents)
{
    return index < elf->header.e_shnum && elf->header.e_shoff <= elf->file.size &&
           copy_out(elf->file, elf->header.e_shoff + index * sizeof *section, section,
                    sizeof *section) &&
           part_of(elf->file, section->sh_offset, section->sh_size, contents);
}

/* Returns the section's index, or 0. */
static unsigned find_section(const struct elf *elf, const char *name, struct intel_bytes *contents)
{
    for (unsigned i = 1; i < elf->header.e_shnum; i++) {
        Elf64_Shdr section;
        struct intel_bytes found, own_name;
        if (read_section(elf, i, &section, &found) &&
            part_of(elf->names, section.sh_name, strlen(name) + 1, &own_name) &&
            memcmp(own_name.start, name, own_name.size) == 0) {
            *contents = found;
            return i;
        }
    }
    return 0;
}

static uint32_t read_note(struct intel_bytes notes, enum note type)
{
    Elf64_Nhdr note;
    for (uint64_t at = 0; copy_out(notes, at, &note, sizeof note);) {
        uint32_t value;
        at += sizeof note + (note.n_namesz + 3ULL) / 4 * 4;
        if (note.n_type == type && copy_out(notes, at, &value, sizeof value))
            return value;
        at += (note.n_descsz + 3ULL) / 4 * 4;
    }
    return 0;
}

/* A section is padded for the instruction prefetcher, and its symbols say where the code ends. */
static void trim_padding(const struct elf *elf, unsigned section, struct intel_bytes *code)
{
    struct intel_bytes symbols = {0};
    find_section(elf, ".symtab", &symbols);
    uint64_t end = 0;
    Elf64_Sym symbol;
    for (uint64_t at = 0; copy_out(symbols, at, &symbol, sizeof symbol); at += sizeof symbol)
        if (symbol.st_shndx == section && symbol.st_value + symbol.st_size > end)
            end = symbol.st_value + symbol.st_size;
    if (end && end < code->size)
        code->size = end;
}

bool intel_is_zebin(struct intel_bytes file)
{
    Elf64_Ehdr header;
    return copy_out(file, 0, &header, sizeof header) &&
           memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ident[EI_CLASS] == ELFCLASS64 &&
           header.e_machine == MACHINE_INTEL_GRAPHICS;
}

const char *intel_read_zebin(struct intel_bytes file, struct arena *arena,
                             struct intel_program *program)
{
    *program = (struct intel_program){0};
    struct elf elf = {.file = file};
    Elf64_Shdr section;
    if (!intel_is_zebin(file) || !copy_out(file, 0, &elf.header, sizeof elf.header) ||
        !read_section(&elf, elf.header.e_shstrndx, &section, &elf.names))
        return "its ELF headers are damaged";

    struct intel_bytes notes = {0}, yaml;
    find_section(&elf, ".note.intelgt.compat", &notes);
    program->arch =
        intel_find_product(read_note(notes, NOTE_PRODUCT), read_note(notes, NOTE_TARGET) >> 8 & 31);
    if (!program->arch)
        return "it is for an architecture that ioc does not know";
    /* A program with no kernels has neither a description nor symbols. */
    if (find_section(&elf, ".ze_info", &yaml) ? !intel_read_ze_info(yaml, arena, program)
                                              : find_section(&elf, ".symtab", &yaml) != 0)
        return "its description of the kernels is damaged";

    for (unsigned i = 0; i < program->kernels.count; i++) {
        struct intel_kernel *kernel = &program->kernels.items[i];
        unsigned index =
            find_section(&elf, arena_format(arena, ".text.%s", kernel->report.name), &kernel->code);
        if (!index)
            return "a kernel has no code";
        trim_padding(&elf, index, &kernel->code);
    }
    return NULL;
}
