/* Say where work-items do not advance together: work done lane by lane, and divergent loops. */
#include "codegen-cpu/advice/advice.h"
#include "ir/analysis/ragged.h"
#include "ir/guard_division.h"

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

void advise_on_divergent_loops(const struct adviser *self)
{
    ir_values places = ir_find_ragged_loops(self->shapes, &self->build->options->sites);
    for (unsigned i = 0; i < places.count; i++)
        advise(self, ADVICE_DIVERGENT_LOOP, places.items[i],
               "this loop is divergent: work-items leave it at different times, and all of a "
               "vector wait for the last",
               ADVICE_ON_DIVERGENCE);
}
