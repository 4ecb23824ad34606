/* Shape analysis: start from the ids, assume the best of everything else, and iterate.
 *
 * Divergence spreads through operands (shape_rules.c) and through control flow: a phi varies
 * where paths that left a divergent branch meet again, and so does a value that leaves a loop
 * which work-items leave at different times.
 */
#include "ir/analysis/shape.h"

#include <inttypes.h>
#include <string.h>

static const struct ir_shape uniform = {IR_UNIFORM, 0, 64, true};
static const struct ir_shape varying = {.kind = IR_VARYING};

struct ir_shape ir_shape_of(const struct ir_shapes *shapes, LLVMValueRef value)
{
    const struct ir_shape *shape = map_get(&shapes->values, value);
    if (shape)
        return *shape;
    return LLVMIsAInstruction(value) ? (struct ir_shape){0} : uniform;
}

bool ir_is_uniform(const struct ir_shapes *shapes, LLVMValueRef value)
{
    return ir_shape_of(shapes, value).kind <= IR_UNIFORM;
}

/* Moves a value's shape towards varying, never back, so that the iteration ends. */
static bool update(struct ir_shapes *shapes, LLVMValueRef value, struct ir_shape shape)
{
    struct ir_shape *slot = map_get(&shapes->values, value);
    if (!slot) {
        slot = ARENA_NEW(shapes->arena, struct ir_shape, 1);
        map_put(&shapes->values, value, slot);
    }
    struct ir_shape old = *slot;
    *slot = ir_merge_shapes(old, shape);
    return old.kind != slot->kind || old.stride != slot->stride || old.bits != slot->bits;
}

static struct ir_shape id_shape(struct ir_id id, enum ir_axis axis)
{
    static const struct ir_shape counting = {IR_STRIDED, 1, 64, true};
    if (id.kind == IR_SAME_IN_GROUP)
        return uniform;
    if (axis == IR_WHOLE_GROUP || id.kind == IR_UNPREDICTABLE)
        return varying;
    if (id.kind != IR_SAME_IN_SUB_GROUP && axis == IR_ALONG_X + id.dimension)
        return counting;
    return id.kind == IR_COUNTS || axis == IR_ALONG_X ? uniform : varying;
}

static void seed(struct ir_shapes *shapes)
{
    struct ir_id id;
    for (LLVMValueRef param = LLVMGetFirstParam(shapes->cfg->function); param;
         param = LLVMGetNextParam(param))
        if (shapes->facts->find_id(param, &id))
            update(shapes, param, id_shape(id, shapes->axis));
}

/* The walk from one divergent branch. Each block that work-items can reach is labelled with the
 * last block at which their way there was decided; two labels at one block make it a join. */
struct walk {
    struct ir_shapes *shapes;
    const struct ir_block **labels;
    unsigned pending;
};

static void arrive(struct walk *walk, const struct ir_block *block, const struct ir_block *label)
{
    const struct ir_block **old = &walk->labels[block->number];
    if (!*old) {
        walk->pending++;
        *old = label;
    } else if (*old != label) {
        walk->shapes->blocks[block->number].join = true;
        *old = block;
    }
}

static void leave(struct walk *walk, const struct ir_block *block, const struct ir_block *label,
                  const struct ir_block *branch)
{
    for (unsigned i = 0; i < block->successors.count; i++) {
        const struct ir_block *next = block->successors.items[i];
        if (next->number > block->number)
            arrive(walk, next, label ? label : next);
    }

    /* Some work-items go round the branch's own loop again while others wait outside it. */
    const struct ir_loop *loop = block->loop;
    if (!loop || loop->latch != block || !ir_loop_contains(loop, branch))
        return;
    struct ir_block_shape *blocks = walk->shapes->blocks;
    blocks[loop->header->number].divergent_loop = true;
    for (unsigned i = loop->header->number; i <= block->number; i++)
        blocks[i].partial = true;
    for (unsigned i = 0; i < loop->exits.count; i++) {
        arrive(walk, loop->exits.items[i], loop->exits.items[i]);
        blocks[loop->exits.items[i]->number].join = true;
    }
}

static void spread_divergence(struct ir_shapes *shapes, const struct ir_block *branch,
                              const struct ir_block **labels)
{
    struct walk walk = {shapes, labels, 0};
    leave(&walk, branch, NULL, branch);
    for (unsigned i = branch->number + 1; walk.pending; i++) {
        const struct ir_block *label = labels[i];
        if (!label)
            continue;
        labels[i] = NULL;
        if (--walk.pending == 0)
            break;
        shapes->blocks[i].partial = true;
        leave(&walk, shapes->cfg->blocks.items[i], label, branch);
    }
}

static struct ir_shape phi_shape(const struct ir_shapes *shapes, const struct ir_block *block,
                                 LLVMValueRef phi)
{
    bool join = shapes->blocks[block->number].join;
    struct ir_shape shape = {0};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        if (!LLVMIsUndef(value))
            shape = ir_merge_shapes(shape, ir_shape_of(shapes, value));
    }
    if (shape.kind == IR_UNSET)
        shape = uniform;
    return join ? ir_blend_shapes(shape, shape) : shape;
}

static struct ir_shape instruction_shape(const struct ir_shapes *shapes,
                                         const struct ir_block *block, LLVMValueRef instruction)
{
    struct ir_id id;
    if (shapes->facts->find_id(instruction, &id))
        return id_shape(id, shapes->axis);
    return LLVMIsAPHINode(instruction) ? phi_shape(shapes, block, instruction)
                                       : ir_transfer_shape(shapes, instruction);
}

static bool visit(struct ir_shapes *shapes, const struct ir_block *block,
                  const struct ir_block **labels)
{
    bool changed = false;
    IR_EACH_INSTRUCTION (instruction, block->ref) {
        if (ir_shape_of(shapes, instruction).kind == IR_VARYING)
            continue;
        changed |= update(shapes, instruction, instruction_shape(shapes, block, instruction));
    }
    bool *divergent = &shapes->blocks[block->number].divergent_branch;
    if (!*divergent && block->successors.count == 2 &&
        !ir_is_uniform(shapes, LLVMGetCondition(block->terminator))) {
        *divergent = true;
        spread_divergence(shapes, block, labels);
    }
    return changed;
}

const struct ir_shapes *ir_analyse_shapes(const struct ir_facts *facts, const struct ir_cfg *cfg,
                                          enum ir_axis axis, ir_values known_to_vary)
{
    struct arena *arena = facts->arena;
    struct ir_shapes *shapes = ARENA_NEW(arena, struct ir_shapes, 1);
    *shapes = (struct ir_shapes){
        .arena = arena,
        .cfg = cfg,
        .facts = facts,
        .axis = axis,
        .values.arena = arena,
        .blocks = ARENA_NEW(arena, struct ir_block_shape, cfg->blocks.count),
    };
    const struct ir_block **labels = ARENA_NEW(arena, const struct ir_block *, cfg->blocks.count);
    seed(shapes);
    for (unsigned i = 0; i < known_to_vary.count; i++)
        update(shapes, known_to_vary.items[i], varying);
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = 0; i < cfg->blocks.count; i++)
            changed |= visit(shapes, cfg->blocks.items[i], labels);
    }
    return shapes;
}

static void note_instruction(struct text *notes, const struct ir_shapes *shapes,
                             LLVMValueRef instruction)
{
    static const char *const kinds[] = {"unset", "uniform", "strided", "likely", "varying"};
    LLVMValueRef address = ir_address_of(instruction);
    struct ir_shape shape = ir_shape_of(shapes, address ? address : instruction);
    text_format(notes, ";   %s%s", address ? "address " : "", kinds[shape.kind]);
    if (shape.kind == IR_STRIDED || shape.kind == IR_LIKELY)
        text_format(notes, " by %" PRId64, shape.stride);
    if (shape.kind == IR_STRIDED && !shape.exact)
        text_format(notes, " in %u bits", shape.bits);
    char *printed = LLVMPrintValueToString(instruction);
    text_format(notes, ": %s\n", printed + strspn(printed, " "));
    LLVMDisposeMessage(printed);
}

void ir_describe_shapes(const struct ir_shapes *shapes, struct text *out)
{
    text_format(out, "; shapes of %s\n", ir_name(shapes->cfg->function));
    for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
        const struct ir_block_shape *block = &shapes->blocks[i];
        text_format(out, "; block %u%s%s%s\n", i, block->join ? ", join" : "",
                    block->partial ? ", partial" : "",
                    block->divergent_loop ? ", divergent loop" : "");
        IR_EACH_INSTRUCTION (instruction, shapes->cfg->blocks.items[i]->ref)
            note_instruction(out, shapes, instruction);
    }
}
