/* Count the steps of a pointer that walks through a loop, instead of moving it.
 *
 *   before:  for (p = start; p < end; p++) use(*p);
 *   after:   for (i = 0; i < end - start; i++) use(start[i]);
 *
 * A pointer that differs between work-items takes two registers for each vector, and a gather with
 * 64-bit addresses. The count takes 32 bits (see widen/address.c), and is often uniform.
 */
#include "codegen-cpu/transform/transform.h"
#include "codegen-cpu/widen/widen.h"
#include "ir/address.h"
#include "ir/analysis/shape.h"
#include "ir/passes.h"

enum {
    LARGEST_UNIT = 16,
    LARGEST_CONSTANT_STEP = 1 << 20
};

static bool count_steps(struct cpu_build *build, struct cpu_form *form, const struct ir_loop *loop,
                        LLVMValueRef pointer)
{
    LLVMValueRef next = ir_incoming_value(pointer, loop->latch->ref);
    if (!LLVMIsAGetElementPtrInst(next) || LLVMGetOperand(next, 0) != pointer ||
        !LLVMIsInBounds(next) || LLVMCountIncoming(pointer) != 2)
        return false;
    struct ir_offset step = {0};
    ir_add_gep_offset(build->scratch, next, &step);
    if (step.constant < -LARGEST_CONSTANT_STEP || step.constant > LARGEST_CONSTANT_STEP)
        return false;
    int64_t unit = LARGEST_UNIT | step.constant;
    for (unsigned i = 0; i < step.terms.count; i++)
        unit |= step.terms.items[i].factor;
    unit &= -unit;
    cpu_limit_buffers(build, form, pointer, 32 + (unsigned)__builtin_ctzll((uint64_t)unit));

    LLVMBuilderRef builder = build->builder;
    LLVMTypeRef i32 = build->i32, element = LLVMArrayType2(build->i8, (uint64_t)unit);
    unsigned entry = LLVMGetIncomingBlock(pointer, 0) == loop->latch->ref;
    LLVMValueRef start = LLVMGetIncomingValue(pointer, entry);
    ir_position_before(builder, pointer);
    LLVMValueRef count = LLVMBuildPhi(builder, i32, "count");

    ir_position_before(builder, next);
    LLVMValueRef stepped = LLVMBuildNSWAdd(builder, count, ir_int(i32, step.constant / unit), "");
    for (unsigned i = 0; i < step.terms.count; i++) {
        LLVMValueRef index = LLVMBuildIntCast2(builder, step.terms.items[i].value, i32, true, "");
        index = LLVMBuildMul(builder, index, ir_int(i32, step.terms.items[i].factor / unit), "");
        stepped = LLVMBuildAdd(builder, stepped, index, "");
    }
    LLVMAddIncoming(count, (LLVMValueRef[]){ir_int(i32, 0), stepped},
                    (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(pointer, entry), loop->latch->ref},
                    2);
    ir_replace(next, LLVMBuildInBoundsGEP2(builder, element, start, &stepped, 1, ""));
    ir_position_before(builder, ir_first_non_phi(loop->header->ref));
    ir_replace(pointer, LLVMBuildInBoundsGEP2(builder, element, start, &count, 1, ""));
    return true;
}

static bool has_pointer_phi(LLVMValueRef function)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_PHI (phi, block)
            if (LLVMGetTypeKind(LLVMTypeOf(phi)) == LLVMPointerTypeKind)
                return true;
    return false;
}

void cpu_count_pointer_walks(struct cpu_build *build, struct cpu_form *form)
{
    for (unsigned r = 0; r < form->regions.count; r++) {
        LLVMValueRef function = form->regions.items[r].scalar;
        if (!has_pointer_phi(function))
            continue;
        const struct ir_shapes *shapes = ir_shapes_of(&build->facts, function, IR_ALONG_X);
        ir_values walks = {0};
        for (unsigned i = 0; i < shapes->cfg->blocks.count; i++)
            IR_EACH_PHI (phi, shapes->cfg->blocks.items[i]->ref)
                if (ir_is_loop_header(shapes->cfg->blocks.items[i]) &&
                    ir_shape_of(shapes, phi).kind > IR_STRIDED)
                    LIST_PUSH(build->scratch, walks, phi);

        bool changed = false;
        for (unsigned i = 0; i < walks.count; i++)
            changed |= count_steps(build, form, ir_cfg_block_of(shapes->cfg, walks.items[i])->loop,
                                   walks.items[i]);
        if (changed) {
            ir_run_on_function(function, IR_INSTCOMBINE, build->machine);
            ir_canonicalise(function, build->machine);
        }
    }
}
