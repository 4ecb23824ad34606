/* A debugger is told as "JIT Compilation Interface" in gdb's manual describes, which fixes the two
 * reserved names and their layouts. The unwinder is libgcc's, which backtrace() and C++ use. */
#include "runtime-loader/system/linux/announce.h"

#include <dlfcn.h>
#include <elf.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum action {
    NO_ACTION,
    REGISTER,
    UNREGISTER
};

enum {
    RELATIVE_INT32 = 0x1b /* DW_EH_PE_pcrel | DW_EH_PE_sdata4 */
};

struct announcement {
    /* The debugger reads these. */
    struct announcement *next, *previous;
    const char *file;
    uint64_t file_size;

    const void *frames;
    void *unwinder_notes[16]; /* room for libgcc's `struct object` */
    char copy[];              /* of the slice, with the addresses that it has in memory */
};

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage)
__attribute__((used)) struct {
    uint32_t version, action;
    struct announcement *relevant, *first;
} __jit_debug_descriptor = {.version = 1};

/* The debugger keeps a breakpoint here. */
__attribute__((noinline, used)) void __jit_debug_register_code(void)
{
    __asm__ volatile("" ::: "memory");
}
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void (*register_frames)(const void *frames, void *notes);
static void *(*deregister_frames)(const void *frames);

static void find_unwinder(void)
{
    void *library = dlopen("libgcc_s.so.1", RTLD_NOW | RTLD_LOCAL);
    if (library) {
        register_frames = dlsym(library, "__register_frame_info");
        deregister_frames = dlsym(library, "__deregister_frame_info");
    }
}

/* The header's second byte says how the address that follows its first four is written. */
static const void *find_frames(const char *header)
{
    int32_t distance;
    memcpy(&distance, header + 4, sizeof distance);
    return header[1] == RELATIVE_INT32 ? header + 4 + distance : NULL;
}

/* Returns NULL unless the table is aligned and within the file. */
static void *table_at(struct announcement *self, uint64_t offset, uint64_t size)
{
    bool fits = offset <= self->file_size && size <= self->file_size - offset;
    return fits && offset % sizeof(uint64_t) == 0 ? self->copy + offset : NULL;
}

static void move_symbols(struct announcement *self, const Elf64_Shdr *section, uintptr_t base)
{
    Elf64_Sym *symbols = table_at(self, section->sh_offset, section->sh_size);
    for (size_t i = 0; symbols && i < section->sh_size / sizeof *symbols; i++) {
        if (symbols[i].st_shndx != SHN_UNDEF && symbols[i].st_shndx < SHN_LORESERVE)
            symbols[i].st_value += base;
    }
}

static bool move_addresses(struct announcement *self, uintptr_t base)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)self->copy;
    Elf64_Phdr *segments = table_at(self, header->e_phoff, header->e_phnum * sizeof *segments);
    Elf64_Shdr *sections = table_at(self, header->e_shoff, header->e_shnum * sizeof *sections);
    if (!segments || !sections)
        return false;
    for (size_t i = 0; i < header->e_phnum; i++)
        segments[i].p_paddr = segments[i].p_vaddr += base;
    for (size_t i = 0; i < header->e_shnum; i++) {
        if (sections[i].sh_flags & SHF_ALLOC)
            sections[i].sh_addr += base;
        if (sections[i].sh_type == SHT_SYMTAB || sections[i].sh_type == SHT_DYNSYM)
            move_symbols(self, &sections[i], base);
    }
    return true;
}

/* Needs the lock. */
static void tell_debugger(struct announcement *self, enum action action)
{
    __jit_debug_descriptor.relevant = self;
    __jit_debug_descriptor.action = action;
    __jit_debug_register_code();
}

struct announcement *announce(const struct container_slice *slice, const char *base,
                              uint64_t frame_header)
{
    struct announcement *self = malloc(sizeof *self + slice->code_size);
    if (!self)
        return NULL;
    *self = (struct announcement){.file = self->copy, .file_size = slice->code_size};
    memcpy(self->copy, slice->code, slice->code_size);
    if (!move_addresses(self, (uintptr_t)base)) {
        free(self);
        return NULL;
    }

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_unwinder);
    if (frame_header && register_frames && deregister_frames)
        self->frames = find_frames(base + frame_header);
    if (self->frames)
        register_frames(self->frames, self->unwinder_notes);

    pthread_mutex_lock(&lock);
    self->next = __jit_debug_descriptor.first;
    if (self->next)
        self->next->previous = self;
    __jit_debug_descriptor.first = self;
    tell_debugger(self, REGISTER);
    pthread_mutex_unlock(&lock);
    return self;
}

void announce_withdraw(struct announcement *announcement)
{
    pthread_mutex_lock(&lock);
    struct announcement *next = announcement->next, *previous = announcement->previous;
    *(previous ? &previous->next : &__jit_debug_descriptor.first) = next;
    if (next)
        next->previous = previous;
    tell_debugger(announcement, UNREGISTER);
    pthread_mutex_unlock(&lock);
    if (announcement->frames)
        deregister_frames(announcement->frames);
    free(announcement);
}
