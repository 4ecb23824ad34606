/* What a listing says of a kernel before its code: the plan, and a copy of the hot loop.
 *
 *   # Kernel add: 8 lanes, 8 work-items a pass
 *   #   add.vector: most launches
 *   #
 *   # Hot loop, over work-items: 6 instructions for 8 work-items, about 1.5 cycles
 *   #   .LBB0_7_main_loop:
 *   #       vaddps    (%rdx), %ymm0, %ymm0       # k.cl:4
 */
#include "codegen-cpu/listing/listing.h"
#include "support/listing.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

enum {
    LONGEST_COPY = 120, /* instructions */
    MNEMONIC_WIDTH = 11,
    STATEMENT_WIDTH = 52
};

struct opening {
    const struct cpu_lister *lister;
    const struct cpu_kernel_report *kernel;
    struct arena *arena;
    struct text *out;
    bool is_assembly;
    const char *comment, *late_comment; /* what starts one at a line's start, and after code */
    const char *margin;                 /* before a loop's code */
    bool is_brief;                      /* it leaves out rare blocks, and the end of a long loop */
};

static const char *plural(unsigned count)
{
    return count == 1 ? "" : "s";
}

static void write_place(const struct opening *self, struct location where)
{
    listing_append_comment_text(self->out, sources_short_name(self->lister->sources, where.file));
    text_format(self->out, ":%u", where.line);
}

static void write_plan(const struct opening *self)
{
    const struct cpu_kernel_report *kernel = self->kernel;
    struct text *out = self->out;
    text_format(out, "\n%s Kernel ", self->comment);
    listing_append_comment_text(out, kernel->name);
    text_format(out, ": ");
    for (char *rest = arena_strdup(self->arena, kernel->plan); *rest;) {
        listing_append_comment_text(out, strsep(&rest, "\n"));
        text_format(out, "\n%s%s", *rest ? self->comment : "", *rest ? " " : "");
    }
    if (!self->is_assembly)
        return;
    text_format(out, "%s   registers: %u of %u vector, %u scalar", self->comment, kernel->registers,
                cpu_target_of(self->lister->options->isa)->registers, kernel->scalar_registers);
    text_format(out, kernel->spill_size ? "; %" PRIu64 " bytes of vectors spilled\n" : "\n",
                kernel->spill_size);
}

static unsigned size_of(const struct opening *self, const struct code_loop *loop, bool with_rare)
{
    code_blocks blocks = code_blocks_of(loop, with_rare, self->arena);
    unsigned size = 0;
    for (unsigned b = 0; b < blocks.count; b++)
        size += code_size_within(blocks.items[b], loop);
    return size;
}

static void write_heading(const struct opening *self, const struct code_loop *loop)
{
    unsigned size = size_of(self, loop, false);
    struct text *out = self->out;
    text_format(out, "%s\n%s Hot loop", self->comment, self->comment);
    if (loop->exit.where.file)
        text_format(out, loop->exit.is_kernels ? ", at " : ", over work-items");
    if (loop->exit.where.file && loop->exit.is_kernels)
        write_place(self, loop->exit.where);
    text_format(out, ": %u instruction%s", size, plural(size));
    if (loop->mark.items)
        text_format(out, " for %u work-item%s", loop->mark.items, plural(loop->mark.items));
    struct cpu_loop_estimate estimate = {0};
    if (self->is_assembly)
        estimate = code_estimate(loop, self->lister->options->isa, self->arena);
    if (estimate.cycles > 0)
        text_format(out, ", about %.1f cycles", estimate.cycles);
    if (estimate.cycles > 0 && estimate.instructions != size)
        text_format(out, " on its longest path of %u", estimate.instructions);
    text_format(out, "\n");
}

static void write_instruction(const struct opening *self,
                              const struct code_instruction *instruction)
{
    struct text *out = self->out;
    const char *text = instruction->text, *tab = strchr(text, '\t');
    if (tab)
        text = arena_format(self->arena, "%-*.*s %s", MNEMONIC_WIDTH, (int)(tab - text), text,
                            tab + 1);
    const struct code_position *position = &instruction->position;
    if (!position->where.file) {
        text_format(out, "%s    %s\n", self->margin, text);
        return;
    }
    text_format(out, "%s    %-*s %s ", self->margin, STATEMENT_WIDTH, text, self->late_comment);
    if (position->is_missing)
        text_format(out, LISTING_NO_LINE);
    else
        write_place(self, position->where);
    text_format(out, "%s%s\n", strstr(instruction->comment, " Spill") ? ", spill" : "",
                strstr(instruction->comment, " Reload") ? ", reload" : "");
}

typedef LIST(struct location) places;

/* Keeps them in order, with each line once. */
static void add_place(places *all, struct location where, struct arena *arena)
{
    unsigned at = 0;
    for (int order; at < all->count; at++) {
        order = strcmp(all->items[at].file, where.file);
        if (order > 0 || (order == 0 && all->items[at].line >= where.line))
            break;
    }
    if (at < all->count && location_same_line(all->items[at], where))
        return;
    LIST_PUSH(arena, *all, where);
    memmove(&all->items[at + 1], &all->items[at], (all->count - 1 - at) * sizeof where);
    all->items[at] = where;
}

static void write_sources(const struct opening *self, places all)
{
    struct listing listing = {self->arena, self->lister->sources, self->out,
                              .comment = arena_format(self->arena, "%s  ", self->comment)};
    for (unsigned i = 0; i < all.count; i++)
        listing_quote(&listing, all.items[i].file, all.items[i].line);
}

static void write_loop(const struct opening *self, const struct code_loop *loop)
{
    write_heading(self, loop);
    code_blocks blocks = code_blocks_of(loop, !self->is_brief, self->arena);
    unsigned most = self->is_brief ? LONGEST_COPY : UINT_MAX, written = 0;
    places sources = {0};
    for (unsigned b = 0; b < blocks.count && written < most; b++) {
        const struct code_block *block = blocks.items[b];
        text_format(self->out, "%s%s:\n", self->margin, block->label);
        for (unsigned i = 0; i < code_size_within(block, loop) && written < most; i++, written++) {
            const struct code_instruction *instruction = block->instructions.items[i];
            write_instruction(self, instruction);
            if (!instruction->position.is_missing)
                add_place(&sources, instruction->position.where, self->arena);
        }
    }
    unsigned left = size_of(self, loop, true) - written;
    if (left)
        text_format(self->out, "%s    ... and %u more%s, which -hot shows\n", self->margin, left,
                    written < size_of(self, loop, false) ? "" : " on rare paths");
    write_sources(self, sources);
}

static void write_opening(const struct opening *self, code_loops loops)
{
    write_plan(self);
    for (unsigned i = 0; i < loops.count; i++)
        write_loop(self, loops.items[i]);
    if (!loops.count)
        text_format(self->out, "%s   no hot loop\n", self->comment);
}

static bool is_first(code_functions all, const struct code_function *function)
{
    unsigned i = 0;
    while (all.items[i]->kernel != function->kernel)
        i++;
    return all.items[i] == function;
}

void cpu_open_kernel(const struct cpu_lister *lister, code_functions all,
                     const struct code_function *function, bool is_assembly)
{
    if (!function->kernel || !is_first(all, function))
        return;
    struct arena arena = {0};
    const char *comment = is_assembly ? "#" : ";";
    bool is_arm = is_assembly && !cpu_isa_is_x86(lister->options->isa);
    struct opening self = {lister,  function->kernel,        &arena, lister->hot, is_assembly,
                           comment, is_arm ? "//" : comment, "",     false};
    code_loops loops = code_hot_loops(all, function->kernel, lister->options, &arena);
    if (lister->hot)
        write_opening(&self, loops);
    if (lister->whole) {
        self.out = lister->whole;
        self.margin = arena_format(&arena, "%s   ", comment);
        self.is_brief = true;
        loops.count = loops.count > 0;
        write_opening(&self, loops);
        text_format(self.out, "\n");
    }
    arena_free(&arena);
}
