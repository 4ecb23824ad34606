#include "ir/analysis/ragged.h"

enum {
    MAX_DEPTH = 4
};

/* A bound such as `i < n`, with `i` from an id, parts neighbouring work-items only at the end. */
static bool is_bound_on_id(const struct ir_shapes *shapes, LLVMValueRef condition, unsigned depth)
{
    if (ir_is_uniform(shapes, condition))
        return true;
    bool compares = LLVMIsAICmpInst(condition);
    if (!compares && (depth == MAX_DEPTH ||
                      (!LLVMIsABinaryOperator(condition) && !LLVMIsASelectInst(condition))))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(condition); i++) {
        LLVMValueRef operand = LLVMGetOperand(condition, i);
        if (compares ? ir_shape_of(shapes, operand).kind == IR_VARYING
                     : !is_bound_on_id(shapes, operand, depth + 1))
            return false;
    }
    return true;
}

/* Whether a divergent loop is so only by such bounds, as one that strides over a buffer is. */
static bool ends_nearly_together(const struct ir_shapes *shapes, const struct ir_loop *loop)
{
    bool has_bound = false;
    for (unsigned i = loop->header->number; i <= loop->latch->number; i++) {
        const struct ir_block *block = shapes->cfg->blocks.items[i];
        if (!shapes->blocks[i].divergent_branch ||
            (ir_loop_contains(loop, block->successors.items[0]) &&
             ir_loop_contains(loop, block->successors.items[1])))
            continue;
        if (!is_bound_on_id(shapes, LLVMGetCondition(block->terminator), 0))
            return false;
        has_bound = true;
    }
    return has_bound;
}

ir_values ir_find_ragged_loops(const struct ir_shapes *shapes, const ir_sites *sites)
{
    ir_values places = {0};
    for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
        if (!shapes->blocks[i].divergent_loop)
            continue;
        const struct ir_loop *loop = shapes->cfg->blocks.items[i]->loop;
        LLVMValueRef place = LLVMGetDebugLocLine(loop->latch->terminator)
                                 ? loop->latch->terminator
                                 : loop->header->terminator;
        if (!ends_nearly_together(shapes, loop) &&
            ir_is_users_loop(sites, ir_location(shapes->arena, place)))
            LIST_PUSH(shapes->arena, places, place);
    }
    return places;
}
