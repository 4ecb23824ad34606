/* Link a slice's code into a shared object, with no file on disk and none of the host's. */
#include "codegen-cpu/emit/emit.h"
#include "ir/elf/link.h"
#include "support/arena.h"

#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <llvm-c/Object.h>

#define MATHS_LIBRARY "libm.so.6"
#define EMULATION "-melf_x86_64"

/* Counts the object's imports. One that the C library lacks, such as a routine for 128-bit
 * division, would otherwise fail only when the program is loaded. */
static bool check_imports(LLVMMemoryBufferRef object, unsigned *count, struct diag *diag)
{
    char *why = NULL;
    LLVMBinaryRef binary = LLVMCreateBinary(object, NULL, &why);
    if (!binary) {
        diag_error(diag, NOWHERE, "cannot read the generated code: %s", why);
        LLVMDisposeMessage(why);
        return false;
    }
    unsigned errors = diag->errors;
    void *library = dlopen(MATHS_LIBRARY, RTLD_LAZY);
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    /* The first symbol names the source file, and is in no section either. */
    for (bool first = true; symbol && !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol);
         LLVMMoveToNextSymbol(symbol), first = false) {
        LLVMMoveToContainingSection(section, symbol);
        if (first || !LLVMObjectFileIsSectionIteratorAtEnd(binary, section))
            continue;
        const char *name = LLVMGetSymbolName(symbol);
        ++*count;
        if (library && !dlsym(library, name))
            diag_error(diag, NOWHERE, "the program needs '%s', which the CPU device lacks", name);
    }
    LLVMDisposeSymbolIterator(symbol);
    LLVMDisposeSectionIterator(section);
    if (library)
        dlclose(library);
    LLVMDisposeBinary(binary);
    return diag->errors == errors;
}

/* The application may not have loaded the maths library, so a slice with imports must name it.
 * Linking to an empty library of that name does so, and keeps the host's copy out of the bytes. */
static bool make_library_stub(struct text *stub, struct diag *diag)
{
    const char *const options[] = {EMULATION, "-soname", MATHS_LIBRARY, NULL};
    return elf_link_shared(options, NULL, 0, stub, diag);
}

static bool link_objects(const LLVMMemoryBufferRef *objects, unsigned count,
                         const struct text *library, bool debug_info, struct text *result,
                         struct diag *diag)
{
    const char *strip = debug_info ? NULL : "--strip-debug";
    /* Relaxing would change instructions that the listing shows. */
    const char *const options[] = {EMULATION,       "-Bsymbolic", "--eh-frame-hdr",
                                   "-znoexecstack", "-znow",      "--no-relax",
                                   strip,           NULL};
    struct arena arena = {0};
    struct elf_input *inputs = ARENA_NEW(&arena, struct elf_input, count + 1);
    for (unsigned i = 0; i < count; i++)
        inputs[i] =
            (struct elf_input){LLVMGetBufferStart(objects[i]), LLVMGetBufferSize(objects[i])};
    inputs[count] = (struct elf_input){library->bytes, library->length};
    bool ok = elf_link_shared(options, inputs, count + (library->length != 0), result, diag);
    arena_free(&arena);
    return ok;
}

bool cpu_link_objects(const LLVMMemoryBufferRef *objects, unsigned count, bool debug_info,
                      struct text *result, struct diag *diag)
{
    unsigned imports = 0;
    for (unsigned i = 0; i < count; i++)
        if (!check_imports(objects[i], &imports, diag))
            return false;
    struct text library = {0};
    bool ok = (!imports || make_library_stub(&library, diag)) &&
              link_objects(objects, count, &library, debug_info, result, diag);
    text_free(&library);
    return ok;
}
