/* Write assembly for people. It still assembles.
 *
 *   before:  .LBB0_7:                        after:  .LBB0_7_main_loop:
 *            .loc 1 4 12                             # k.cl:4: c[i] = a[i] + b[i];
 *            vaddps (%rdx), %ymm0, %ymm0             vaddps (%rdx), %ymm0, %ymm0
 */
#include "codegen-cpu/listing/listing.h"
#include "support/listing.h"

#include <string.h>

enum {
    TAB = 8,
    COMMENT_COLUMN = 40
};

struct writer {
    struct listing listing;
    const char *comment; /* what starts one after a statement */
    enum code_role role; /* of the last block */
};

/* Follows the text that starts at `start`. */
static void start_comment(const struct writer *self, size_t start)
{
    struct text *out = self->listing.out;
    int column = 0;
    for (size_t i = start; i < out->length; i++)
        column += out->bytes[i] == '\t' ? TAB - column % TAB : 1;
    text_format(out, "%*s%s", column < COMMENT_COLUMN ? COMMENT_COLUMN - column : 1, "",
                self->comment);
}

/* A block that is only fallen into gets a label too, if it starts something else. */
static void write_label(struct writer *self, const struct code_line *line)
{
    const struct code_block *block = line->block;
    struct text *out = self->listing.out;
    bool is_wanted = line->has_label || (self->role && block->role != self->role);
    self->role = block->role;
    if (!is_wanted)
        return;
    size_t start = out->length;
    text_format(out, "%s:", block->label);
    const struct code_loop *around = block->loop;
    around = around && around->header == block ? around->parent : around;
    if (block->origin || around)
        start_comment(self, start);
    if (block->origin)
        text_format(out, " %%%s%s", block->origin, around ? "," : "");
    if (around)
        text_format(out, " in %s", around->header->label);
    text_format(out, "\n");
}

static void write_instruction(struct writer *self, const struct code_instruction *instruction)
{
    struct text *out = self->listing.out;
    const struct code_position *position = &instruction->position;
    if (!position->is_missing)
        listing_quote(&self->listing, position->where.file, position->where.line);
    size_t start = out->length;
    text_format(out, "\t%s", instruction->text);
    /* In a function with no positions at all, it would say nothing. */
    bool lacks_line = position->is_missing && self->listing.last_text;
    if (*instruction->comment || lacks_line)
        start_comment(self, start);
    text_format(out, "%s%s\n", instruction->comment + strspn(instruction->comment, "#/"),
                lacks_line ? " " LISTING_NO_LINE : "");
}

void cpu_list_assembly(const struct cpu_lister *lister, const struct code_assembly *assembly)
{
    struct arena arena = {0};
    struct writer self = {{&arena, lister->sources, lister->whole, .comment = "#"},
                          .comment = cpu_isa_is_x86(lister->options->isa) ? "#" : "//"};
    for (unsigned i = 0; i < assembly->lines.count; i++) {
        const struct code_line *line = &assembly->lines.items[i];
        if (line->function) {
            cpu_open_kernel(lister, assembly->functions, line->function, true);
            self.listing.last_text = NULL;
            self.role = CODE_UNKNOWN;
        }
        if (!lister->whole)
            continue;
        if (line->block)
            write_label(&self, line);
        else if (line->instruction)
            write_instruction(&self, line->instruction);
        else
            text_format(lister->whole, "%s\n", line->text);
    }
    arena_free(&arena);
}
