/* Follows the System V gABI, chapter 5. A library takes two mappings: all that is not writable, and
 * then all that is. */
#include "runtime-loader/system/linux/own_loader.h"

#include "runtime-loader/system/linux/announce.h"

#include <dlfcn.h>
#include <elf.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __aarch64__
enum {
    MACHINE = EM_AARCH64,
    RELATIVE = R_AARCH64_RELATIVE,
    ABSOLUTE = R_AARCH64_ABS64,
    DATA_SLOT = R_AARCH64_GLOB_DAT,
    CALL_SLOT = R_AARCH64_JUMP_SLOT
};
#else
enum {
    MACHINE = EM_X86_64,
    RELATIVE = R_X86_64_RELATIVE,
    ABSOLUTE = R_X86_64_64,
    DATA_SLOT = R_X86_64_GLOB_DAT,
    CALL_SLOT = R_X86_64_JUMP_SLOT
};
#endif

/* The entries of the dynamic section that are acted on, or that ask for nothing. */
static const Elf64_Sxword known_tags[] = {
    DT_NEEDED,   DT_HASH,       DT_SYMTAB,       DT_STRTAB,  DT_RELA,    DT_RELASZ,  DT_JMPREL,
    DT_PLTRELSZ, DT_INIT_ARRAY, DT_INIT_ARRAYSZ, DT_SYMENT,  DT_STRSZ,   DT_RELAENT, DT_RELACOUNT,
    DT_PLTGOT,   DT_PLTREL,     DT_FLAGS,        DT_FLAGS_1, DT_GNU_HASH};

/* The addresses are the library's own, which start from zero. */
struct layout {
    const Elf64_Phdr *segments;
    size_t segment_count;
    uint64_t alignment, fixed_end, writable_start, end;
    uint64_t dynamic, frame_header;
};

struct own_library {
    char *mapping, *base;
    size_t mapped_size;
    uint64_t tags[DT_INIT_ARRAYSZ + 1]; /* the value of each entry, or zero */
    void *needed;                       /* the one library that it may name */
    struct announcement *announcement;
};

static uint64_t round_up(uint64_t value, uint64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

static bool add_to_layout(struct layout *layout, const Elf64_Phdr *segment, size_t file_size)
{
    if (segment->p_type == PT_DYNAMIC)
        layout->dynamic = segment->p_vaddr;
    if (segment->p_type == PT_GNU_EH_FRAME)
        layout->frame_header = segment->p_vaddr;
    if (segment->p_type != PT_LOAD)
        return segment->p_type != PT_TLS;

    uint64_t start = segment->p_vaddr, end = start + segment->p_memsz;
    if (start < layout->end || end < start || end > UINT32_MAX || segment->p_align > UINT32_MAX ||
        segment->p_filesz > segment->p_memsz || segment->p_offset > file_size ||
        segment->p_filesz > file_size - segment->p_offset)
        return false;
    layout->end = end;
    if (segment->p_align > layout->alignment)
        layout->alignment = segment->p_align;
    if (!(segment->p_flags & PF_W))
        layout->fixed_end = round_up(end, (uint64_t)getpagesize());
    else if (!layout->writable_start)
        layout->writable_start = start;
    return true;
}

static bool read_layout(const struct container_slice *slice, struct layout *layout)
{
    const Elf64_Ehdr *header = slice->code;
    if (slice->code_size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_type != ET_DYN ||
        header->e_machine != MACHINE || header->e_phoff != sizeof *header ||
        header->e_phnum > (slice->code_size - sizeof *header) / sizeof(Elf64_Phdr))
        return false;
    *layout = (struct layout){.segments = (const Elf64_Phdr *)(header + 1),
                              .segment_count = header->e_phnum,
                              .alignment = (uint64_t)getpagesize()};
    for (size_t i = 0; i < layout->segment_count; i++) {
        if (!add_to_layout(layout, &layout->segments[i], slice->code_size))
            return false;
    }
    return layout->fixed_end && layout->fixed_end <= layout->writable_start &&
           layout->writable_start <= layout->dynamic && layout->dynamic < layout->end;
}

static bool copy_segments(struct own_library *library, const struct layout *layout,
                          const char *file)
{
    size_t size = layout->end + layout->alignment - (size_t)getpagesize();
    char *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    library->mapping = mapping;
    library->mapped_size = size;
    library->base =
        mapping + (round_up((uintptr_t)mapping, layout->alignment) - (uintptr_t)mapping);
    for (size_t i = 0; i < layout->segment_count; i++) {
        const Elf64_Phdr *segment = &layout->segments[i];
        if (segment->p_type == PT_LOAD)
            memcpy(library->base + segment->p_vaddr, file + segment->p_offset, segment->p_filesz);
    }
    return true;
}

static bool is_known(Elf64_Sxword tag)
{
    for (size_t i = 0; i < sizeof known_tags / sizeof known_tags[0]; i++) {
        if (known_tags[i] == tag)
            return true;
    }
    return false;
}

static const void *table_of(const struct own_library *library, unsigned tag)
{
    return library->base + library->tags[tag];
}

static const char *string_at(const struct own_library *library, uint64_t offset)
{
    return (const char *)table_of(library, DT_STRTAB) + offset;
}

static bool read_tags(struct own_library *library, const Elf64_Dyn *entry)
{
    uint64_t *tags = library->tags;
    for (; entry->d_tag != DT_NULL; entry++) {
        if (!is_known(entry->d_tag) || (entry->d_tag == DT_NEEDED && tags[DT_NEEDED]))
            return false;
        if (entry->d_tag <= DT_INIT_ARRAYSZ)
            tags[entry->d_tag] = entry->d_un.d_val;
    }
    if (tags[DT_NEEDED])
        library->needed = dlopen(string_at(library, tags[DT_NEEDED]), RTLD_NOW | RTLD_LOCAL);
    return tags[DT_HASH] && (library->needed || !tags[DT_NEEDED]);
}

/* The application's definition comes first: it may hold the only live copy of `stdout`. */
static char *resolve(const struct own_library *library, size_t index)
{
    const Elf64_Sym *symbol = (const Elf64_Sym *)table_of(library, DT_SYMTAB) + index;
    if (symbol->st_shndx != SHN_UNDEF)
        return library->base + symbol->st_value;
    const char *name = string_at(library, symbol->st_name);
    char *address = dlsym(RTLD_DEFAULT, name);
    return address || !library->needed ? address : dlsym(library->needed, name);
}

static bool relocate(const struct own_library *library, unsigned table_tag, unsigned size_tag)
{
    const Elf64_Rela *table = table_of(library, table_tag);
    for (size_t i = 0; i < library->tags[size_tag] / sizeof *table; i++) {
        uint64_t type = ELF64_R_TYPE(table[i].r_info);
        char *value = type == RELATIVE ? library->base : NULL;
        if (type == ABSOLUTE || type == DATA_SLOT || type == CALL_SLOT)
            value = resolve(library, ELF64_R_SYM(table[i].r_info));
        if (!value)
            return false;
        value += table[i].r_addend;
        memcpy(library->base + table[i].r_offset, &value, sizeof value);
    }
    return true;
}

static bool make_executable(const struct own_library *library, const struct layout *layout)
{
    char *end = library->base + layout->fixed_end;
    __builtin___clear_cache(library->base, end);
    return mprotect(library->mapping, (size_t)(end - library->mapping), PROT_READ | PROT_EXEC) == 0;
}

/* C++ for OpenCL has them. */
static void run_constructors(const struct own_library *library)
{
    void (*const *constructors)(void) = table_of(library, DT_INIT_ARRAY);
    for (size_t i = 0; i < library->tags[DT_INIT_ARRAYSZ] / sizeof *constructors; i++)
        constructors[i]();
}

struct own_library *own_library_open(const struct container_slice *slice)
{
    struct layout layout;
    struct own_library *library = read_layout(slice, &layout) ? calloc(1, sizeof *library) : NULL;
    if (!library)
        return NULL;
    if (copy_segments(library, &layout, slice->code) &&
        read_tags(library, (const Elf64_Dyn *)(library->base + layout.dynamic)) &&
        relocate(library, DT_RELA, DT_RELASZ) && relocate(library, DT_JMPREL, DT_PLTRELSZ) &&
        make_executable(library, &layout))
        library->announcement = announce(slice, library->base, layout.frame_header);
    if (!library->announcement) {
        own_library_close(library);
        return NULL;
    }
    run_constructors(library);
    return library;
}

void own_library_close(struct own_library *library)
{
    if (library->announcement)
        announce_withdraw(library->announcement);
    if (library->mapping)
        munmap(library->mapping, library->mapped_size);
    if (library->needed)
        dlclose(library->needed);
    free(library);
}

static uint32_t hash_of(const char *name)
{
    uint32_t hash = 0;
    for (; *name; name++) {
        hash = (hash << 4) + (unsigned char)*name;
        hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
    return hash;
}

void *own_library_symbol(const struct own_library *library, const char *name)
{
    const Elf64_Sym *symbols = table_of(library, DT_SYMTAB);
    const uint32_t *counts = table_of(library, DT_HASH);
    const uint32_t *buckets = counts + 2, *chains = buckets + counts[0];
    for (uint32_t i = buckets[hash_of(name) % counts[0]]; i != STN_UNDEF; i = chains[i]) {
        if (symbols[i].st_shndx != SHN_UNDEF &&
            strcmp(string_at(library, symbols[i].st_name), name) == 0)
            return library->base + symbols[i].st_value;
    }
    return NULL;
}
