/* What each block and loop is for, by a vote of its instructions' marks, and which loops are hot.
 *
 * It takes a vote because LLVM moves instructions, such as those that it hoists from a loop. */
#include "codegen-cpu/listing/code.h"
#include "codegen-cpu/state.h"

#include <string.h>

/* No count of trips is known, so each loop is taken to make this many. */
#define TRIPS 16.0

struct vote {
    unsigned placed, counts[CODE_ROLE_COUNT];
    struct code_mark marks[CODE_ROLE_COUNT];
};

const struct cpu_form_report *code_form_of(const struct cpu_kernel_report *kernel, const char *name)
{
    for (unsigned i = 0; i < kernel->forms.count; i++) {
        const struct cpu_form_report *form = &kernel->forms.items[i];
        size_t length = strlen(form->name);
        if (strncmp(name, form->name, length) == 0 && strchr(".:\"", name[length]))
            return form;
    }
    return NULL;
}

bool code_is_within(const struct code_block *block, const struct code_loop *loop)
{
    const struct code_loop *own = block ? block->loop : NULL;
    while (own && own != loop)
        own = own->parent;
    return own != NULL;
}

static void add_votes(struct vote *vote, const struct code_block *block)
{
    for (unsigned i = 0; i < block->instructions.count; i++) {
        const struct code_position *position = &block->instructions.items[i]->position;
        if (position->is_missing)
            continue;
        vote->placed++;
        vote->counts[position->mark.role]++;
        vote->marks[position->mark.role] = position->mark;
    }
}

/* The version that has most votes. Its role is CODE_UNKNOWN if none has any. */
static struct code_mark winner(const struct vote *vote)
{
    enum code_role best = CODE_MAIN;
    for (enum code_role role = CODE_MAIN; role < CODE_ROLE_COUNT; role++)
        best = vote->counts[role] > vote->counts[best] ? role : best;
    return vote->marks[best];
}

static void survey(struct code_loop *loop)
{
    struct vote vote = {0};
    for (unsigned b = 0; b < loop->blocks.count; b++) {
        const struct code_block *block = loop->blocks.items[b];
        add_votes(&vote, block);
        for (unsigned i = 0; i < block->instructions.count; i++) {
            const struct code_instruction *instruction = block->instructions.items[i];
            bool falls_out = !instruction->is_jump && !code_is_within(block->next, loop) &&
                             i + 1 == block->instructions.count;
            if (instruction->target && (falls_out || !code_is_within(instruction->target, loop)))
                loop->exit = instruction->position;
            loop->instructions++;
            loop->main += !block->is_rare && instruction->position.mark.role == CODE_MAIN;
        }
    }
    loop->mark = winner(&vote);
    if (loop->parent) {
        loop->parent->holds_usual_loop |= !loop->header->is_rare;
        loop->parent->is_outer |= loop->exit.where.file && !loop->exit.is_kernels;
    }
}

static enum code_role role_of(const struct code_function *function, const struct code_block *block)
{
    const struct code_loop *loop = block->loop;
    if (loop && !loop->is_outer && loop->mark.role)
        return loop->mark.role;
    struct vote vote = {0};
    add_votes(&vote, block);
    enum code_role role = winner(&vote).role;
    if (role && 2 * vote.counts[role] > vote.placed)
        return role;
    if (!loop)
        return CODE_SETUP;
    if (loop->is_outer || loop->exit.where.file)
        return CODE_OUTER;
    return function->form->is_fallback ? CODE_FALLBACK : CODE_UNKNOWN;
}

void code_find_roles(struct code_function *function, const struct cpu_report *report)
{
    for (unsigned k = 0; !function->form && k < report->kernels.count; k++) {
        function->form = code_form_of(&report->kernels.items[k], function->name);
        function->kernel = function->form ? &report->kernels.items[k] : NULL;
    }
    for (unsigned i = 0; i < function->loops.count; i++)
        survey(function->loops.items[i]);
    for (struct code_block *block = function->first; function->form && block; block = block->next)
        block->role = role_of(function, block);
}

const char *code_block_name(const struct code_block *block, struct arena *arena)
{
    static const char *const names[] = {[CODE_MAIN] = "main",         [CODE_REST] = "rest",
                                        [CODE_TAIL] = "tail",         [CODE_EDGE] = "edge",
                                        [CODE_BOUNDS] = "bounds",     [CODE_OUTER] = "outer",
                                        [CODE_FALLBACK] = "fallback", [CODE_SETUP] = "setup"};
    bool is_header = block->loop && block->loop->header == block;
    if (block->is_rare && block->loop)
        return is_header ? "rare_loop" : "rare";
    if (!block->role)
        return is_header ? "loop" : "block";
    if (is_header)
        return arena_format(arena, "%s_loop",
                            names[block->loop->is_outer ? CODE_OUTER : block->role]);
    return names[block->role];
}

struct location code_place_of(const struct code_loop *loop, struct arena *arena)
{
    struct location where = loop->exit.where;
    where.file = where.file ? arena_strdup(arena, where.file) : NULL;
    where.column += !where.column;
    return where;
}

bool code_usually_runs(const struct code_function *function, const struct cpu_kernel_report *kernel)
{
    return function->form && function->form == kernel->forms.items;
}

bool code_is_users_loop(const struct code_loop *loop, const ir_sites *sites)
{
    return !loop->is_per_lane &&
           (!loop->exit.is_kernels || ir_is_users_loop(sites, loop->exit.where));
}

/* With no source positions, the versions cannot be told apart, nor the kernel's loops from ours. */
static double heat_of(const struct code_loop *loop, const ir_sites *sites)
{
    bool is_known = loop->exit.where.file != NULL;
    if (loop->header->is_rare || !code_is_users_loop(loop, sites) ||
        (is_known && loop->mark.role != CODE_MAIN))
        return 0;
    double heat = (is_known ? loop->main : loop->instructions) * (loop->mark.repeats ? TRIPS : 1);
    for (const struct code_loop *around = loop; around; around = around->parent)
        heat *= !is_known || around->exit.is_kernels ? TRIPS : 1;
    return loop->is_outer ? heat / TRIPS : heat;
}

static void insert_by_heat(code_loops *loops, struct code_loop *loop, struct arena *arena)
{
    LIST_PUSH(arena, *loops, loop);
    for (unsigned i = loops->count - 1; i && loops->items[i - 1]->heat < loop->heat; i--) {
        loops->items[i] = loops->items[i - 1];
        loops->items[i - 1] = loop;
    }
}

/* Each loop is shown with those inside it, so none that is listed holds another. */
static bool overlaps(code_loops listed, const struct code_loop *loop)
{
    for (unsigned i = 0; i < listed.count; i++)
        if (code_is_within(listed.items[i]->header, loop) ||
            code_is_within(loop->header, listed.items[i]))
            return true;
    return false;
}

code_loops code_hot_loops(code_functions functions, const struct cpu_kernel_report *kernel,
                          const struct cpu_options *options, struct arena *arena)
{
    code_loops all = {0}, hot = {0};
    for (unsigned f = 0; !cpu_is_debuggable(options) && f < functions.count; f++) {
        const struct code_function *function = functions.items[f];
        for (unsigned i = 0; code_usually_runs(function, kernel) && i < function->loops.count;
             i++) {
            struct code_loop *loop = function->loops.items[i];
            loop->heat = heat_of(loop, &options->sites);
            if (loop->heat > 0)
                insert_by_heat(&all, loop, arena);
        }
    }
    for (unsigned i = 0; i < all.count; i++)
        if (!overlaps(hot, all.items[i]))
            LIST_PUSH(arena, hot, all.items[i]);
    return hot;
}

static void add_blocks(code_blocks *blocks, const struct code_loop *loop, bool with_rare,
                       const struct code_block *first, const struct code_block *end,
                       struct arena *arena)
{
    for (const struct code_block *block = first; block && block != end; block = block->next)
        if (code_is_within(block, loop) && (with_rare || !block->is_rare))
            LIST_PUSH(arena, *blocks, block);
}

/* LLVM often puts a loop's last blocks just before its header, and its rare ones further on. */
code_blocks code_blocks_of(const struct code_loop *loop, bool with_rare, struct arena *arena)
{
    const struct code_block *after = loop->header;
    while (after && code_is_within(after, loop))
        after = after->next;
    code_blocks blocks = {0};
    add_blocks(&blocks, loop, with_rare, loop->header, after, arena);
    add_blocks(&blocks, loop, with_rare, loop->function->first, loop->header, arena);
    add_blocks(&blocks, loop, with_rare, after, NULL, arena);
    return blocks;
}

unsigned code_size_within(const struct code_block *block, const struct code_loop *loop)
{
    unsigned count = block->instructions.count;
    if (count < 2 || !block->instructions.items[count - 2]->target)
        return count;
    const struct code_instruction *last = block->instructions.items[count - 1];
    return count - (last->is_jump && !code_is_within(last->target, loop));
}
