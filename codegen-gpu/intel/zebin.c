#include "codegen-gpu/intel/zebin.h"

#include "ir/elf/read.h"
#include "targets/intel.h"

#include <string.h>

#define MACHINE_INTEL_GRAPHICS 205

enum note {
    NOTE_PRODUCT = 1,
    NOTE_TARGET = 3, /* its second byte has the lowest revision */
    NOTE_VERSION = 6 /* older compilers leave it out */
};

static uint32_t read_note(const struct elf_file *elf, enum note type)
{
    const struct elf_note *note = elf_find_note(elf, "IntelGT", type);
    uint32_t value = 0;
    if (note && note->size >= sizeof value)
        memcpy(&value, note->bytes, sizeof value);
    return value;
}

static struct intel_bytes contents(const struct elf_section *section)
{
    return (struct intel_bytes){(const char *)section->bytes, section->size};
}

/* A section is padded for the instruction prefetcher, and its symbols say where the code ends. */
static struct intel_bytes without_padding(const struct elf_file *elf,
                                          const struct elf_section *section)
{
    uint64_t end = 0;
    for (unsigned i = 0; i < elf->symbols.count; i++) {
        const struct elf_symbol *symbol = &elf->symbols.items[i];
        if (symbol->section == section - elf->sections && symbol->address + symbol->size > end)
            end = symbol->address + symbol->size;
    }
    struct intel_bytes code = contents(section);
    if (end && end < code.size)
        code.size = end;
    return code;
}

bool intel_is_zebin(struct intel_bytes file)
{
    struct elf_header header;
    return elf_read_header(file.start, file.size, &header) &&
           header.machine == MACHINE_INTEL_GRAPHICS;
}

const char *intel_read_zebin(struct intel_bytes file, struct arena *arena,
                             struct intel_program *program)
{
    *program = (struct intel_program){0};
    if (!intel_is_zebin(file))
        return "its ELF header is damaged";
    struct elf_file elf;
    const char *damage = elf_read(file.start, file.size, arena, &elf);
    if (damage)
        return arena_format(arena, "it is damaged or cut short: %s", damage);

    program->arch = intel_arch_of_version(read_note(&elf, NOTE_VERSION));
    if (!program->arch)
        program->arch = intel_arch_of_family(read_note(&elf, NOTE_PRODUCT),
                                             read_note(&elf, NOTE_TARGET) >> 8 & 31);
    if (!program->arch)
        return "it is for an architecture that ioc does not know";
    /* A program with no kernels has neither a description nor symbols. */
    const struct elf_section *yaml = elf_find_section(&elf, ".ze_info");
    if (yaml ? !yaml->bytes || !intel_read_ze_info(contents(yaml), arena, program)
             : elf.symbols.count > 0)
        return "its description of the kernels is damaged";

    for (unsigned i = 0; i < program->kernels.count; i++) {
        struct intel_kernel *kernel = &program->kernels.items[i];
        const struct elf_section *code =
            elf_find_section(&elf, arena_format(arena, ".text.%s", kernel->report.name));
        if (!code || !code->bytes)
            return "a kernel has no code";
        kernel->code = without_padding(&elf, code);
    }
    return NULL;
}
