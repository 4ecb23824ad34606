/* Count the registers that the main versions of a kernel's usual form name. The loops over groups
 * and rows use nearly all the scalar ones, whatever the kernel does. */
#include "codegen-cpu/advice/advice.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct used {
    uint64_t vectors, scalars; /* a bit for each */
};

static uint64_t bit(const char *number)
{
    return UINT64_C(1) << strtoul(number, NULL, 10) % 64;
}

/* `name` follows a per cent sign. The stack and instruction pointers do not count. */
static void add_x86(struct used *used, const char *name)
{
    static const char *const first_eight[][2] = {{"ax", "al"}, {"cx", "cl"}, {"dx", "dl"},
                                                 {"bx", "bl"}, {"si", "si"}, {"di", "di"},
                                                 {"bp", "bp"}};
    if (*name && strncmp(name + 1, "mm", 2) == 0)
        used->vectors |= bit(name + 3);
    else if (*name == 'r' && isdigit((unsigned char)name[1]))
        used->scalars |= bit(name + 1);
    name += *name == 'r' || *name == 'e';
    for (unsigned i = 0; i < COUNT_OF(first_eight); i++)
        if (strncmp(name, first_eight[i][0], 2) == 0 || strncmp(name, first_eight[i][1], 2) == 0)
            used->scalars |= UINT64_C(1) << i;
}

/* `name` starts an operand. */
static void add_aarch64(struct used *used, const char *name)
{
    if (*name && strchr("vqdshb", *name) && isdigit((unsigned char)name[1]))
        used->vectors |= bit(name + 1);
    else if ((*name == 'x' || *name == 'w') && isdigit((unsigned char)name[1]))
        used->scalars |= bit(name + 1);
}

static void add_block(struct used *used, const struct code_block *block, bool is_x86)
{
    for (unsigned i = 0; i < block->instructions.count; i++)
        for (const char *at = block->instructions.items[i]->text;
             (at = strpbrk(at, is_x86 ? "%" : "\t [")); at++)
            (is_x86 ? add_x86 : add_aarch64)(used, at + 1);
}

static bool is_main(const struct code_block *block)
{
    return !block->is_rare && (block->role == CODE_MAIN || block->role == CODE_UNKNOWN);
}

void advice_count_registers(code_functions functions, const struct cpu_options *options,
                            struct cpu_kernel_report *kernel)
{
    struct used used = {0};
    for (unsigned i = 0; i < functions.count; i++)
        for (const struct code_block *block = functions.items[i]->first;
             block && code_usually_runs(functions.items[i], kernel); block = block->next)
            if (cpu_is_debuggable(options) || is_main(block))
                add_block(&used, block, cpu_isa_is_x86(options->isa));
    kernel->registers = (unsigned)__builtin_popcountll(used.vectors);
    kernel->scalar_registers = (unsigned)__builtin_popcountll(used.scalars);
}
