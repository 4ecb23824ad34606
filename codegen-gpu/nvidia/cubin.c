/* The layout is as nvdisasm prints it: the section .nv.info has records about functions, by their
 * symbols' numbers, and each kernel has sections of its own, such as .nv.shared.NAME. */
#include "codegen-gpu/nvidia/cubin.h"

#include "codegen-gpu/nvidia/report.h"

#include <elf.h>

enum {
    ENTRY_FLAG = 0x10,    /* in a kernel's st_other */
    SIZED_FORMAT = 4,     /* a record that is followed by its value */
    REQUIRED_SIZE = 0x10, /* EIATTR_REQNTID */
    STACK_SIZE = 0x12,    /* EIATTR_MIN_STACK_SIZE */
    PARAMETER = 0x17,     /* EIATTR_KPARAM_INFO */
    REGISTERS = 0x2f,     /* EIATTR_REGCOUNT */
    /* From sm_90 on, a kernel's shared memory starts with this much of the system's. */
    RESERVED_SHARED = 1024
};

struct span {
    const unsigned char *bytes;
    size_t size;
};

struct cubin {
    struct span file;
    Elf64_Ehdr header;
    unsigned sm;
    bool damaged;
};

/* What lies outside `span` is empty, and marks the file as damaged. */
static struct span part(struct cubin *cubin, struct span span, uint64_t offset, uint64_t size)
{
    if (offset <= span.size && size <= span.size - offset)
        return (struct span){span.bytes + offset, size};
    cubin->damaged = true;
    return (struct span){span.bytes, 0};
}

static void read_at(struct cubin *cubin, struct span span, uint64_t offset, void *out, size_t size)
{
    struct span source = part(cubin, span, offset, size);
    memset(out, 0, size);
    memcpy(out, source.bytes, source.size);
}

static Elf64_Shdr section_at(struct cubin *cubin, unsigned index)
{
    Elf64_Shdr section;
    struct span table =
        part(cubin, cubin->file, cubin->header.e_shoff, cubin->header.e_shnum * sizeof section);
    read_at(cubin, table, index * sizeof section, &section, sizeof section);
    return section;
}

static struct span contents(struct cubin *cubin, Elf64_Shdr section)
{
    return part(cubin, cubin->file, section.sh_offset, section.sh_size);
}

static const char *string_at(struct cubin *cubin, unsigned table, uint32_t offset)
{
    struct span strings = contents(cubin, section_at(cubin, table));
    if (offset < strings.size && memchr(strings.bytes + offset, 0, strings.size - offset))
        return (const char *)strings.bytes + offset;
    cubin->damaged = true;
    return "";
}

/* Returns an empty section if there is none named `prefix` followed by `name`. */
static Elf64_Shdr find_section(struct cubin *cubin, const char *prefix, const char *name)
{
    for (unsigned i = 0; i < cubin->header.e_shnum && !cubin->damaged; i++) {
        Elf64_Shdr section = section_at(cubin, i);
        const char *found = string_at(cubin, cubin->header.e_shstrndx, section.sh_name);
        if (strncmp(found, prefix, strlen(prefix)) == 0 &&
            strcmp(found + strlen(prefix), name) == 0)
            return section;
    }
    return (Elf64_Shdr){0};
}

/* Takes records from the front of `records` up to the first of `kind`, and reads three numbers from
 * it. If `symbol` is not 0, the first must equal it. */
static bool take_record(struct cubin *cubin, struct span *records, unsigned kind, uint32_t symbol,
                        uint32_t numbers[3])
{
    while (records->size && !cubin->damaged) {
        struct {
            uint8_t format, kind;
            uint16_t size;
        } head;
        read_at(cubin, *records, 0, &head, sizeof head);
        struct span value =
            part(cubin, *records, sizeof head, head.format == SIZED_FORMAT ? head.size : 0);
        size_t taken = sizeof head + value.size, wanted = 3 * sizeof *numbers;
        *records = part(cubin, *records, taken, records->size - taken);
        memset(numbers, 0, wanted);
        memcpy(numbers, value.bytes, value.size < wanted ? value.size : wanted);
        if (head.kind == kind && (!symbol || numbers[0] == symbol))
            return true;
    }
    return false;
}

static bool find_record(struct cubin *cubin, struct span records, unsigned kind, uint32_t symbol,
                        uint32_t numbers[3])
{
    return take_record(cubin, &records, kind, symbol, numbers);
}

/* A record has the parameter's place in its second number, and its space and size in its third. */
static void read_parameters(struct cubin *cubin, struct span records, struct arena *arena,
                            struct gpu_kernel_report *report)
{
    uint32_t numbers[3];
    unsigned count = 0;
    for (struct span rest = records; take_record(cubin, &rest, PARAMETER, 0, numbers);)
        count++;
    struct container_arg *args = ARENA_NEW(arena, struct container_arg, count + 1);
    while (take_record(cubin, &records, PARAMETER, 0, numbers)) {
        const struct nvidia_space *space = NULL;
        for (size_t i = 0; i < COUNT_OF(nvidia_spaces); i++)
            if (nvidia_spaces[i].number == (numbers[2] >> 8 & 0xf))
                space = &nvidia_spaces[i];
        unsigned place = numbers[1] & 0xffff;
        if (place >= count || args[place].name)
            cubin->damaged = true;
        else
            args[place] = nvidia_new_arg(space, numbers[2] >> 18);
    }
    report->args = args;
    report->arg_count = count;
}

/* Registers are handed out eight at a time, to warps in fours. */
static unsigned largest_group(const struct cubin *cubin, unsigned registers)
{
    uint64_t file_size = cubin->sm == 53 || cubin->sm == 62 ? 32768 : 65536;
    uint64_t unit = 4 * (uint64_t)NVIDIA_WARP_SIZE, each = ((uint64_t)registers + 7) / 8 * 8;
    uint64_t size = each ? file_size / each / unit * unit : NVIDIA_MAX_GROUP_SIZE;
    return size < NVIDIA_MAX_GROUP_SIZE ? (unsigned)size : NVIDIA_MAX_GROUP_SIZE;
}

static void read_kernel(struct cubin *cubin, uint32_t symbol, struct arena *arena,
                        struct gpu_kernel_report *report)
{
    struct span common = contents(cubin, find_section(cubin, ".nv.info", ""));
    struct span own = contents(cubin, find_section(cubin, ".nv.info.", report->name));
    uint32_t numbers[3];
    report->measured = find_record(cubin, common, REGISTERS, symbol, numbers);
    report->registers = report->measured ? numbers[1] : 0;
    report->private_size = find_record(cubin, common, STACK_SIZE, symbol, numbers) ? numbers[1] : 0;
    report->max_group_size = find_record(cubin, own, REQUIRED_SIZE, 0, numbers)
                                 ? numbers[0] * numbers[1] * numbers[2]
                                 : largest_group(cubin, report->registers);
    report->local_size = find_section(cubin, ".nv.shared.", report->name).sh_size;
    if (cubin->sm >= 90 && report->local_size >= RESERVED_SHARED)
        report->local_size -= RESERVED_SHARED;
    read_parameters(cubin, own, arena, report);
    contents(cubin, find_section(cubin, ".text.", report->name)); /* only to check its bounds */
}

bool cubin_recognise(const void *bytes, size_t size)
{
    Elf64_Ehdr header;
    if (size < sizeof header)
        return false;
    memcpy(&header, bytes, sizeof header);
    return memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ident[EI_CLASS] == ELFCLASS64 &&
           header.e_machine == EM_CUDA;
}

bool cubin_read(const void *bytes, size_t size, const struct gpu_job *job, const char **arch,
                struct gpu_result *result)
{
    struct cubin cubin = {.file = {bytes, size}};
    read_at(&cubin, cubin.file, 0, &cubin.header, sizeof cubin.header);
    /* Version 8 of the format moved the architecture up a byte. */
    cubin.sm = (cubin.header.e_flags >> (cubin.header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0)) & 0xff;
    *arch = arena_format(job->arena, "sm_%u", cubin.sm);
    part(&cubin, cubin.file, cubin.header.e_phoff, cubin.header.e_phnum * sizeof(Elf64_Phdr));

    Elf64_Shdr table = find_section(&cubin, ".symtab", "");
    struct span symbols = contents(&cubin, table);
    cubin.damaged |= symbols.size == 0;
    /* ptxas writes the last kernel first. */
    for (size_t i = symbols.size / sizeof(Elf64_Sym); i-- > 1 && !cubin.damaged;) {
        Elf64_Sym symbol;
        read_at(&cubin, symbols, i * sizeof symbol, &symbol, sizeof symbol);
        if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || !(symbol.st_other & ENTRY_FLAG))
            continue;
        const char *name = string_at(&cubin, table.sh_link, symbol.st_name);
        if (!nvidia_find_report(result, name, strlen(name)))
            LIST_PUSH(job->arena, result->kernels,
                      nvidia_new_report(arena_strdup(job->arena, name)));
        read_kernel(&cubin, (uint32_t)i, job->arena,
                    nvidia_find_report(result, name, strlen(name)));
    }
    if (cubin.damaged)
        diag_error(job->diag, NOWHERE, "the cubin is damaged: its tables do not fit the file");
    return !cubin.damaged;
}
