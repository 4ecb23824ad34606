/* LLVM's C API shows no header, note or symbol type, and ends the process on some damage. */
#include "ir/elf/read.h"

#include <llvm/Object/ELF.h>

namespace
{

using File = llvm::object::ELF64LEFile;
using Section = File::Elf_Shdr;

/* Copies the tables of `elf` to `result`. A function that returns false has set `problem`. */
class Reader
{
    const File &elf;
    struct arena *arena;
    elf_file &result;
    File::Elf_Shdr_Range sections;
    uint64_t note_bytes = 0;
    const char *problem = nullptr;

    bool check(llvm::Error error)
    {
        if (error)
            problem = arena_strdup(arena, llvm::toString(std::move(error)).c_str());
        return !problem;
    }

    template <typename T> bool take(llvm::Expected<T> read, T &value)
    {
        return check(std::move(read).moveInto(value));
    }

    /* LLVM has checked that a string table ends with a NUL, so its names need no copy. */
    static const char *name_of(llvm::StringRef name)
    {
        return name.empty() ? "" : name.data();
    }

    const unsigned char *contents(const Section &section) const
    {
        if (section.sh_type == llvm::ELF::SHT_NOBITS)
            return nullptr;
        const auto bytes = llvm::expectedToOptional(elf.getSectionContents(section));
        return bytes ? bytes->data() : nullptr;
    }

    const unsigned char *contents(const File::Elf_Sym &symbol) const
    {
        if (symbol.isUndefined() || symbol.isReserved() || symbol.st_shndx >= sections.size())
            return nullptr;
        const elf_section &section = result.sections[symbol.st_shndx];
        const uint64_t offset = symbol.st_value - sections[symbol.st_shndx].sh_addr;
        const bool fits = offset <= section.size && symbol.st_size <= section.size - offset;
        return section.bytes && fits ? section.bytes + offset : nullptr;
    }

    bool read_sections()
    {
        llvm::StringRef names, name;
        if (!take(elf.sections(), sections) || !take(elf.getSectionStringTable(sections), names))
            return false;
        elf_section *all = ARENA_NEW(arena, elf_section, sections.size());
        result.sections = all;
        for (const Section &section : sections) {
            if (!take(elf.getSectionName(section, names), name))
                return false;
            all[result.section_count++] = {name_of(name), contents(section), section.sh_size};
        }
        return true;
    }

    void read_symbols(const Section &table, elf_symbols &list)
    {
        File::Elf_Sym_Range symbols;
        llvm::StringRef names, name;
        if (!take(elf.symbols(&table), symbols) || !take(elf.getStringTableForSymtab(table), names))
            return;
        elf_symbol *all = ARENA_NEW(arena, elf_symbol, symbols.size());
        list = {all, 0};
        for (const File::Elf_Sym &symbol : symbols) {
            if (!take(symbol.getName(names), name))
                return;
            all[list.count++] = {name_of(name),   symbol.getType() == llvm::ELF::STT_FUNC,
                                 symbol.st_other, symbol.st_shndx,
                                 symbol.st_value, contents(symbol),
                                 symbol.st_size};
        }
    }

    /* Damage ends the list, and matters only to a caller who then lacks a note. */
    void read_notes(Section section)
    {
        if (!contents(section))
            return;
        /* Sections that overlap could make the list far larger than the file. */
        note_bytes += section.sh_size;
        if (note_bytes > elf.getBufSize())
            return;
        section.sh_addralign = 4; /* GPUs' notes are padded so, whatever the section states */
        llvm::Error error = llvm::Error::success();
        for (const File::Elf_Note note : elf.notes(section, error)) {
            const llvm::StringRef owner = note.getName();
            const llvm::ArrayRef<uint8_t> value = note.getDesc(section.sh_addralign);
            const elf_note copy = {arena_strndup(arena, name_of(owner), owner.size()),
                                   note.getType(), value.data(), value.size()};
            LIST_PUSH(arena, result.notes, copy);
        }
        llvm::consumeError(std::move(error));
    }

  public:
    Reader(const File &elf, struct arena *arena, elf_file &result)
        : elf(elf), arena(arena), result(result)
    {
    }

    /* Returns NULL, or what is damaged. */
    const char *read()
    {
        if (!check(elf.program_headers().takeError()) || !read_sections())
            return problem;
        for (const Section &section : sections) {
            if (section.sh_type == llvm::ELF::SHT_NOTE)
                read_notes(section);
            else if (section.sh_type == llvm::ELF::SHT_SYMTAB && !result.symbols.items)
                read_symbols(section, result.symbols);
            else if (section.sh_type == llvm::ELF::SHT_DYNSYM && !result.dynamic_symbols.items)
                read_symbols(section, result.dynamic_symbols);
            if (problem)
                break;
        }
        return problem;
    }
};

} // namespace

bool elf_read_header(const void *bytes, size_t size, elf_header *header)
{
    llvm::ELF::Elf64_Ehdr raw;
    if (size < sizeof raw)
        return false;
    memcpy(&raw, bytes, sizeof raw);
    *header = {raw.e_type, raw.e_machine, raw.e_ident[llvm::ELF::EI_OSABI],
               raw.e_ident[llvm::ELF::EI_ABIVERSION], raw.e_flags};
    return raw.checkMagic() && raw.getFileClass() == llvm::ELF::ELFCLASS64 &&
           raw.getDataEncoding() == llvm::ELF::ELFDATA2LSB;
}

const char *elf_read(const void *bytes, size_t size, struct arena *arena, elf_file *file)
{
    static_assert(alignof(Section) == 1, "LLVM reads in place, at any address");
    *file = {};
    if (!elf_read_header(bytes, size, &file->header))
        return "it has no 64-bit little-endian ELF header";
    llvm::Expected<File> elf = File::create({static_cast<const char *>(bytes), size});
    if (!elf)
        return arena_strdup(arena, llvm::toString(elf.takeError()).c_str());
    return Reader(*elf, arena, *file).read();
}

const elf_section *elf_find_section(const elf_file *file, const char *name)
{
    for (unsigned i = 1; i < file->section_count; i++)
        if (strcmp(file->sections[i].name, name) == 0)
            return &file->sections[i];
    return nullptr;
}

const elf_note *elf_find_note(const elf_file *file, const char *owner, uint32_t type)
{
    for (const elf_note &note : llvm::ArrayRef(file->notes.items, file->notes.count))
        if (note.type == type && strcmp(note.owner, owner) == 0)
            return &note;
    return nullptr;
}
