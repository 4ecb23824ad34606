/* Link a slice's code into a shared object, with no file on disk and none of the host's. */
#include "codegen-cpu/emit/emit.h"
#include "codegen-cpu/emit/generate.h"
#include "codegen-cpu/emit/lld_bridge.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <llvm-c/Core.h>
#include <llvm-c/Object.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MATHS_LIBRARY "libm.so.6"
#define EMPTY_INPUT "/dev/null"

/* LLD opens its files by name. */
struct memory_file {
    int fd;
    char path[32];
};

static bool memory_file_open(struct memory_file *file, const char *bytes, size_t size,
                             struct diag *diag)
{
    file->fd = memfd_create("ioc", MFD_CLOEXEC);
    (void)snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", file->fd);
    bool ok = file->fd >= 0;
    for (size_t done = 0; ok && done < size;) {
        ssize_t count = write(file->fd, bytes + done, size - done);
        ok = count > 0;
        done += (size_t)count;
    }
    if (!ok)
        diag_error(diag, NOWHERE, "cannot pass a file to the linker: %s", strerror(errno));
    return ok;
}

static void memory_file_close(const struct memory_file *file)
{
    if (file->fd >= 0)
        close(file->fd);
}

struct reader {
    int fd;
    struct text *result;
};

static void *read_to_end(void *argument)
{
    struct reader *reader = argument;
    char block[1 << 16];
    for (;;) {
        ssize_t count = read(reader->fd, block, sizeof block);
        if (count > 0)
            text_append(reader->result, block, (size_t)count);
        else if (count == 0 || errno != EINTR)
            return NULL;
    }
}

static void report_link_error(void *diag, const char *message)
{
    diag_error(diag, NOWHERE, "cannot link the program: %s", message);
}

static bool link_to_pipe(const char *const *own_args, int fd, struct diag *diag)
{
    struct arena arena = {0};
    const char *const common_args[] = {"ld.lld",  "-melf_x86_64",
                                       "-shared", "--threads=1",
                                       "-o",      arena_format(&arena, "/proc/self/fd/%d", fd)};
    LIST(const char *) args = {0};
    for (size_t i = 0; i < COUNT_OF(common_args); i++)
        LIST_PUSH(&arena, args, common_args[i]);
    for (; *own_args; own_args++)
        LIST_PUSH(&arena, args, *own_args);
    bool ok = lld_bridge_link(args.items, args.count, report_link_error, diag);
    arena_free(&arena);
    return ok;
}

/* `args` ends with NULL. The output comes through a pipe, since LLD would try to replace any
 * regular file with a new one. */
static bool run_linker(const char *const *args, struct text *result, struct diag *diag)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        report_link_error(diag, strerror(errno));
        return false;
    }
    struct reader reader = {ends[0], result};
    pthread_t thread;
    int error = pthread_create(&thread, NULL, read_to_end, &reader);
    bool ok = !error && link_to_pipe(args, ends[1], diag);
    close(ends[1]);
    if (error)
        report_link_error(diag, strerror(error));
    else
        pthread_join(thread, NULL);
    close(ends[0]);
    return ok;
}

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
static bool open_library_stub(struct memory_file *file, struct diag *diag)
{
    const char *const args[] = {"-soname", MATHS_LIBRARY, EMPTY_INPUT, NULL};
    struct text stub = {0};
    bool ok =
        run_linker(args, &stub, diag) && memory_file_open(file, stub.bytes, stub.length, diag);
    text_free(&stub);
    return ok;
}

static bool link_files(const char *code, const char *library, bool debug_info, struct text *result,
                       struct diag *diag)
{
    const char *strip = debug_info ? NULL : "--strip-debug";
    /* Relaxing would change instructions that the listing shows. */
    const char *const args[] = {
        "-Bsymbolic", "--eh-frame-hdr", "-znoexecstack", "-znow", "--no-relax",
        code,         library,          strip,           NULL};
    return run_linker(args, result, diag);
}

bool cpu_emit_shared_object(LLVMModuleRef module, LLVMTargetMachineRef target, bool debug_info,
                            struct text *result, struct diag *diag)
{
    LLVMMemoryBufferRef object = cpu_generate(module, target, LLVMObjectFile, diag);
    if (!object)
        return false;

    struct memory_file code = {.fd = -1}, library = {.fd = -1};
    unsigned imports = 0;
    bool ok =
        check_imports(object, &imports, diag) &&
        memory_file_open(&code, LLVMGetBufferStart(object), LLVMGetBufferSize(object), diag) &&
        (!imports || open_library_stub(&library, diag)) &&
        link_files(code.path, imports ? library.path : EMPTY_INPUT, debug_info, result, diag);
    memory_file_close(&library);
    memory_file_close(&code);
    LLVMDisposeMemoryBuffer(object);
    return ok;
}
