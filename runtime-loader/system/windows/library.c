/* Maps a slice as container/cpu_windows.h describes. Its pages are writable while it is copied and
 * relocated, and only afterwards does its code become executable and read-only. Like the system's
 * loader, this trusts the code and the tables that it points to. */
#include "runtime-loader/system/library.h"

#include "container/cpu_windows.h"
#include "runtime-loader/system/memory.h"
#include "runtime-loader/system/windows/imports.h"
#include "runtime-loader/system/windows/win32.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    PAGE = 4096
};

struct own_library {
    IMAGE_NT_HEADERS64 headers;
    char *base;
    const struct cpu_symbol *symbols;
    RUNTIME_FUNCTION *functions; /* once the unwinder knows them */
    IMAGE_SECTION_HEADER sections[];
};

enum cpu_isa library_isa(enum cpu_isa isa)
{
    return cpu_isa_for_windows(isa);
}

static bool lies_within(uint64_t start, uint64_t size, uint64_t end)
{
    return start <= end && size <= end - start;
}

static bool copy_part(void *to, const struct container_slice *slice, uint64_t start, uint64_t size)
{
    return lies_within(start, size, slice->code_size) &&
           memcpy(to, (const char *)slice->code + start, size);
}

static bool read_headers(const struct container_slice *slice, IMAGE_NT_HEADERS64 *headers,
                         uint64_t *sections)
{
    IMAGE_DOS_HEADER start;
    if (!copy_part(&start, slice, 0, sizeof start) || start.e_magic != IMAGE_DOS_SIGNATURE ||
        !copy_part(headers, slice, (uint32_t)start.e_lfanew, sizeof *headers))
        return false;
    *sections = (uint32_t)start.e_lfanew + sizeof *headers;
    const IMAGE_OPTIONAL_HEADER64 *image = &headers->OptionalHeader;
    for (unsigned i = 0; i < IMAGE_NUMBEROF_DIRECTORY_ENTRIES; i++) {
        if (!lies_within(image->DataDirectory[i].VirtualAddress, image->DataDirectory[i].Size,
                         image->SizeOfImage))
            return false;
    }
    return headers->Signature == IMAGE_NT_SIGNATURE &&
           headers->FileHeader.Machine == IMAGE_FILE_MACHINE_AMD64 &&
           headers->FileHeader.SizeOfOptionalHeader == sizeof *image && image->SizeOfImage;
}

static bool copy_sections(struct own_library *own, const struct container_slice *slice,
                          uint64_t table)
{
    unsigned count = own->headers.FileHeader.NumberOfSections;
    if (!copy_part(own->sections, slice, table, count * sizeof *own->sections))
        return false;
    for (const IMAGE_SECTION_HEADER *each = own->sections; each < own->sections + count; each++) {
        DWORD size = each->Misc.VirtualSize;
        if (each->VirtualAddress % PAGE ||
            !lies_within(each->VirtualAddress, size, own->headers.OptionalHeader.SizeOfImage) ||
            !copy_part(own->base + each->VirtualAddress, slice, each->PointerToRawData,
                       min(size, each->SizeOfRawData)))
            return false;
        if (memcmp(each->Name, CPU_SYMBOL_SECTION, sizeof CPU_SYMBOL_SECTION) == 0)
            own->symbols = (const struct cpu_symbol *)(own->base + each->VirtualAddress);
    }
    return own->symbols;
}

/* An entry has its type in the top four bits, and its place in the page below them. */
static bool relocate_word(const struct own_library *own, uint64_t page, uint16_t entry)
{
    const IMAGE_OPTIONAL_HEADER64 *image = &own->headers.OptionalHeader;
    uint64_t place = page + entry % PAGE, word;
    if (entry / PAGE != IMAGE_REL_BASED_DIR64 ||
        !lies_within(place, sizeof word, image->SizeOfImage))
        return entry / PAGE == IMAGE_REL_BASED_ABSOLUTE;
    memcpy(&word, own->base + place, sizeof word);
    word += (uintptr_t)own->base - image->ImageBase;
    memcpy(own->base + place, &word, sizeof word);
    return true;
}

static bool relocate(const struct own_library *own)
{
    IMAGE_DATA_DIRECTORY rest =
        own->headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_BASERELOC];
    for (IMAGE_BASE_RELOCATION block; rest.Size >= sizeof block; rest.Size -= block.SizeOfBlock) {
        const char *start = own->base + rest.VirtualAddress;
        memcpy(&block, start, sizeof block);
        if (block.SizeOfBlock < sizeof block || block.SizeOfBlock > rest.Size)
            return false;
        for (size_t i = sizeof block / 2; i < block.SizeOfBlock / 2; i++) {
            if (!relocate_word(own, block.VirtualAddress, ((const uint16_t *)start)[i]))
                return false;
        }
        rest.VirtualAddress += block.SizeOfBlock;
    }
    return true;
}

/* Returns the name of one that is missing, or NULL. */
static const char *set_imports(const struct own_library *own)
{
    for (const struct cpu_symbol *symbol = own->symbols; symbol->name; symbol++) {
        if (symbol->is_import && !(*(void **)symbol->address = imports_find(symbol->name)))
            return symbol->name;
    }
    return NULL;
}

static bool make_runnable(struct own_library *own)
{
    for (unsigned i = 0; i < own->headers.FileHeader.NumberOfSections; i++) {
        const IMAGE_SECTION_HEADER *section = &own->sections[i];
        DWORD before, access = section->Characteristics & IMAGE_SCN_MEM_EXECUTE ? PAGE_EXECUTE_READ
                               : section->Characteristics & IMAGE_SCN_MEM_WRITE ? PAGE_READWRITE
                                                                                : PAGE_READONLY;
        if (section->Misc.VirtualSize &&
            !VirtualProtect(own->base + section->VirtualAddress, section->Misc.VirtualSize, access,
                            &before))
            return false;
    }
    FlushInstructionCache(GetCurrentProcess(), own->base, own->headers.OptionalHeader.SizeOfImage);
    IMAGE_DATA_DIRECTORY table =
        own->headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXCEPTION];
    RUNTIME_FUNCTION *functions = (RUNTIME_FUNCTION *)(own->base + table.VirtualAddress);
    if (table.Size &&
        RtlAddFunctionTable(functions, table.Size / sizeof *functions, (uintptr_t)own->base))
        own->functions = functions;
    return own->functions || !table.Size;
}

/* C++ for OpenCL has them. */
static void run_constructors(const struct library *library)
{
    void (*const *list)(void) = library_symbol(library, CPU_CONSTRUCTORS_SYMBOL);
    size_t count = 0;
    while (list && list[count + 1])
        count++;
    for (; count; count--)
        list[count]();
}

static cl_int refuse(cl_int status, char **why, const char *reason, const char *detail)
{
    if (asprintf(why, "%s%s", reason, detail) < 0)
        *why = NULL;
    return status;
}

cl_int library_open(struct library *library, const struct container_slice *slice, char **why)
{
    static const char unsound[] = "its code is not a sound image for Windows";
    *library = (struct library){.file = -1};
    IMAGE_NT_HEADERS64 headers;
    uint64_t table;
    if (!read_headers(slice, &headers, &table))
        return refuse(CL_INVALID_BINARY, why, unsound, "");
    struct own_library *own = library->own =
        calloc(1, sizeof *own + headers.FileHeader.NumberOfSections * sizeof *own->sections);
    if (!own || !(own->base = pages_map(headers.OptionalHeader.SizeOfImage)))
        return CL_OUT_OF_HOST_MEMORY;
    own->headers = headers;
    if (!copy_sections(own, slice, table) || !relocate(own))
        return refuse(CL_INVALID_BINARY, why, unsound, "");
    const char *missing = set_imports(own);
    if (missing)
        return refuse(CL_INVALID_BINARY, why, "the system's C library lacks ", missing);
    if (!make_runnable(own))
        return refuse(CL_OUT_OF_RESOURCES, why, "the system does not let this process run new code",
                      "");
    run_constructors(library);
    return CL_SUCCESS;
}

const void *library_symbol(const struct library *library, const char *name)
{
    for (const struct cpu_symbol *symbol = library->own->symbols; symbol->name; symbol++) {
        if (!symbol->is_import && strcmp(symbol->name, name) == 0)
            return symbol->address;
    }
    return NULL;
}

void library_close(struct library *library)
{
    struct own_library *own = library->own;
    if (own && own->functions)
        RtlDeleteFunctionTable(own->functions);
    if (own && own->base)
        pages_unmap(own->base, own->headers.OptionalHeader.SizeOfImage);
    free(own);
}
