/* Count the spills in the loops where a kernel's fastest form spends its time, and estimate the
 * cycles of the innermost ones. The loops over groups and rows run too seldom to matter. */
#include "codegen-cpu/advice/advice.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Spills are worth advice from this many, if they are also one instruction in so many. */
    FEWEST_SPILLS = 4,
    RAREST_SPILLS = 25
};

struct study {
    const struct cpu_options *options;
    struct arena *arena, *scratch;
    struct cpu_kernel_report *kernel;
    LIST(const char *) slots;      /* of this function's stack */
    const struct code_loop *worst; /* for spills; may be NULL */
    unsigned worst_spills;
};

/* Returns the operand that names the stack slot, or NULL if it is no spill of a vector register. */
static const char *spill_slot(const struct code_instruction *instruction)
{
    const char *text = instruction->text;
    if (!strstr(instruction->comment, " Spill") || !(strstr(text, "mm") || strstr(text, "\tq")))
        return NULL;
    return strchr(text, '[') ? strchr(text, '[') : strrchr(text, ',');
}

static void add_slot(struct study *self, const char *slot, const char *comment)
{
    size_t length = strcspn(slot, ")]") + 1;
    for (unsigned i = 0; i < self->slots.count; i++)
        if (strncmp(self->slots.items[i], slot, length) == 0)
            return;
    LIST_PUSH(self->scratch, self->slots, slot);
    self->kernel->spill_size += strtoul(comment + strspn(comment, "#/ "), NULL, 10);
}

/* A loop of the kernel's own runs more often than the code around it. */
static bool is_worst(const struct study *self, const struct code_loop *loop, unsigned spills)
{
    if (self->worst && loop->exit.is_kernels != self->worst->exit.is_kernels)
        return loop->exit.is_kernels;
    return spills > self->worst_spills;
}

/* Calls are on the rare paths of built-ins, and what is saved around them does not count. */
static void count_spills(struct study *self, const struct code_loop *loop)
{
    unsigned spills = 0;
    for (unsigned b = 0; b < loop->blocks.count; b++) {
        const struct code_block *block = loop->blocks.items[b];
        for (unsigned i = 0; !block->calls && i < block->instructions.count; i++) {
            const char *slot = spill_slot(block->instructions.items[i]);
            if (slot)
                add_slot(self, slot, block->instructions.items[i]->comment);
            spills += slot != NULL;
        }
    }
    if (spills >= FEWEST_SPILLS && spills * RAREST_SPILLS >= loop->instructions &&
        is_worst(self, loop, spills)) {
        self->worst = loop;
        self->worst_spills = spills;
    }
}

/* Unrolling leaves several loops for one of the source, and the longest does the work. */
static void add_estimate(const struct study *self, const struct code_loop *loop)
{
    struct cpu_loop_estimate estimate = code_estimate(loop, self->options->isa, self->arena);
    if (estimate.cycles <= 0)
        return;
    for (unsigned i = 0; i < self->kernel->loops.count; i++) {
        struct cpu_loop_estimate *old = &self->kernel->loops.items[i];
        if (old->is_over_items == estimate.is_over_items &&
            location_same_line(old->where, estimate.where)) {
            *old = old->instructions < estimate.instructions ? estimate : *old;
            return;
        }
    }
    LIST_PUSH(self->arena, self->kernel->loops, estimate);
}

static void study_loop(struct study *self, const struct code_loop *loop)
{
    /* With no source positions, the versions cannot be told apart. */
    bool is_known = loop->exit.where.file != NULL;
    if (loop->is_outer || (is_known && loop->mark.role != CODE_MAIN))
        return;
    count_spills(self, loop);
    if (self->options->wants_advice && is_known && !loop->header->is_rare &&
        code_is_users_loop(loop, &self->options->sites))
        add_estimate(self, loop);
}

static void study_function(struct study *self, const struct code_function *function)
{
    self->slots.count = 0;
    for (const struct code_block *block = function->first; block; block = block->next) {
        self->kernel->instructions += block->instructions.count;
        if (block->loop && block->loop->header == block)
            study_loop(self, block->loop);
    }
}

static void keep_hot_loop(const struct study *self, code_functions functions)
{
    code_loops loops = code_hot_loops(functions, self->kernel, self->options, self->scratch);
    if (!loops.count)
        return;
    self->kernel->hot_loop = code_estimate(loops.items[0], self->options->isa, self->arena);
    code_blocks blocks = code_blocks_of(loops.items[0], false, self->scratch);
    struct text code = {0};
    for (unsigned b = 0; b < blocks.count; b++)
        for (unsigned i = 0; i < code_size_within(blocks.items[b], loops.items[0]); i++)
            text_format(&code, "%s\n", blocks.items[b]->instructions.items[i]->text);
    self->kernel->hot_code = arena_strndup(self->arena, code.bytes, code.length);
    text_free(&code);
}

static void advise_on_kernel(const struct study *self)
{
    struct cpu_kernel_report *kernel = self->kernel;
    const char *isa = cpu_isa_name(self->options->isa);
    if (self->worst) {
        const char *text = arena_format(self->arena,
                                        "kernel '%s' spills %llu bytes of registers to memory on "
                                        "%s, with %u stores among the %u instructions of this %s",
                                        kernel->name, (unsigned long long)kernel->spill_size, isa,
                                        self->worst_spills, self->worst->instructions,
                                        self->worst->exit.is_kernels ? "loop" : "kernel");
        LIST_PUSH(self->arena, kernel->advice,
                  (struct advice){ADVICE_SPILL, code_place_of(self->worst, self->arena),
                                  .words = {text, .remedy = ADVICE_ON_SPILLS}});
    }
    for (unsigned i = 0; i < kernel->loops.count; i++) {
        const struct cpu_loop_estimate *loop = &kernel->loops.items[i];
        const char *text = arena_format(
            self->arena,
            "this loop takes about %.1f cycles per iteration on %s, for %u work-item%s at a time",
            loop->cycles, isa, loop->items, loop->items == 1 ? "" : "s");
        const char *method =
            arena_format(self->arena, "%u instructions, by LLVM's model '%s', with data in cache",
                         loop->instructions, loop->model);
        if (!loop->is_over_items)
            LIST_PUSH(
                self->arena, kernel->advice,
                (struct advice){ADVICE_CYCLES, loop->where, .words = {text, .method = method}});
    }
}

void cpu_advise_on_assembly(code_functions functions, const struct cpu_options *options,
                            struct arena *arena, struct cpu_report *report)
{
    struct arena scratch = {0};
    for (unsigned k = 0; k < report->kernels.count; k++) {
        struct study self = {options, arena, &scratch, .kernel = &report->kernels.items[k]};
        advice_count_registers(functions, options, self.kernel);
        for (unsigned i = 0; i < functions.count; i++)
            if (code_usually_runs(functions.items[i], self.kernel))
                study_function(&self, functions.items[i]);
        if (options->wants_advice)
            keep_hot_loop(&self, functions);
        if (options->wants_advice && options->optimise)
            advise_on_kernel(&self);
    }
    arena_free(&scratch);
}
