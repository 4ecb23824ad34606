/* Link a slice's code into a shared object, with no file on disk and none of the host's. */
#include "codegen-cpu/emit/emit.h"
#include "codegen-cpu/target.h"
#include "container/cpu_abi.h"
#include "container/cpu_enqueue.h"
#include "ir/elf/link.h"
#include "ir/elf/read.h"
#include "support/arena.h"

#include "codegen-cpu/emit/windows.h"

#include <elf.h>
#include <llvm-c/Core.h>
#include <string.h>

/* A slice may import only these, which every system of its kind has. */
static const char *const c_symbols[] = {"bcmp",   "fflush", "flockfile", "fprintf", "funlockfile",
                                        "memchr", "memcmp", "memcpy",    "memmove", "memset",
                                        "stdout", "strlen", NULL};
/* LLVM calls these for operations that the processor lacks. Each also has a form for floats. */
static const char *const c_maths[] = {
    "acos",   "asin",   "atan",  "atan2",     "cbrt",    "ceil",  "copysign", "cos",
    "cosh",   "exp",    "exp2",  "fabs",      "floor",   "fma",   "fmax",     "fmin",
    "fmod",   "frexp",  "ldexp", "llrint",    "llround", "log",   "log10",    "log2",
    "lrint",  "lround", "modf",  "nearbyint", "pow",     "rint",  "round",    "sin",
    "sincos", "sinh",   "sqrt",  "tan",       "tanh",    "trunc", NULL};
static const char *const gnu_maths[] = {"exp10", "roundeven", NULL};

/* Whether `name` is one of `names`, alone or followed by `suffix`. */
static bool is_among(const char *name, const char *const *names, const char *suffix)
{
    for (; *names; names++) {
        size_t length = strlen(*names);
        if (strncmp(name, *names, length) == 0 &&
            (!name[length] || strcmp(name + length, suffix) == 0))
            return true;
    }
    return false;
}

bool cpu_may_import(const struct cpu_system *system, const char *name)
{
    return is_among(name, c_symbols, "") || is_among(name, c_maths, "f") ||
           (system->has_gnu_maths && is_among(name, gnu_maths, "f"));
}

static bool defines(const struct elf_file *file, const char *name)
{
    for (unsigned i = 1; i < file->symbols.count; i++)
        if (file->symbols.items[i].section != SHN_UNDEF &&
            strcmp(file->symbols.items[i].name, name) == 0)
            return true;
    return false;
}

/* A hidden symbol is another share's. So is a constant that is not marked as hidden, because its
 * value was in view: see ir_read_share(). */
static bool is_import(const struct elf_symbol *symbol, const struct elf_file *files, unsigned count)
{
    bool is_ours = symbol->section != SHN_UNDEF || ELF64_ST_VISIBILITY(symbol->other) == STV_HIDDEN;
    for (unsigned i = 0; !is_ours && i < count; i++)
        is_ours = defines(&files[i], symbol->name);
    return !is_ours;
}

static bool is_export(const struct elf_symbol *symbol)
{
    return symbol->section != SHN_UNDEF && ELF64_ST_VISIBILITY(symbol->other) != STV_HIDDEN &&
           (strncmp(symbol->name, CPU_KERNEL_PREFIX, strlen(CPU_KERNEL_PREFIX)) == 0 ||
            strcmp(symbol->name, CPU_PROGRAM_SYMBOL) == 0 ||
            strcmp(symbol->name, CPU_HOST_SYMBOL) == 0);
}

/* Lists the objects' imports and exports. An import that the C library lacks, such as a routine for
 * 128-bit division, would otherwise fail only when the program is loaded. */
static bool list_symbols(const struct cpu_system *system, const LLVMMemoryBufferRef *objects,
                         unsigned count, struct cpu_symbols *symbols, struct arena *arena,
                         struct diag *diag)
{
    struct elf_file *files = ARENA_NEW(arena, struct elf_file, count);
    unsigned errors = diag->errors;
    for (unsigned i = 0; i < count; i++) {
        const char *why = (system->is_windows ? coff_read : elf_read)(
            LLVMGetBufferStart(objects[i]), LLVMGetBufferSize(objects[i]), arena, &files[i]);
        if (why)
            diag_error(diag, NOWHERE, "cannot read the generated code: %s", why);
    }
    for (const struct elf_file *file = files; diag->errors == errors && file < files + count;
         file++) {
        for (unsigned i = 1; i < file->symbols.count; i++) {
            const struct elf_symbol *symbol = &file->symbols.items[i];
            if (system->is_windows && is_export(symbol))
                LIST_PUSH(arena, symbols->exports, symbol->name);
            if (!is_import(symbol, files, count) ||
                (system->is_windows && strcmp(symbol->name, CPU_STACK_PROBE) == 0))
                continue;
            LIST_PUSH(arena, symbols->imports, symbol->name);
            if (!cpu_may_import(system, symbol->name))
                diag_error(diag, NOWHERE, "the program needs '%s', which the CPU device lacks",
                           symbol->name);
        }
    }
    return diag->errors == errors;
}

/* The application may not have loaded the maths library, so a slice with imports must name it.
 * Linking to an empty library of that name does so, and keeps the host's copy out of the bytes. */
static bool make_library_stub(const struct cpu_system *system, struct text *stub, struct diag *diag)
{
    const char *const options[] = {system->family->linker_emulation, "-soname",
                                   system->maths_library, NULL};
    return elf_link_shared(options, NULL, 0, stub, diag);
}

static bool link_objects(const struct cpu_system *system, const LLVMMemoryBufferRef *objects,
                         unsigned count, const struct text *library, bool debug_info,
                         struct text *result, struct diag *diag)
{
    const char *strip = debug_info ? NULL : "--strip-debug";
    /* Relaxing would change instructions that the listing shows. */
    const char *const options[] = {system->family->linker_emulation,
                                   "-Bsymbolic",
                                   "--eh-frame-hdr",
                                   "-znoexecstack",
                                   "-znow",
                                   "--no-relax",
                                   strip,
                                   NULL};
    const char *const for_windows[] = {"-machine:x64",
                                       "-lldmingw",
                                       "-noentry",
                                       "-nodefaultlib",
                                       "-exclude-all-symbols",
                                       "-auto-import:no",
                                       "-runtime-pseudo-reloc:no",
                                       "-timestamp:0",
                                       "-build-id:no",
                                       debug_info ? "-debug:dwarf" : "-debug:nodwarf,symtab",
                                       NULL};
    struct arena arena = {0};
    struct elf_input *inputs = ARENA_NEW(&arena, struct elf_input, count + 1);
    for (unsigned i = 0; i < count; i++)
        inputs[i] =
            (struct elf_input){LLVMGetBufferStart(objects[i]), LLVMGetBufferSize(objects[i])};
    inputs[count] = (struct elf_input){library->bytes, library->length};
    count += library->length != 0;
    bool ok = system->is_windows ? coff_link_shared(for_windows, inputs, count, result, diag)
                                 : elf_link_shared(options, inputs, count, result, diag);
    arena_free(&arena);
    return ok;
}

bool cpu_link_objects(const LLVMMemoryBufferRef *objects, unsigned count,
                      const struct cpu_options *options, struct text *result, struct diag *diag)
{
    const struct cpu_system *system = cpu_target_of(options->isa)->system;
    struct arena arena = {0};
    struct cpu_symbols symbols = {0};
    struct text library = {0};
    bool ok = list_symbols(system, objects, count, &symbols, &arena, diag);
    if (ok && system->is_windows)
        ok = cpu_make_windows_glue(&symbols, options, &library, diag);
    else if (ok && symbols.imports.count)
        ok = make_library_stub(system, &library, diag);
    ok = ok && link_objects(system, objects, count, &library, options->debug_info, result, diag);
    arena_free(&arena);
    text_free(&library);
    return ok;
}
