/* The order of a SPIR-V function's blocks, and the entries of its phis. */
#include "portable/input/spirv_edits.h"
#include "portable/spirv/values.h"

#include <string.h>

/* The next label that `branch` names from operand `*at` on, or 0. `*at` starts as 0. */
static uint32_t next_target(const struct spirv_binary *b, const struct spirv_instruction *branch,
                            unsigned *at)
{
    unsigned end = branch->operands.count, step = 1;
    if (branch->op == SpvOpSwitch) {
        const struct spirv_instruction *type = spirv_type_of(b, branch->operands.items[0]);
        step = type->op == SpvOpTypeInt && type->operands.items[0] > 32 ? 3 : 2;
    } else if (branch->op == SpvOpBranchConditional) {
        end = 3; /* weights may follow */
    } else if (branch->op != SpvOpBranch) {
        return 0;
    }
    if (!*at && branch->op != SpvOpBranch)
        *at = 1;
    if (*at >= end)
        return 0;
    *at += step;
    return branch->operands.items[*at - step];
}

struct block {
    unsigned start, end; /* in the code */
    const struct spirv_instruction *branch;
    bool seen;
    unsigned next_operand;
};

/* Returns the blocks by their labels. */
static struct block *find_blocks(struct spirv_binary *b)
{
    const spirv_instructions *code = &b->sections[SPIRV_CODE];
    struct block *blocks = ARENA_NEW(b->arena, struct block, b->definitions.count), *open = NULL;
    for (unsigned i = 0; i < code->count; i++) {
        const struct spirv_instruction *instruction = code->items[i];
        SpvOp op = instruction->op;
        if (op == SpvOpLabel) {
            open = &blocks[instruction->id];
            open->start = i;
        }
        open = op == SpvOpFunctionEnd ? NULL : open;
        if (open)
            open->end = i + 1;
        if (open && op != SpvOpLine && op != SpvOpNoLine && op != SpvOpNop)
            open->branch = instruction;
    }
    return blocks;
}

static void append_block(struct spirv_binary *b, spirv_instructions *sorted,
                         const struct block *block)
{
    for (unsigned i = block->start; i < block->end; i++)
        LIST_PUSH(b->arena, *sorted, b->sections[SPIRV_CODE].items[i]);
}

/* Appends the blocks that `entry` reaches before the instruction `end`, in reverse post-order. */
static void append_reachable(struct spirv_binary *b, struct block *blocks, uint32_t entry,
                             unsigned end, spirv_instructions *sorted)
{
    spirv_words path = {0}, finished = {0};
    LIST_PUSH(b->arena, path, entry);
    blocks[entry].seen = true;
    while (path.count) {
        struct block *block = &blocks[path.items[path.count - 1]];
        uint32_t target = next_target(b, block->branch, &block->next_operand);
        if (!target) {
            path.count--;
            LIST_PUSH(b->arena, finished, path.items[path.count]);
        } else if (target < b->definitions.count && blocks[target].branch && !blocks[target].seen &&
                   blocks[target].start < end) {
            blocks[target].seen = true;
            LIST_PUSH(b->arena, path, target);
        }
    }
    while (finished.count)
        append_block(b, sorted, &blocks[finished.items[--finished.count]]);
}

void input_sort_spirv_blocks(struct spirv_binary *b)
{
    const spirv_instructions *code = &b->sections[SPIRV_CODE];
    struct block *blocks = find_blocks(b);
    spirv_instructions sorted = {0};
    for (unsigned i = 0, end = 0; i < code->count;) {
        struct spirv_instruction *first = code->items[i];
        if (first->op != SpvOpLabel || blocks[first->id].start != i) {
            LIST_PUSH(b->arena, sorted, first);
            i++;
            continue;
        }
        struct block *block = &blocks[first->id];
        if (i >= end) {
            for (end = i; end < code->count && code->items[end]->op != SpvOpFunctionEnd;)
                end++;
            append_reachable(b, blocks, first->id, end, &sorted);
        } else if (!block->seen) {
            block->seen = true;
            append_block(b, &sorted, block);
        }
        i = block->end;
    }
    b->sections[SPIRV_CODE] = sorted;
}

void input_hoist_spirv_variables(struct spirv_binary *b)
{
    struct spirv_instruction **code = b->sections[SPIRV_CODE].items;
    unsigned place = 0; /* for the next variable, once the function's first label is past */
    for (unsigned i = 0; i < b->sections[SPIRV_CODE].count; i++) {
        struct spirv_instruction *instruction = code[i];
        if (instruction->op == SpvOpFunctionEnd)
            place = 0;
        if (instruction->op == SpvOpLabel && !place)
            place = i + 1;
        if (instruction->op == SpvOpVariable && place) {
            for (unsigned k = i; k > place; k--)
                code[k] = code[k - 1];
            code[place++] = instruction;
        }
    }
}

/* Gives the phis a copy, made in the block `from`, of each constant sampler. */
static void copy_samplers(struct spirv_binary *b, const spirv_instructions *phis, uint32_t from)
{
    for (unsigned i = 0; i < phis->count; i++) {
        const struct spirv_instruction *phi = phis->items[i];
        for (unsigned k = 0; k < phi->operands.count; k += 2) {
            uint32_t *entry = phi->operands.items + k;
            if (entry[1] == from && spirv_definition(b, entry[0])->op == SpvOpConstantSampler)
                entry[0] = spirv_emit(b, SpvOpCopyObject, phi->type, entry, 1);
        }
    }
}

/* The translator makes a call for a constant sampler where it is used, which a phi cannot have. */
void input_load_spirv_samplers(struct spirv_binary *b)
{
    spirv_instructions code = b->sections[SPIRV_CODE], phis = {0};
    for (unsigned i = 0; i < code.count; i++)
        if (code.items[i]->op == SpvOpPhi &&
            spirv_definition(b, code.items[i]->type)->op == SpvOpTypeSampler)
            LIST_PUSH(b->arena, phis, code.items[i]);
    if (!phis.count)
        return;
    b->sections[SPIRV_CODE] = (spirv_instructions){0};
    uint32_t label = 0;
    for (unsigned i = 0; i < code.count; i++) {
        SpvOp op = code.items[i]->op;
        label = op == SpvOpLabel ? code.items[i]->id : label;
        /* A branch ends its block, but a merge instruction must come just before it. */
        if (op == SpvOpLoopMerge || op == SpvOpSelectionMerge || op == SpvOpBranch ||
            op == SpvOpBranchConditional || op == SpvOpSwitch)
            copy_samplers(b, &phis, label);
        LIST_PUSH(b->arena, b->sections[SPIRV_CODE], code.items[i]);
    }
}

static bool has_entry(const spirv_words *entries, const uint32_t *entry)
{
    for (unsigned i = 0; i < entries->count; i += 2)
        if (memcmp(entries->items + i, entry, 2 * sizeof *entry) == 0)
            return true;
    return false;
}

static unsigned count_edges(const struct spirv_binary *b, const struct block *from, uint32_t to)
{
    unsigned count = 0, at = 0;
    for (uint32_t target; (target = next_target(b, from->branch, &at));)
        count += target == to;
    return count;
}

void input_list_spirv_phis(struct spirv_binary *b, enum phi_entries wanted)
{
    const struct block *blocks = find_blocks(b);
    uint32_t label = 0;
    for (unsigned i = 0; i < b->sections[SPIRV_CODE].count; i++) {
        struct spirv_instruction *phi = b->sections[SPIRV_CODE].items[i];
        label = phi->op == SpvOpLabel ? phi->id : label;
        if (phi->op != SpvOpPhi)
            continue;
        spirv_words entries = {0};
        for (unsigned k = 0; k + 1 < phi->operands.count; k += 2) {
            const uint32_t *entry = phi->operands.items + k;
            unsigned copies = wanted == PHI_BY_EDGE ? count_edges(b, &blocks[entry[1]], label)
                                                    : !has_entry(&entries, entry);
            for (unsigned word = 0; word < 2 * copies; word++)
                LIST_PUSH(b->arena, entries, entry[word % 2]);
        }
        phi->operands = entries;
    }
}
