#include "codegen-cpu/emit/disassemble.h"

#include "codegen-cpu/target.h"
#include "ir/elf/read.h"

#include <inttypes.h>
#include <llvm-c/Disassembler.h>
#include <string.h>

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

/* Returns what is wrong, or NULL. */
static const char *list_functions(struct elf_symbols symbols, LLVMDisasmContextRef disassembler,
                                  struct text *result)
{
    for (unsigned i = 0; i < symbols.count; i++) {
        const struct elf_symbol *symbol = &symbols.items[i];
        if (!symbol->is_function || !symbol->size)
            continue;
        if (!symbol->bytes)
            return "a function lies outside its section";
        text_format(result, "\n%s:\n", symbol->name);
        list_code(disassembler, symbol->bytes, symbol->size, symbol->address, result);
    }
    return symbols.count ? NULL : "it has no symbols";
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

/* Returns NULL for a processor that is not one of ours. */
static LLVMDisasmContextRef create_disassembler(unsigned machine)
{
    cpu_register_targets();
    for (enum cpu_isa isa = CPU_ISA_SSE42; isa < CPU_ISA_COUNT; isa++) {
        const struct cpu_system *system = cpu_target_of(isa)->system;
        if (system->family->elf_machine == machine)
            return LLVMCreateDisasm(system->triple, NULL, 0, NULL, look_up_symbol);
    }
    return NULL;
}

bool cpu_disassemble(const void *bytes, size_t size, struct text *result, struct diag *diag)
{
    struct arena arena = {0};
    struct elf_file file;
    bool is_for_windows = size >= 2 && memcmp(bytes, "MZ", 2) == 0;
    const char *problem = (is_for_windows ? coff_read : elf_read)(bytes, size, &arena, &file);
    LLVMDisasmContextRef disassembler = problem ? NULL : create_disassembler(file.header.machine);
    if (disassembler) {
        problem = list_functions(file.symbols, disassembler, result);
        LLVMDisasmDispose(disassembler);
    } else if (!problem) {
        problem = "it is for another processor";
    }
    if (problem)
        diag_error(diag, NOWHERE, "a CPU slice is not a sound x86-64 or AArch64 shared object: %s",
                   problem);
    arena_free(&arena);
    return !problem;
}
