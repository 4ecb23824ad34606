/* A build tool that splits the library's bitcode into the archive of archive.h. */
#include "builtins/archive.h"
#include "ir/llvm_helpers.h"
#include "ir/mangle.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef LIST(const char *) name_list;

_Noreturn static void fail(const char *problem, const char *subject)
{
    (void)fprintf(stderr, "pack-builtins: error: %s: %s\n", problem, subject);
    exit(EXIT_FAILURE);
}

static LLVMModuleRef open_lazily(LLVMContextRef context, LLVMMemoryBufferRef bitcode)
{
    LLVMMemoryBufferRef view = LLVMCreateMemoryBufferWithMemoryRange(
        LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode), "", false);
    LLVMModuleRef module = NULL;
    if (LLVMGetBitcodeModuleInContext2(context, view, &module))
        fail("cannot read", "the library's bitcode");
    return module;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static name_list exported_names(struct arena *arena, LLVMModuleRef library)
{
    name_list names = {0};
    IR_EACH_FUNCTION (function, library) {
        if (!LLVMIsDeclaration(function) && ir_name_starts_with(function, "_Z") &&
            LLVMGetLinkage(function) == LLVMExternalLinkage)
            LIST_PUSH(arena, names, arena_strdup(arena, ir_name(function)));
    }
    if (names.count == 0)
        fail("no built-ins", "the library's bitcode");
    qsort((void *)names.items, names.count, sizeof(*names.items), compare_names);
    return names;
}

/* The linker copies a linkonce definition only if something needs it, and only once. */
static void link_only_on_demand(LLVMModuleRef module)
{
    IR_EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function))
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    }
    for (LLVMValueRef table = LLVMGetFirstGlobal(module); table; table = LLVMGetNextGlobal(table))
        LLVMSetLinkage(table, LLVMLinkOnceODRLinkage);
}

/* Returns the bitcode of `names` and all that they use. */
static LLVMMemoryBufferRef extract(LLVMMemoryBufferRef bitcode, const char **names, unsigned count)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, true);
    LLVMModuleRef library = open_lazily(context, bitcode);
    LLVMModuleRef piece = LLVMModuleCreateWithNameInContext("", context);
    link_only_on_demand(library);
    for (unsigned i = 0; i < count; i++)
        LLVMSetLinkage(LLVMGetNamedFunction(library, names[i]), LLVMExternalLinkage);
    if (LLVMLinkModules2(piece, library))
        fail("cannot extract", names[0]);
    link_only_on_demand(piece);
    LLVMMemoryBufferRef result = LLVMWriteBitcodeToMemoryBuffer(piece);
    LLVMContextDispose(context);
    return result;
}

/* Counts the overloads of one built-in that start at `first`. Sorting has put them together. */
static unsigned count_overloads(struct arena *arena, name_list names, unsigned first)
{
    const char *name = ir_unmangled_name(arena, names.items[first]);
    unsigned end = first + 1;
    while (end < names.count && strcmp(ir_unmangled_name(arena, names.items[end]), name) == 0)
        end++;
    return end - first;
}

static struct text make_archive(struct arena *arena, LLVMMemoryBufferRef bitcode, name_list names)
{
    size_t index_size = sizeof(struct archive) + names.count * sizeof(struct archive_entry);
    struct archive *index = arena_alloc(arena, 1, index_size);
    struct text archive = {0};
    text_append(&archive, index, index_size);

    index->count = names.count;
    for (unsigned first = 0; first < names.count;) {
        unsigned count = count_overloads(arena, names, first);
        LLVMMemoryBufferRef piece = extract(bitcode, names.items + first, count);
        for (unsigned i = first; i < first + count; i++) {
            index->entries[i].module = (uint32_t)archive.length;
            index->entries[i].module_size = (uint32_t)LLVMGetBufferSize(piece);
        }
        text_append(&archive, LLVMGetBufferStart(piece), LLVMGetBufferSize(piece));
        LLVMDisposeMemoryBuffer(piece);
        first += count;
    }
    for (unsigned i = 0; i < names.count; i++) {
        index->entries[i].name = (uint32_t)archive.length;
        text_append(&archive, names.items[i], strlen(names.items[i]) + 1);
    }
    memcpy(archive.bytes, index, index_size);
    return archive;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        fail("usage", "pack-builtins LIBRARY.bc ARCHIVE");
    LLVMMemoryBufferRef bitcode = NULL;
    char *why = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(argv[1], &bitcode, &why))
        fail(why, argv[1]);

    struct arena arena = {0};
    LLVMContextRef context = LLVMContextCreate();
    name_list names = exported_names(&arena, open_lazily(context, bitcode));
    struct text archive = make_archive(&arena, bitcode, names);

    FILE *file = fopen(argv[2], "wb");
    if (!file || fwrite(archive.bytes, 1, archive.length, file) != archive.length || fclose(file))
        fail("cannot write", argv[2]);

    text_free(&archive);
    LLVMContextDispose(context);
    LLVMDisposeMemoryBuffer(bitcode);
    arena_free(&arena);
    return EXIT_SUCCESS;
}
