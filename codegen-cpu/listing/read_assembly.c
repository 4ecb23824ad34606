/* Read the blocks and loops of LLVM's assembly from its comments, and name the labels.
 *
 *   .LBB1_14:                     # %for.body
 *                                 #   Parent Loop BB1_8 Depth=1
 *                                 # =>  This Inner Loop Header: Depth=2
 *           .loc 1 6 7            # k.cl:6:7 @[ k.cl:2:513 ]
 *           vmovups %ymm0, (%rsp) # 32-byte Spill
 *   # %bb.15:                     #   in Loop: Header=BB1_14 Depth=2
 */
#include "codegen-cpu/listing/code.h"
#include "codegen-cpu/state.h"
#include "ir/half_helpers.h"
#include "ir/machine_lines.h"
#include "support/listing.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define LABEL ".LBB"

typedef LIST(struct code_block *) numbered_blocks; /* with gaps of NULL */

struct reader {
    struct arena *arena;
    struct listing files;
    struct code_assembly result;
    LIST(numbered_blocks) blocks; /* by function */
    unsigned first_line;          /* of the next function */
    bool in_debug_section;

    struct code_function *function; /* NULL between functions */
    struct code_block *block;
    struct code_position position;
};

/* Returns what follows the first `part` of `text`, or NULL. */
static const char *past(const char *text, const char *part)
{
    const char *found = strstr(text, part);
    return found ? found + strlen(part) : NULL;
}

/* Takes `M`, or the `N_M` of a label of the function that is being read. */
static struct code_block *block_named(const struct reader *self, const char *name)
{
    char *end;
    unsigned long number = strtoul(name, &end, 10);
    number = *end == '_' ? strtoul(end + 1, NULL, 10) : number;
    numbered_blocks *blocks = &self->blocks.items[self->blocks.count - 1];
    while (blocks->count <= number)
        LIST_PUSH(self->arena, *blocks, NULL);
    if (!blocks->items[number])
        blocks->items[number] = ARENA_NEW(self->arena, struct code_block, 1);
    return blocks->items[number];
}

/* Takes the `N_M` of any label. Returns NULL if there is none, and otherwise moves `end` past it.
 */
static struct code_block *block_at(const struct reader *self, const char *name, char **end)
{
    unsigned long function = strtoul(name, end, 10);
    if (**end != '_' || function >= self->blocks.count)
        return NULL;
    unsigned long number = strtoul(*end + 1, end, 10);
    numbered_blocks blocks = self->blocks.items[function];
    return number < blocks.count ? blocks.items[number] : NULL;
}

static struct code_loop *loop_of(const struct reader *self, struct code_block *header)
{
    if (!header->loop) {
        header->loop = ARENA_NEW(self->arena, struct code_loop, 1);
        *header->loop = (struct code_loop){self->function, .header = header};
        LIST_PUSH(self->arena, self->function->loops, header->loop);
    }
    return header->loop;
}

/* Of the parents, the nearest comes last. */
static void read_block_comment(const struct reader *self, const char *line)
{
    struct code_block *block = self->block;
    const char *parent = past(line, "Parent Loop BB"), *header = past(line, "in Loop: Header=BB");
    if (parent)
        loop_of(self, block)->parent = loop_of(self, block_named(self, parent));
    if (header || strstr(line, "Loop Header: ")) {
        block->loop = loop_of(self, header ? block_named(self, header) : block);
        block->loop->is_per_lane |=
            !header && block->origin && text_starts_with(block->origin, CPU_EACH_LANE);
        LIST_PUSH(self->arena, block->loop->blocks, block);
    }
}

static void start_block(struct reader *self, const char *name, const char *line)
{
    struct code_block *block = block_named(self, name);
    *(self->block ? &self->block->next : &self->function->first) = block;
    self->block = block;
    block->origin = past(name, " %");
    LIST_PUSH(self->arena, self->result.lines,
              (struct code_line){line, .block = block, .has_label = *line == '.'});
    read_block_comment(self, line);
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
    self->position.is_missing = !where.line;
    if (where.line)
        self->position =
            (struct code_position){false, where, is_inlined,
                                   code_mark_of_column(is_inlined ? outermost_column(calls) : 0)};
}

static void read_instruction(struct reader *self, const char *line)
{
    const char *comment = strstr(line, " # "), *target = past(line, LABEL);
    comment = comment ? comment : strstr(line, " // ");
    size_t length = comment ? (size_t)(comment - line) : strlen(line);
    while (line[length - 1] == ' ')
        length--;
    const char *text = arena_strndup(self->arena, line + 1, length - 1);
    struct code_instruction *instruction = ARENA_NEW(self->arena, struct code_instruction, 1);
    *instruction = (struct code_instruction){
        text, comment ? comment + 1 : "", self->position, target ? block_named(self, target) : NULL,
        text_starts_with(text, "jmp") || text_starts_with(text, "b\t") ||
            text_starts_with(text, "br\t")};
    self->block->calls |= text_starts_with(text, "call") || text_starts_with(text, "bl\t");
    LIST_PUSH(self->arena, self->block->instructions, instruction);
    LIST_PUSH(self->arena, self->result.lines,
              (struct code_line){line, .instruction = instruction});
}

/* Returns false for a line that says nothing of the function's code. */
static bool read_in_function(struct reader *self, const char *line)
{
    const char *label = text_starts_with(line, LABEL) ? line + strlen(LABEL) : NULL;
    if (*line == '#' || *line == '/')
        label = past(line, " %bb.");
    if (label)
        start_block(self, label, line);
    else if (text_starts_with(line, "\t.loc\t"))
        read_position(self, line + strlen("\t.loc"));
    else if (self->block && *line == ' ')
        read_block_comment(self, line);
    else if (self->block && *line == '\t' && (isalpha((unsigned char)line[1]) || line[1] == '{'))
        read_instruction(self, line);
    else
        return false;
    return true;
}

static void start_function(struct reader *self, const char *line)
{
    self->function = ARENA_NEW(self->arena, struct code_function, 1);
    self->function->name = line + (*line == '"');
    LIST_PUSH(self->arena, self->result.functions, self->function);
    LIST_PUSH(self->arena, self->blocks, (numbered_blocks){0});
    self->block = NULL;
    self->position = (struct code_position){.is_missing = true};
}

static bool is_noise(const char *statement)
{
    static const char *const noise[] = {
        ".cfi_",      ".seh_",        ".def\t",           ".scl\t",
        ".type\t32;", ".endef",       ".file\t",          ".ident\t",
        ".Ltmp",      ".Lfunc_begin", ".Lsec_end",        ".loc\t",
        "#DEBUG_",    "# kill:",      "# implicit-def:",  "# -- ",
        "//DEBUG_",   "// kill:",     "// implicit-def:", "// -- "};
    for (size_t i = 0; i < COUNT_OF(noise); i++)
        if (text_starts_with(statement, noise[i]))
            return true;
    return false;
}

static bool read_rare_block(const struct reader *self, const char *line)
{
    char *end;
    if (!text_starts_with(line, IR_RARE_BLOCK))
        return false;
    struct code_block *block = block_at(self, line + strlen(IR_RARE_BLOCK), &end);
    if (block)
        block->is_rare = true;
    return true;
}

static void read_line(struct reader *self, const char *line)
{
    const char *statement = line + strspn(line, " \t");
    if (text_starts_with(statement, ".section\t") || strcmp(statement, ".text") == 0 ||
        strcmp(statement, ".data") == 0 || strcmp(statement, ".bss") == 0)
        self->in_debug_section = text_starts_with(statement, ".section\t.debug_");
    if (text_starts_with(statement, ".file\t"))
        listing_file_directive(&self->files, statement + strlen(".file"));
    if (text_starts_with(statement, "# -- End function") ||
        text_starts_with(statement, "// -- End function"))
        self->first_line = self->result.lines.count;
    if (text_starts_with(line, ".Lfunc_end") || text_starts_with(statement, ".seh_endproc"))
        self->function = NULL;
    if (read_rare_block(self, line) || self->in_debug_section ||
        (self->function && read_in_function(self, line)) || is_noise(statement))
        return;
    LIST_PUSH(self->arena, self->result.lines, (struct code_line){.text = line});
    if (!self->function && statement == line && *line != '#' && strstr(line, " @")) {
        start_function(self, line);
        self->result.lines.items[self->first_line].function = self->function;
    }
}

/* Each batch numbers its labels from zero and has its own `half` helpers, whose names LLVM fixes.
 * So in the later batches, both get the batch's number after their first two characters. */
static const char *batch_prefix(struct arena *arena, unsigned batch)
{
    return batch ? arena_format(arena, "%u_", batch) : "";
}

static void name_blocks(const struct reader *self, unsigned function, unsigned batch)
{
    numbered_blocks blocks = self->blocks.items[function];
    for (unsigned i = 0; i < blocks.count; i++)
        if (blocks.items[i])
            blocks.items[i]->label =
                arena_format(self->arena, ".L%sBB%u_%u_%s", batch_prefix(self->arena, batch),
                             function, i, code_block_name(blocks.items[i], self->arena));
}

static const char *rename_in(const struct reader *self, const char *line, unsigned batch)
{
    if (text_starts_with(line + strspn(line, " \t"), ".asci"))
        return line;
    const char *done = "", *rest = line;
    for (const char *at = line; *at; at++) {
        if (at > line && !strchr(" \t(,:+-*$\"", at[-1]))
            continue;
        char *end;
        const struct code_block *block =
            text_starts_with(at, LABEL) ? block_at(self, at + strlen(LABEL), &end) : NULL;
        if (block) {
            done =
                arena_format(self->arena, "%s%.*s%s", done, (int)(at - rest), rest, block->label);
            rest = end;
        } else if (batch && (text_starts_with(at, ".L") || ir_names_half_helper(at))) {
            done = arena_format(self->arena, "%s%.*s%s", done, (int)(at + 2 - rest), rest,
                                batch_prefix(self->arena, batch));
            rest = at + 2;
        }
    }
    return *done ? arena_format(self->arena, "%s%s", done, rest) : line;
}

struct code_assembly code_read_assembly(char *text, unsigned batch, const struct cpu_report *report,
                                        const struct sources *sources, struct arena *arena)
{
    struct reader self = {.arena = arena, .files = {.arena = arena, .sources = sources}};
    for (char *rest = text; rest && *rest;)
        read_line(&self, strsep(&rest, "\n"));
    for (unsigned i = 0; i < self.result.functions.count; i++) {
        code_find_roles(self.result.functions.items[i], report);
        name_blocks(&self, i, batch);
    }
    for (unsigned i = 0; i < self.result.lines.count; i++) {
        struct code_line *line = &self.result.lines.items[i];
        if (line->instruction)
            line->instruction->text = rename_in(&self, line->instruction->text, batch);
        else if (!line->block)
            line->text = rename_in(&self, line->text, batch);
    }
    return self.result;
}
