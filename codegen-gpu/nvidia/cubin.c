/* The layout is as nvdisasm prints it: the section .nv.info has records about functions, by their
 * symbols' numbers, and each kernel has sections of its own, such as .nv.shared.NAME. */
#include "codegen-gpu/nvidia/cubin.h"

#include "codegen-gpu/nvidia/report.h"
#include "ir/elf/read.h"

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
    struct elf_file elf;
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

/* Empty if there is no such section. */
static struct span contents(struct cubin *cubin, const char *name)
{
    const struct elf_section *section = elf_find_section(&cubin->elf, name);
    if (section && section->bytes)
        return (struct span){section->bytes, section->size};
    cubin->damaged |= section != NULL;
    return (struct span){(const unsigned char *)"", 0};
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
        } head = {0};
        struct span start = part(cubin, *records, 0, sizeof head);
        memcpy(&head, start.bytes, start.size);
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
    struct span common = contents(cubin, ".nv.info");
    struct span own = contents(cubin, arena_format(arena, ".nv.info.%s", report->name));
    uint32_t numbers[3];
    report->measured = find_record(cubin, common, REGISTERS, symbol, numbers);
    report->registers = report->measured ? numbers[1] : 0;
    report->private_size = find_record(cubin, common, STACK_SIZE, symbol, numbers) ? numbers[1] : 0;
    report->max_group_size = find_record(cubin, own, REQUIRED_SIZE, 0, numbers)
                                 ? numbers[0] * numbers[1] * numbers[2]
                                 : largest_group(cubin, report->registers);
    const struct elf_section *shared =
        elf_find_section(&cubin->elf, arena_format(arena, ".nv.shared.%s", report->name));
    report->local_size = shared ? shared->size : 0;
    if (cubin->sm >= 90 && report->local_size >= RESERVED_SHARED)
        report->local_size -= RESERVED_SHARED;
    read_parameters(cubin, own, arena, report);
    contents(cubin, arena_format(arena, ".text.%s", report->name)); /* only to check its bounds */
}

bool cubin_recognise(const void *bytes, size_t size)
{
    struct elf_header header;
    return elf_read_header(bytes, size, &header) && header.machine == EM_CUDA;
}

bool cubin_read(const void *bytes, size_t size, const struct gpu_job *job, const char **arch,
                struct gpu_result *result)
{
    struct cubin cubin = {0};
    const char *damage = elf_read(bytes, size, job->arena, &cubin.elf);
    /* Version 8 of the format moved the architecture up a byte. */
    cubin.sm = (cubin.elf.header.flags >> (cubin.elf.header.abi_version >= 8 ? 8 : 0)) & 0xff;
    *arch = arena_format(job->arena, "sm_%u", cubin.sm);
    cubin.damaged = damage || !cubin.elf.symbols.count;
    /* ptxas writes the last kernel first. */
    for (unsigned i = cubin.elf.symbols.count; i-- > 1 && !cubin.damaged;) {
        const struct elf_symbol *symbol = &cubin.elf.symbols.items[i];
        if (!symbol->is_function || !(symbol->other & ENTRY_FLAG))
            continue;
        const char *name = symbol->name;
        if (!nvidia_find_report(result, name, strlen(name)))
            LIST_PUSH(job->arena, result->kernels,
                      nvidia_new_report(arena_strdup(job->arena, name)));
        read_kernel(&cubin, i, job->arena, nvidia_find_report(result, name, strlen(name)));
    }
    if (cubin.damaged)
        diag_error(job->diag, NOWHERE, "the cubin is damaged: %s",
                   damage ? damage : "its tables do not fit the file");
    return !cubin.damaged;
}
