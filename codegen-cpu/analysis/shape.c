/* Shape analysis: start from the ids, assume the best of everything else, and iterate.
 *
 * Divergence spreads through operands (shape_rules.c) and through control flow: a phi varies
 * where paths that left a divergent branch meet again, and so does a value that leaves a loop
 * which work-items leave at different times.
 */
#include "codegen-cpu/analysis/shape.h"

#include "codegen-cpu/analysis/traffic.h"
#include "codegen-cpu/build.h"

#include <inttypes.h>
#include <string.h>

static const struct cpu_shape uniform = {CPU_UNIFORM, 0, 64, true};
static const struct cpu_shape varying = {.kind = CPU_VARYING};

struct cpu_shape cpu_shape_of(const struct cpu_shapes *shapes, LLVMValueRef value)
{
    const struct cpu_shape *shape = map_get(&shapes->values, value);
    if (shape)
        return *shape;
    return LLVMIsAInstruction(value) ? (struct cpu_shape){0} : uniform;
}

bool cpu_is_uniform(const struct cpu_shapes *shapes, LLVMValueRef value)
{
    return cpu_shape_of(shapes, value).kind <= CPU_UNIFORM;
}

/* Moves a value's shape towards varying, never back, so that the iteration ends. */
static bool update(struct cpu_shapes *shapes, LLVMValueRef value, struct cpu_shape shape)
{
    struct cpu_shape *slot = map_get(&shapes->values, value);
    if (!slot) {
        slot = ARENA_NEW(shapes->arena, struct cpu_shape, 1);
        map_put(&shapes->values, value, slot);
    }
    struct cpu_shape old = *slot;
    *slot = cpu_merge_shapes(old, shape);
    return old.kind != slot->kind || old.stride != slot->stride || old.bits != slot->bits;
}

static struct cpu_shape param_shape(struct cpu_param_facts facts, enum cpu_span span)
{
    static const struct cpu_shape counting = {CPU_STRIDED, 1, 64, true};
    if (facts.shape == CPU_SAME_IN_GROUP)
        return uniform;
    if (span == CPU_WHOLE_GROUP || facts.shape == CPU_UNPREDICTABLE)
        return varying;
    if (facts.shape != CPU_SAME_IN_SUB_GROUP && span == CPU_ALONG_X + facts.dimension)
        return counting;
    return facts.shape == CPU_COUNTS || span == CPU_ALONG_X ? uniform : varying;
}

static void seed(struct cpu_shapes *shapes)
{
    for (unsigned param = 0; param < CPU_FIRST_ARGUMENT; param++)
        update(shapes, LLVMGetParam(shapes->cfg->function, param),
               param_shape(cpu_param_facts(param), shapes->span));
}

/* The walk from one divergent branch. Each block that work-items can reach is labelled with the
 * last block at which their way there was decided; two labels at one block make it a join. */
struct walk {
    struct cpu_shapes *shapes;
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
    struct cpu_block_shape *blocks = walk->shapes->blocks;
    blocks[loop->header->number].divergent_loop = true;
    for (unsigned i = loop->header->number; i <= block->number; i++)
        blocks[i].partial = true;
    for (unsigned i = 0; i < loop->exits.count; i++) {
        arrive(walk, loop->exits.items[i], loop->exits.items[i]);
        blocks[loop->exits.items[i]->number].join = true;
    }
}

static void spread_divergence(struct cpu_shapes *shapes, const struct ir_block *branch,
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

static struct cpu_shape phi_shape(const struct cpu_shapes *shapes, const struct ir_block *block,
                                  LLVMValueRef phi)
{
    bool join = shapes->blocks[block->number].join;
    struct cpu_shape shape = {0};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        if (!LLVMIsUndef(value))
            shape = cpu_merge_shapes(shape, cpu_shape_of(shapes, value));
    }
    if (shape.kind == CPU_UNSET)
        shape = uniform;
    return join ? cpu_blend_shapes(shape, shape) : shape;
}

static bool visit(struct cpu_shapes *shapes, const struct ir_block *block,
                  const struct ir_block **labels)
{
    bool changed = false;
    IR_EACH_INSTRUCTION (instruction, block->ref) {
        if (cpu_shape_of(shapes, instruction).kind == CPU_VARYING)
            continue;
        changed |= update(shapes, instruction,
                          LLVMIsAPHINode(instruction) ? phi_shape(shapes, block, instruction)
                                                      : cpu_transfer_shape(shapes, instruction));
    }
    bool *divergent = &shapes->blocks[block->number].divergent_branch;
    if (!*divergent && block->successors.count == 2 &&
        !cpu_is_uniform(shapes, LLVMGetCondition(block->terminator))) {
        *divergent = true;
        spread_divergence(shapes, block, labels);
    }
    return changed;
}

static struct cpu_shapes *analyse(struct arena *arena, const struct ir_cfg *cfg, enum cpu_span span,
                                  ir_values known_to_vary)
{
    struct cpu_shapes *shapes = ARENA_NEW(arena, struct cpu_shapes, 1);
    *shapes = (struct cpu_shapes){
        .arena = arena,
        .cfg = cfg,
        .span = span,
        .values.arena = arena,
        .blocks = ARENA_NEW(arena, struct cpu_block_shape, cfg->blocks.count),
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

struct cpu_shapes *cpu_analyse_shapes(struct arena *arena, LLVMValueRef function,
                                      enum cpu_span span)
{
    return analyse(arena, ir_cfg_create(arena, function), span, (ir_values){0});
}

struct cpu_shapes *cpu_analyse_across_barriers(struct arena *arena, LLVMValueRef function,
                                               enum cpu_span span)
{
    const struct ir_cfg *cfg = ir_cfg_create(arena, function);
    return analyse(arena, cfg, span, cpu_unsettled_loads(arena, cfg));
}

static void note_instruction(struct text *notes, const struct cpu_shapes *shapes,
                             LLVMValueRef instruction)
{
    static const char *const kinds[] = {"unset", "uniform", "strided", "likely", "varying"};
    LLVMValueRef address = ir_address_of(instruction);
    struct cpu_shape shape = cpu_shape_of(shapes, address ? address : instruction);
    text_format(notes, ";   %s%s", address ? "address " : "", kinds[shape.kind]);
    if (shape.kind == CPU_STRIDED || shape.kind == CPU_LIKELY)
        text_format(notes, " by %" PRId64, shape.stride);
    if (shape.kind == CPU_STRIDED && !shape.exact)
        text_format(notes, " in %u bits", shape.bits);
    char *printed = LLVMPrintValueToString(instruction);
    text_format(notes, ": %s\n", printed + strspn(printed, " "));
    LLVMDisposeMessage(printed);
}

void cpu_note_shapes(struct cpu_build *build, struct cpu_path *path)
{
    for (unsigned r = 0; build->notes && r < path->regions.count; r++) {
        LLVMValueRef function = path->regions.items[r].scalar;
        struct cpu_shapes *shapes = cpu_analyse_shapes(build->scratch, function, CPU_ALONG_X);
        text_format(build->notes, "; shapes of %s\n", ir_name(function));
        for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
            const struct cpu_block_shape *block = &shapes->blocks[i];
            text_format(build->notes, "; block %u%s%s%s\n", i, block->join ? ", join" : "",
                        block->partial ? ", partial" : "",
                        block->divergent_loop ? ", divergent loop" : "");
            IR_EACH_INSTRUCTION (instruction, shapes->cfg->blocks.items[i]->ref)
                note_instruction(build->notes, shapes, instruction);
        }
    }
}
