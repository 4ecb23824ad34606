/* Find what would make a kernel go wrong in lockstep, and leave such a kernel at one lane. */
#include "codegen-cpu/plan/plan.h"
#include "container/cpu_abi.h"
#include "ir/analysis/effects.h"
#include "ir/analysis/shape.h"

/* Offsets into scratch memory are computed in 32 bits. */
#define MAX_SCRATCH (UINT64_C(1) << 30)

static bool is_scalar(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && kind != LLVMVectorTypeKind &&
           kind != LLVMTargetExtTypeKind;
}

static bool can_widen_type(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return is_scalar(ir_scalar_type(type));
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        if (!is_scalar(LLVMStructGetTypeAtIndex(type, i)))
            return false;
    return true;
}

static enum cpu_refusal find_in_block(struct arena *arena, const struct ir_shapes *shapes,
                                      const struct ir_block *block, LLVMValueRef *cause)
{
    if (ir_is_loop_header(block)) {
        *cause = block->loop->latch->terminator;
        if (!block->loop->exits.count)
            return CPU_REFUSED_ENDLESS_LOOP;
        /* A lane that holds a lock could never release it while its neighbours spin. */
        *cause = ir_find_wait(arena, shapes->cfg, block->loop);
        if (*cause)
            return CPU_REFUSED_WAITS;
    }
    IR_EACH_INSTRUCTION (instruction, block->ref) {
        *cause = instruction;
        if (!ir_is_uniform(shapes, instruction) && !can_widen_type(LLVMTypeOf(instruction)))
            return CPU_REFUSED_NESTED_AGGREGATE;
    }
    return CPU_NOT_REFUSED;
}

void cpu_find_obstacles(struct cpu_build *build, struct cpu_form *form)
{
    if (form->item_memory > MAX_SCRATCH / CPU_MAX_GROUP_SIZE ||
        form->lane_memory > MAX_SCRATCH / CPU_MAX_STEP) {
        cpu_refuse(build, form->kernel, CPU_REFUSED_LARGE_ARRAYS, NULL);
        return;
    }
    for (unsigned r = 0; r < form->regions.count; r++) {
        const struct ir_shapes *shapes =
            ir_shapes_of(&build->facts, form->regions.items[r].scalar, IR_ALONG_X);
        for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
            LLVMValueRef cause;
            enum cpu_refusal why =
                find_in_block(build->scratch, shapes, shapes->cfg->blocks.items[i], &cause);
            if (why) {
                cpu_refuse(build, form->kernel, why, cause);
                return;
            }
        }
    }
}
