/* Give a stencil a version for the interior, where no index meets an edge.
 *
 *   border:    if (x + i >= 0) sum += row[min(x + i, last)];
 *   interior:  sum += row[x + i];
 *
 * Whole vectors run the interior version, which has no clamp, mask or gather. The original becomes
 * the tail, and takes the rest. A `room` function tells how many work-items, from a given one on,
 * are in the interior on every trip of the kernel's loops. The end of a row of a flattened
 * index is an edge too: see quotients.c.
 */
#include "codegen-cpu/transform/ranges/ranges.h"
#include "ir/clone.h"
#include "ir/passes.h"

enum {
    LARGEST_MARGIN = 64,
    STEPS_TO_ADDRESS = 6,
    MAX_NESTED_DIVISIONS = 3
};

static bool leads_to_address(LLVMValueRef value, unsigned depth)
{
    IR_EACH_USE (use, value)
        if (LLVMIsAGetElementPtrInst(LLVMGetUser(use)) ||
            (depth > 0 && !LLVMIsAICmpInst(LLVMGetUser(use)) &&
             leads_to_address(LLVMGetUser(use), depth - 1)))
            return true;
    return false;
}

/* Whether the instruction is an edge, and the answer that it has in the interior. Most work-items
 * are taken to be past a small constant, and with an offset, short of any other limit. A bare id
 * could be on either side of one, as in `x < radius` and `x < width`. */
static bool describe(const struct ir_shapes *shapes, LLVMValueRef instruction,
                     struct cpu_edge *edge, bool *inside)
{
    if (!cpu_edge_of(shapes, instruction, edge))
        return false;
    LLVMIntPredicate predicate = edge->predicate;
    *inside = !LLVMIsAICmpInst(instruction) || predicate == LLVMIntNE;
    if (!LLVMIsAICmpInst(instruction))
        return leads_to_address(instruction, STEPS_TO_ADDRESS);
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
        return true;

    int64_t constant = INT64_MAX;
    (void)ir_constant_int(edge->limit, &constant);
    bool is_upper = constant > LARGEST_MARGIN;
    bool has_offset = ir_opcode(edge->moving) == LLVMAdd || ir_opcode(edge->moving) == LLVMSub;
    *inside = is_upper == (predicate == LLVMIntULT || predicate == LLVMIntULE ||
                           predicate == LLVMIntSLT || predicate == LLVMIntSLE);
    return (!is_upper || has_offset) && (constant >= 0 || ir_is_signed(predicate));
}

/* Takes one edge out of the interior. Returns the room before it, or NULL if it stays. */
typedef LLVMValueRef remover(struct cpu_build *build, const struct ir_shapes *shapes,
                             struct ir_evaluator *to_room, LLVMValueRef instruction);

static LLVMValueRef remove_edge(struct cpu_build *build, const struct ir_shapes *shapes,
                                struct ir_evaluator *to_room, LLVMValueRef instruction)
{
    struct cpu_edge edge;
    bool inside;
    LLVMValueRef items = describe(shapes, instruction, &edge, &inside)
                             ? cpu_run_before_edge(shapes, to_room, edge, inside)
                             : NULL;
    if (items)
        LLVMReplaceAllUsesWith(instruction, LLVMIsAICmpInst(instruction) ? ir_int(build->i1, inside)
                                                                         : edge.moving);
    return items;
}

static bool ends_rows(const struct ir_shapes *shapes, LLVMValueRef instruction)
{
    return cpu_is_steady_division(shapes, instruction) &&
           leads_to_address(instruction, STEPS_TO_ADDRESS);
}

static LLVMValueRef remove_row_end(struct cpu_build *build, const struct ir_shapes *shapes,
                                   struct ir_evaluator *to_room, LLVMValueRef instruction)
{
    return ends_rows(shapes, instruction) ? cpu_divide_once(build, shapes, to_room, instruction)
                                          : NULL;
}

/* Lowers `*least` for each edge that is removed, and returns whether any was. */
static bool remove_all(struct cpu_build *build, remover *remove, LLVMValueRef interior,
                       struct ir_evaluator *to_room, LLVMValueRef *least)
{
    const struct ir_shapes *shapes = ir_shapes_of(&build->facts, interior, IR_ALONG_X);
    LLVMValueRef before = *least;
    for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
        IR_EACH_INSTRUCTION (instruction, shapes->cfg->blocks.items[i]->ref) {
            LLVMValueRef items = remove(build, shapes, to_room, instruction);
            if (items)
                *least = ir_binary_intrinsic(build->builder, "llvm.umin", *least, items);
        }
    }
    ir_forget(&build->facts, interior);
    return *least != before;
}

/* Takes the edges out of `interior` and writes `room`. Returns whether there were any. */
static bool remove_edges(struct cpu_build *build, LLVMValueRef interior, LLVMValueRef room)
{
    LLVMBuilderRef builder = build->builder;
    struct ir_evaluator to_room = cpu_start_foreseeing(build, interior, room);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(build->context, room, ""));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMValueRef remaining = LLVMGetParam(room, CPU_REMAINING), least = remaining;
    /* A remainder becomes strided, so it may be divided again, or meet an edge. */
    for (unsigned round = 0; round < MAX_NESTED_DIVISIONS; round++)
        if (!remove_all(build, remove_row_end, interior, &to_room, &least))
            break;
    remove_all(build, remove_edge, interior, &to_room, &least);
    LLVMBuildRet(builder, least);
    return least != remaining;
}

static bool has_edge(const struct ir_shapes *shapes)
{
    ir_values all = ir_instructions(shapes->arena, shapes->cfg->function);
    struct cpu_edge edge;
    bool inside;
    for (unsigned i = 0; i < all.count; i++)
        if (describe(shapes, all.items[i], &edge, &inside) || ends_rows(shapes, all.items[i]))
            return true;
    return false;
}

void cpu_split_at_edges(struct cpu_build *build, struct cpu_form *form)
{
    struct cpu_region *region = &form->regions.items[0];
    if (!form->schedule->splits_at_edges ||
        !has_edge(ir_shapes_of(&build->facts, region->scalar, IR_ALONG_X)))
        return;
    const char *name = ir_name(region->scalar);
    LLVMValueRef interior = ir_clone_function(build->scratch, build->builder, region->scalar,
                                              arena_format(build->scratch, "%s.interior", name));
    LLVMValueRef room =
        ir_add_function_like(interior, arena_format(build->scratch, "%s.room", name), build->i64);
    if (!remove_edges(build, interior, room)) {
        LLVMDeleteFunction(interior);
        LLVMDeleteFunction(room);
        return;
    }
    ir_run_on_function(interior, IR_INSTCOMBINE ",simplifycfg,early-cse,loop-mssa(licm),adce",
                       build->machine);
    ir_canonicalise(interior, build->machine);
    region->border = region->scalar;
    region->scalar = interior;
    region->room = room;
}
