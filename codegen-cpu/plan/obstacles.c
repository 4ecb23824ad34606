/* Find what would make a kernel go wrong in lockstep, and leave such a kernel at one lane. */
#include "codegen-cpu/analysis/shape.h"
#include "codegen-cpu/build.h"
#include "container/cpu_abi.h"
#include "ir/analysis/effects.h"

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

static const char *find_in_block(struct arena *arena, const struct cpu_shapes *shapes,
                                 const struct ir_block *block, LLVMValueRef *cause)
{
    if (ir_is_loop_header(block)) {
        *cause = block->loop->latch->terminator;
        if (!block->loop->exits.count)
            return "a loop never ends";
        /* A lane that holds a lock could never release it while its neighbours spin. */
        *cause = ir_find_wait(arena, shapes->cfg, block->loop);
        if (*cause)
            return "a loop waits on an atomic or volatile value, which could deadlock in lockstep";
    }
    IR_EACH_INSTRUCTION (instruction, block->ref) {
        *cause = instruction;
        if (!cpu_is_uniform(shapes, instruction) && !can_widen_type(LLVMTypeOf(instruction)))
            return "a value of nested aggregate type differs between work-items";
    }
    return NULL;
}

void cpu_find_obstacles(struct cpu_build *build, struct cpu_path *path)
{
    if (path->item_memory > MAX_SCRATCH / CPU_MAX_GROUP_SIZE ||
        path->lane_memory > MAX_SCRATCH / CPU_MAX_STEP) {
        cpu_keep_one_lane(build, path->kernel, "its private arrays are too large", NULL);
        return;
    }
    for (unsigned r = 0; r < path->regions.count; r++) {
        const struct cpu_shapes *shapes =
            cpu_analyse_shapes(build->scratch, path->regions.items[r].scalar, CPU_ALONG_X);
        for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
            LLVMValueRef cause;
            const char *why =
                find_in_block(build->scratch, shapes, shapes->cfg->blocks.items[i], &cause);
            if (why) {
                cpu_keep_one_lane(build, path->kernel, why, cause);
                return;
            }
        }
    }
}
