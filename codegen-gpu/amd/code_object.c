#include "codegen-gpu/amd/code_object.h"

#include "codegen-gpu/amd/metadata.h"

#include <elf.h>
#include <string.h>

#define NOTE_OWNER "AMDGPU"

enum {
    OS_ABI_HSA = 64,
    ABI_VERSION_4 = 2, /* earlier metadata does not name the processor */
    NOTE_METADATA = 32
};

struct elf {
    struct amd_bytes file;
    Elf64_Ehdr header;
    struct amd_bytes metadata, symbols, names;
};

/* Copies, since the bytes need not be aligned. */
static bool take_record(struct amd_bytes *rest, void *record, size_t size)
{
    struct amd_bytes part;
    if (!amd_bytes_take(rest, size, &part))
        return false;
    memcpy(record, part.start, size);
    return true;
}

static bool read_header(struct amd_bytes file, Elf64_Ehdr *header)
{
    return take_record(&file, header, sizeof *header) &&
           memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
           header->e_ident[EI_CLASS] == ELFCLASS64 && header->e_ident[EI_DATA] == ELFDATA2LSB &&
           header->e_ident[EI_OSABI] == OS_ABI_HSA && header->e_machine == EM_AMDGPU &&
           header->e_type == ET_DYN;
}

bool amd_is_code_object(struct amd_bytes file)
{
    Elf64_Ehdr header;
    return read_header(file, &header);
}

static bool read_section(const struct elf *elf, uint64_t index, Elf64_Shdr *section,
                         struct amd_bytes *contents)
{
    struct amd_bytes table, entry;
    return amd_bytes_part(elf->file, elf->header.e_shoff, elf->header.e_shnum * sizeof *section,
                          &table) &&
           amd_bytes_part(table, index * sizeof *section, sizeof *section, &entry) &&
           take_record(&entry, section, sizeof *section) &&
           amd_bytes_part(elf->file, section->sh_offset,
                          section->sh_type == SHT_NOBITS ? 0 : section->sh_size, contents);
}

static uint64_t padded(uint64_t size)
{
    return (size + 3) / 4 * 4;
}

static void find_metadata(struct amd_bytes notes, struct amd_bytes *metadata)
{
    Elf64_Nhdr note;
    struct amd_bytes owner, contents;
    while (take_record(&notes, &note, sizeof note) &&
           amd_bytes_take(&notes, padded(note.n_namesz), &owner) &&
           amd_bytes_take(&notes, padded(note.n_descsz), &contents))
        if (note.n_type == NOTE_METADATA && note.n_namesz == sizeof NOTE_OWNER &&
            memcmp(owner.start, NOTE_OWNER, sizeof NOTE_OWNER) == 0)
            *metadata = contents;
}

static bool find_sections(struct elf *elf)
{
    for (unsigned i = 0; i < elf->header.e_shnum; i++) {
        Elf64_Shdr section;
        struct amd_bytes contents;
        if (!read_section(elf, i, &section, &contents))
            return false;
        if (section.sh_type == SHT_NOTE)
            find_metadata(contents, &elf->metadata);
        if (section.sh_type != SHT_DYNSYM)
            continue;
        elf->symbols = contents;
        if (!read_section(elf, section.sh_link, &section, &elf->names))
            return false;
    }
    return elf->metadata.size && elf->symbols.size;
}

static bool find_code(const struct elf *elf, struct amd_kernel *kernel)
{
    size_t name_size = strlen(kernel->name) + 1;
    Elf64_Sym symbol;
    for (struct amd_bytes rest = elf->symbols; take_record(&rest, &symbol, sizeof symbol);) {
        struct amd_bytes name, contents;
        Elf64_Shdr section;
        if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC ||
            !amd_bytes_part(elf->names, symbol.st_name, name_size, &name) ||
            memcmp(name.start, kernel->name, name_size) != 0)
            continue;
        kernel->address = symbol.st_value;
        return read_section(elf, symbol.st_shndx, &section, &contents) &&
               amd_bytes_part(contents, symbol.st_value - section.sh_addr, symbol.st_size,
                              &kernel->code);
    }
    return false;
}

/* Returns what is wrong, or NULL. */
static const char *read_file(struct elf *elf, struct arena *arena, struct amd_code_object *object)
{
    if (!read_header(elf->file, &elf->header))
        return "its ELF header is damaged";
    if (elf->header.e_ident[EI_ABIVERSION] < ABI_VERSION_4)
        return "its format is older than version 4";
    if (!find_sections(elf))
        return "its sections are damaged or cut short";
    if (!amd_read_metadata(elf->metadata, arena, object))
        return "its metadata is damaged";
    for (unsigned i = 0; i < object->kernels.count; i++)
        if (!find_code(elf, &object->kernels.items[i]))
            return arena_format(arena, "it has no code for kernel '%s'",
                                object->kernels.items[i].name);
    return NULL;
}

bool amd_read_code_object(struct amd_bytes file, struct arena *arena,
                          struct amd_code_object *object, struct diag *diag)
{
    *object = (struct amd_code_object){0};
    const char *problem = read_file(&(struct elf){.file = file}, arena, object);
    if (problem)
        diag_error(diag, NOWHERE, "cannot read the AMD code object: %s", problem);
    return !problem;
}
