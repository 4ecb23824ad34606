/* Say where work-items do not advance together: work done lane by lane, and divergent loops. */
#include "codegen-cpu/advice/advice.h"
#include "ir/guard_division.h"

enum {
    MAX_DEPTH = 4
};

static bool is_slow_division(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    return ir_is_division(instruction) && LLVMGetTypeKind(type) == LLVMVectorTypeKind &&
           LLVMGetIntTypeWidth(LLVMGetElementType(type)) == 64 &&
           !LLVMIsAConstant(LLVMGetOperand(instruction, 1));
}

/* Takes an instruction in a loop of widen/per_lane.c. Says nothing of the loop's own, or of the
 * rare paths of built-ins. */
static void advise_on_lane(const struct adviser *self, LLVMValueRef instruction)
{
    bool is_call = LLVMIsACallInst(instruction);
    if ((!ir_runs_per_lane(instruction) && !is_call) || ir_calls(instruction, "llvm.") ||
        ir_calls(instruction, "__ioc_cold_"))
        return;
    const char *atomic = advice_builtin(self, instruction, "atom");
    if (atomic && !is_call)
        advise(self, ADVICE_LANE_BY_LANE, instruction,
               arena_format(self->build->scratch, "%s runs lane by lane", atomic),
               "collect results in a private variable and update memory once, or use an add, min "
               "or max on one shared address");
    else if (advice_builtin(self, instruction, "printf"))
        advise(self, ADVICE_LANE_BY_LANE, instruction, "printf runs lane by lane, and is slow",
               "remove it, or call it from one work-item");
    else if (advice_builtin(self, instruction, ""))
        return;
    else if (!is_call)
        advise(self, ADVICE_LANE_BY_LANE, instruction, "this volatile access runs lane by lane",
               "drop 'volatile', and order accesses with barriers");
    else
        advise(self, ADVICE_LANE_BY_LANE, instruction,
               "this call has no vector form, so it runs lane by lane",
               "write it in OpenCL C, or move it out of the code that most work-items run");
}

void advise_on_lanes(const struct adviser *self)
{
    IR_EACH_BLOCK (block, self->fastest) {
        bool is_per_lane = ir_name_starts_with(LLVMBasicBlockAsValue(block), CPU_EACH_LANE);
        IR_EACH_INSTRUCTION (instruction, block)
            if (is_slow_division(instruction) && !advice_builtin(self, instruction, ""))
                advise(self, ADVICE_LANE_BY_LANE, instruction, "64-bit division runs lane by lane",
                       "use int or uint operands if the values fit, or a constant divisor");
            else if (is_per_lane)
                advise_on_lane(self, instruction);
    }
}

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

void advise_on_divergent_loops(const struct adviser *self)
{
    const struct ir_shapes *shapes = self->shapes;
    for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
        if (!shapes->blocks[i].divergent_loop)
            continue;
        const struct ir_loop *loop = shapes->cfg->blocks.items[i]->loop;
        LLVMValueRef place = LLVMGetDebugLocLine(loop->latch->terminator)
                                 ? loop->latch->terminator
                                 : loop->header->terminator;
        if (!ends_nearly_together(shapes, loop) &&
            ir_is_users_loop(&self->build->options->sites, ir_location(shapes->arena, place)))
            advise(self, ADVICE_DIVERGENT_LOOP, place,
                   "this loop is divergent: work-items leave it at different times, and all of a "
                   "vector wait for the last",
                   "give neighbouring work-items the same number of iterations, or sort the work "
                   "by length");
    }
}
