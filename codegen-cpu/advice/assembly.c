/*   .LBB1_14:                     # %for.body
 *                                 #   Parent Loop BB1_8 Depth=1
 *                                 # =>  This Inner Loop Header: Depth=2
 *           .loc 1 6 7            # k.cl:6:7 @[ k.cl:2:32 ]
 *           vmovups %ymm0, (%rsp) # 32-byte Spill
 *   # %bb.15:                     #   in Loop: Header=BB1_14 Depth=2
 */
#include "codegen-cpu/advice/assembly.h"

#include "support/listing.h"

#include "codegen-cpu/state.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct reader {
    struct arena *arena;
    struct listing files;
    asm_functions functions;
    struct asm_function *function; /* NULL between functions */
    struct asm_block *block;
    struct asm_position position;
};

/* Returns what follows the first `part` of `text`, or NULL. */
static const char *past(const char *text, const char *part)
{
    const char *found = strstr(text, part);
    return found ? found + strlen(part) : NULL;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Takes `M`, or the `N_M` of a label. */
static unsigned block_number(const char *name)
{
    char *end;
    unsigned long number = strtoul(name, &end, 10);
    return (unsigned)(*end == '_' ? strtoul(end + 1, NULL, 10) : number);
}

static struct asm_block *block_named(const struct reader *self, const char *name)
{
    unsigned number = block_number(name);
    while (self->function->by_number.count <= number)
        LIST_PUSH(self->arena, self->function->by_number, NULL);
    struct asm_block **block = &self->function->by_number.items[number];
    if (!*block) {
        *block = ARENA_NEW(self->arena, struct asm_block, 1);
        (*block)->number = number;
    }
    return *block;
}

static void read_block_comment(const struct reader *self, const char *line)
{
    struct asm_block *block = self->block;
    const char *parent = past(line, "Parent Loop BB"), *header = past(line, "in Loop: Header=BB");
    block->is_per_lane |= strstr(line, "%" CPU_EACH_LANE) != NULL;
    block->is_innermost |= strstr(line, "This Inner Loop Header") != NULL;
    if (parent)
        block->parent = block_named(self, parent);
    if (header || strstr(line, "Loop Header: ")) {
        block->header = header ? block_named(self, header) : block;
        LIST_PUSH(self->arena, block->header->members, block);
    }
}

/* The outermost call is last, as FILE:LINE or FILE:LINE:COLUMN. */
static unsigned outermost_column(const char *directive)
{
    const char *last = strrchr(directive, ':'), *before = last;
    while (isdigit((unsigned char)before[-1]))
        before--;
    return before < last && before[-1] == ':' ? (unsigned)strtoul(last + 1, NULL, 10) : 0;
}

static void read_position(struct reader *self, const char *operands)
{
    struct location where = listing_locate(&self->files, operands);
    const char *calls = past(operands, " @[ ");
    bool is_inlined = calls && strchr(calls, ':');
    if (where.line)
        self->position =
            (struct asm_position){where, is_inlined, is_inlined ? outermost_column(calls) : 0};
}

static void read_instruction(const struct reader *self, char *text)
{
    char *comment = strstr(text, " # ");
    comment = comment ? comment : strstr(text, " // ");
    if (comment)
        *comment++ = '\0';
    self->block->calls |= starts_with(text, "call") || starts_with(text, "bl\t");
    LIST_PUSH(self->arena, self->block->instructions,
              (struct asm_instruction){text, comment ? comment : "", self->position});
}

static void read_in_function(struct reader *self, char *line)
{
    const char *label = starts_with(line, ".LBB") ? line + strlen(".LBB") : NULL;
    if (*line == '#' || *line == '/')
        label = past(line, " %bb.");
    if (label) {
        struct asm_block *block = block_named(self, label);
        if (self->block)
            self->block->next = block;
        self->block = block;
    }
    if (starts_with(line, ".Lfunc_end"))
        self->function = NULL;
    else if (starts_with(line, "\t.loc\t"))
        read_position(self, line + strlen("\t.loc"));
    else if (self->block && (label || *line == ' '))
        read_block_comment(self, line);
    else if (self->block && *line == '\t' && isalpha((unsigned char)line[1]))
        read_instruction(self, line + 1);
}

asm_functions asm_read(const char *assembly, const struct sources *sources, struct arena *arena)
{
    struct reader self = {.arena = arena, .files = {.arena = arena, .sources = sources}};
    for (char *rest = arena_strdup(arena, assembly); rest;) {
        char *line = strsep(&rest, "\n");
        if (starts_with(line, "\t.file\t")) {
            listing_file_directive(&self.files, line + strlen("\t.file"));
        } else if (self.function) {
            read_in_function(&self, line);
        } else if (*line != ' ' && *line != '\t' && strstr(line, " @")) {
            LIST_PUSH(arena, self.functions, (struct asm_function){.label = line + (*line == '"')});
            self.function = &self.functions.items[self.functions.count - 1];
            self.block = NULL;
            self.position = (struct asm_position){0};
        }
    }
    return self.functions;
}

struct asm_block *asm_target(const struct asm_function *function,
                             const struct asm_instruction *instruction)
{
    const char *label = past(instruction->text, ".LBB");
    return label && block_number(label) < function->by_number.count
               ? function->by_number.items[block_number(label)]
               : NULL;
}

bool asm_is_jump(const struct asm_instruction *instruction)
{
    return starts_with(instruction->text, "jmp") || starts_with(instruction->text, "b\t") ||
           starts_with(instruction->text, "br\t");
}
