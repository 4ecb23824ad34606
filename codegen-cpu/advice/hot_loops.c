/* Count the spills in the loops where a kernel's fastest form spends its time, and estimate the
 * cycles of the innermost ones. The loops over groups and rows run too seldom to matter. */
#include "codegen-cpu/advice/advice.h"
#include "codegen-cpu/advice/assembly.h"
#include "codegen-cpu/advice/machine_model.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Spills are worth advice from this many, if they are also one instruction in so many. */
    FEWEST_SPILLS = 4,
    RAREST_SPILLS = 25,
    LONGEST_ESTIMATED = 4000
};

struct loop {
    const struct asm_block *header; /* NULL if there is no such loop */
    struct asm_position exit;       /* of the last branch that leaves it */
    unsigned instructions, fastest; /* all of its own, and those of a fastest version */
    unsigned items, spills;
    bool is_outer; /* it holds a loop over work-items */
};

struct study {
    const struct cpu_options *options;
    struct arena *arena, *scratch;
    struct cpu_kernel_report *kernel;
    const struct asm_function *function;
    LIST(const char *) slots; /* of this function's stack */
    struct loop worst;        /* for spills */
};

static bool is_within(const struct asm_block *block, const struct asm_block *header)
{
    const struct asm_block *loop = block ? block->header : NULL;
    while (loop && loop != header)
        loop = loop->parent;
    return loop != NULL;
}

static struct loop survey(const struct asm_function *function, const struct asm_block *header)
{
    struct loop loop = {.header = header};
    for (unsigned b = 0; b < header->members.count; b++) {
        const struct asm_block *block = header->members.items[b];
        for (unsigned i = 0; i < block->instructions.count; i++) {
            const struct asm_instruction *instruction = &block->instructions.items[i];
            const struct asm_block *target = asm_target(function, instruction);
            bool falls_out = !asm_is_jump(instruction) && !is_within(block->next, header) &&
                             i + 1 == block->instructions.count;
            if (target && (falls_out || !is_within(target, header)))
                loop.exit = instruction->position;
            loop.instructions++;
            loop.fastest += instruction->position.items > 0;
            loop.items = instruction->position.items ? instruction->position.items : loop.items;
        }
    }
    return loop;
}

/* Returns the operand that names the stack slot, or NULL if it is no spill of a vector register. */
static const char *spill_slot(const struct asm_instruction *instruction)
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
static bool is_worse(struct loop loop, struct loop other)
{
    if (other.spills && loop.exit.is_kernels != other.exit.is_kernels)
        return loop.exit.is_kernels;
    return loop.spills > other.spills;
}

/* Calls are on the rare paths of built-ins, and what is saved around them does not count. */
static void count_spills(struct study *self, struct loop loop)
{
    for (unsigned b = 0; b < loop.header->members.count; b++) {
        const struct asm_block *block = loop.header->members.items[b];
        for (unsigned i = 0; !block->calls && i < block->instructions.count; i++) {
            const char *slot = spill_slot(&block->instructions.items[i]);
            if (slot)
                add_slot(self, slot, block->instructions.items[i].comment);
            loop.spills += slot != NULL;
        }
    }
    if (loop.spills >= FEWEST_SPILLS && loop.spills * RAREST_SPILLS >= loop.instructions &&
        is_worse(loop, self->worst))
        self->worst = loop;
}

/* Appends a block's instructions up to the branch that it usually takes, and returns where that
 * leads. LLVM lays code out such that the likely way is straight on. */
static const struct asm_block *follow(const struct study *self, const struct asm_block *block,
                                      const struct asm_block *header, struct text *path,
                                      unsigned *count)
{
    for (unsigned i = 0; i < block->instructions.count; i++) {
        const struct asm_instruction *instruction = &block->instructions.items[i];
        const struct asm_instruction *last =
            &block->instructions.items[block->instructions.count - 1];
        const struct asm_block *target = asm_target(self->function, instruction);
        const struct asm_block *onward =
            asm_is_jump(last) ? asm_target(self->function, last) : block->next;
        text_format(path, "%s\n", instruction->text);
        ++*count;
        if (asm_is_jump(instruction) ||
            (is_within(target, header) &&
             (target == header || !onward || onward->calls || !is_within(onward, header))))
            return target;
    }
    return block->next;
}

static double estimate_cycles(const struct study *self, const struct asm_block *header,
                              unsigned *count)
{
    struct text path = {0};
    const struct asm_block *block = header;
    do
        block = block->calls ? NULL : follow(self, block, header, &path, count);
    while (block && block != header && is_within(block, header) && *count < LONGEST_ESTIMATED);
    const struct cpu_target *target = cpu_target_of(self->options->isa);
    double cycles = block == header && *count
                        ? machine_model_cycles(target->system->triple, target->tune, path.bytes)
                        : 0;
    text_free(&path);
    return cycles;
}

static struct location keep(const struct study *self, struct location where)
{
    where.file = where.file ? arena_strdup(self->arena, where.file) : NULL;
    where.column += !where.column;
    return where;
}

/* Unrolling leaves several loops for one of the source, and the longest does the work. */
static void add_estimate(const struct study *self, struct loop loop)
{
    struct cpu_loop_estimate estimate = {.where = keep(self, loop.exit.where),
                                         .is_over_items = !loop.exit.is_kernels,
                                         .items = loop.items,
                                         .model = cpu_target_of(self->options->isa)->tune};
    estimate.cycles = estimate_cycles(self, loop.header, &estimate.instructions);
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

static void study_loop(struct study *self, struct loop loop)
{
    /* With no source positions, the versions cannot be told apart. */
    bool is_known = loop.exit.where.file != NULL;
    if (loop.is_outer || (is_known && 2 * loop.fastest <= loop.instructions))
        return;
    count_spills(self, loop);
    if (is_known && loop.header->is_innermost && !loop.header->is_per_lane &&
        (!loop.exit.is_kernels || ir_is_users_loop(&self->options->sites, loop.exit.where)))
        add_estimate(self, loop);
}

static void study_function(struct study *self, const struct asm_function *function)
{
    unsigned count = function->by_number.count;
    struct loop *loops = ARENA_NEW(self->scratch, struct loop, count);
    self->function = function;
    self->slots.count = 0;
    for (unsigned i = 0; i < count; i++) {
        const struct asm_block *block = function->by_number.items[i];
        if (block && block->header == block)
            loops[i] = survey(function, block);
    }
    for (unsigned i = 0; i < count; i++)
        if (loops[i].exit.where.file && !loops[i].exit.is_kernels && loops[i].header->parent)
            loops[loops[i].header->parent->number].is_outer = true;
    for (unsigned i = 0; i < count; i++)
        if (loops[i].header)
            study_loop(self, loops[i]);
}

static void advise_on_kernel(const struct study *self)
{
    struct cpu_kernel_report *kernel = self->kernel;
    const char *isa = cpu_isa_name(self->options->isa);
    if (self->worst.spills) {
        const char *text = arena_format(self->arena,
                                        "kernel '%s' spills %llu bytes of registers to memory on "
                                        "%s, with %u stores among the %u instructions of this %s",
                                        kernel->name, (unsigned long long)kernel->spill_size, isa,
                                        self->worst.spills, self->worst.instructions,
                                        self->worst.exit.is_kernels ? "loop" : "kernel");
        LIST_PUSH(self->arena, kernel->advice,
                  (struct advice){ADVICE_SPILL, keep(self, self->worst.exit.where),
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

void cpu_advise_on_assembly(const char *assembly, const struct cpu_options *options,
                            const struct sources *sources, struct arena *arena,
                            struct cpu_report *report)
{
    struct arena scratch = {0};
    asm_functions functions = asm_read(assembly, sources, &scratch);
    for (unsigned k = 0; k < report->kernels.count; k++) {
        struct study self = {options, arena, &scratch, .kernel = &report->kernels.items[k]};
        size_t length = strlen(self.kernel->fastest);
        for (unsigned i = 0; i < functions.count; i++)
            if (strncmp(functions.items[i].label, self.kernel->fastest, length) == 0)
                study_function(&self, &functions.items[i]);
        if (options->optimise)
            advise_on_kernel(&self);
    }
    arena_free(&scratch);
}
