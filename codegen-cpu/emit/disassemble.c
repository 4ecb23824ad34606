#include "codegen-cpu/emit/disassemble.h"

#include "codegen-cpu/target.h"

#include <elf.h>
#include <inttypes.h>
#include <llvm-c/Disassembler.h>
#include <string.h>

struct image {
    const unsigned char *bytes;
    size_t size;
    Elf64_Ehdr header;
};

static bool holds(const struct image *image, uint64_t offset, uint64_t size)
{
    return offset <= image->size && size <= image->size - offset;
}

/* Copies, since the image may lie at any address. */
static bool read_at(const struct image *image, uint64_t offset, void *result, size_t size)
{
    if (!holds(image, offset, size))
        return false;
    memcpy(result, image->bytes + offset, size);
    return true;
}

static bool read_section(const struct image *image, unsigned index, Elf64_Shdr *section)
{
    return index < image->header.e_shnum &&
           read_at(image, image->header.e_shoff + index * sizeof *section, section,
                   sizeof *section) &&
           holds(image, section->sh_offset, section->sh_size);
}

static void list_code(LLVMDisasmContextRef disassembler, const unsigned char *code, uint64_t size,
                      uint64_t address, struct text *result)
{
    for (uint64_t done = 0; done < size;) {
        char line[256];
        size_t length = LLVMDisasmInstruction(disassembler, (uint8_t *)code + done, size - done,
                                              address + done, line, sizeof line);
        text_format(result, "%8" PRIx64 ":", address + done);
        if (length)
            text_format(result, "%s\n", line);
        else
            text_format(result, "\t.byte\t%#x\n", code[done]);
        done += length ? length : 1;
    }
}

static bool list_function(const struct image *image, LLVMDisasmContextRef disassembler,
                          const Elf64_Sym *symbol, const Elf64_Shdr *names, struct text *result)
{
    Elf64_Shdr section;
    if (!read_section(image, symbol->st_shndx, &section) || symbol->st_name >= names->sh_size)
        return false;
    uint64_t offset = section.sh_offset + (symbol->st_value - section.sh_addr);
    if (!holds(image, offset, symbol->st_size))
        return false;
    const char *name = (const char *)image->bytes + names->sh_offset + symbol->st_name;
    text_format(result, "\n%.*s:\n", (int)strnlen(name, names->sh_size - symbol->st_name), name);
    list_code(disassembler, image->bytes + offset, symbol->st_size, symbol->st_value, result);
    return true;
}

static bool list_functions(const struct image *image, LLVMDisasmContextRef disassembler,
                           struct text *result)
{
    Elf64_Shdr table = {0}, names;
    unsigned index = 0;
    while (!read_section(image, index, &table) || table.sh_type != SHT_SYMTAB)
        if (++index >= image->header.e_shnum)
            return false;
    if (!read_section(image, table.sh_link, &names))
        return false;
    for (uint64_t i = 0; i < table.sh_size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        if (!read_at(image, table.sh_offset + i * sizeof symbol, &symbol, sizeof symbol))
            return false;
        if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size &&
            !list_function(image, disassembler, &symbol, &names, result))
            return false;
    }
    return true;
}

/* Knows no symbol, but its presence makes LLVM print a branch's target as an address. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the type is LLVM's. */
static const char *look_up_symbol(void *user, uint64_t value, uint64_t *type, uint64_t address,
                                  const char **name)
{
    (void)user, (void)value, (void)address;
    *type = LLVMDisassembler_ReferenceType_InOut_None;
    *name = NULL;
    return NULL;
}

/* Returns NULL if the image is for no processor of ours. */
static LLVMDisasmContextRef create_disassembler(const struct image *image)
{
    cpu_register_targets();
    for (enum cpu_isa isa = CPU_ISA_SSE42; isa < CPU_ISA_COUNT; isa++) {
        const struct cpu_system *system = cpu_target_of(isa)->system;
        if (system->family->elf_machine == image->header.e_machine)
            return LLVMCreateDisasm(system->triple, NULL, 0, NULL, look_up_symbol);
    }
    return NULL;
}

bool cpu_disassemble(const void *bytes, size_t size, struct text *result, struct diag *diag)
{
    struct image image = {.bytes = bytes, .size = size};
    bool is_elf = read_at(&image, 0, &image.header, sizeof image.header) &&
                  memcmp(image.header.e_ident, ELFMAG, SELFMAG) == 0;
    LLVMDisasmContextRef disassembler = is_elf ? create_disassembler(&image) : NULL;
    bool ok = disassembler && list_functions(&image, disassembler, result);
    if (!ok)
        diag_error(diag, NOWHERE, "a CPU slice is not a sound x86-64 or AArch64 shared object");
    if (disassembler)
        LLVMDisasmDispose(disassembler);
    return ok;
}
