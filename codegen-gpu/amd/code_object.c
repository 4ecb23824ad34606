#include "codegen-gpu/amd/code_object.h"

#include "codegen-gpu/amd/metadata.h"
#include "ir/elf/read.h"

#include <elf.h>
#include <string.h>

#define NOTE_OWNER "AMDGPU"

enum {
    OS_ABI_HSA = 64,
    ABI_VERSION_4 = 2, /* earlier metadata does not name the processor */
    NOTE_METADATA = 32
};

bool amd_is_code_object(struct amd_bytes file)
{
    struct elf_header header;
    return elf_read_header(file.start, file.size, &header) && header.os_abi == OS_ABI_HSA &&
           header.machine == EM_AMDGPU && header.type == ET_DYN;
}

static bool find_code(struct elf_symbols symbols, struct amd_kernel *kernel)
{
    for (unsigned i = 0; i < symbols.count; i++) {
        const struct elf_symbol *symbol = &symbols.items[i];
        if (symbol->is_function && symbol->bytes && strcmp(symbol->name, kernel->name) == 0) {
            kernel->address = symbol->address;
            kernel->code = (struct amd_bytes){symbol->bytes, symbol->size};
            return true;
        }
    }
    return false;
}

/* Returns what is wrong, or NULL. */
static const char *read_file(struct amd_bytes file, struct arena *arena,
                             struct amd_code_object *object)
{
    if (!amd_is_code_object(file))
        return "its ELF header is damaged";
    struct elf_file elf;
    const char *damage = elf_read(file.start, file.size, arena, &elf);
    if (elf.header.abi_version < ABI_VERSION_4)
        return "its format is older than version 4";
    if (damage)
        return arena_format(arena, "it is damaged or cut short: %s", damage);
    const struct elf_note *note = elf_find_note(&elf, NOTE_OWNER, NOTE_METADATA);
    if (!note || !amd_read_metadata((struct amd_bytes){note->bytes, note->size}, arena, object))
        return "its metadata is damaged";
    for (unsigned i = 0; i < object->kernels.count; i++)
        if (!find_code(elf.dynamic_symbols, &object->kernels.items[i]))
            return arena_format(arena, "it has no code for kernel '%s'",
                                object->kernels.items[i].name);
    return NULL;
}

bool amd_read_code_object(struct amd_bytes file, struct arena *arena,
                          struct amd_code_object *object, struct diag *diag)
{
    *object = (struct amd_code_object){0};
    const char *problem = read_file(file, arena, object);
    if (problem)
        diag_error(diag, NOWHERE, "cannot read the AMD code object: %s", problem);
    return !problem;
}
