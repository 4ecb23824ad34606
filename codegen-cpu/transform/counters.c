/* Give a loop one counter for all lanes, where each has its own that moves alike.
 *
 *   before:  for (j = max(x - r, 0); j <= last; j++) use(a[j]);
 *   after:   for (t = 0; start + t <= last; t++) use(a[start + t]);
 *
 * The distances between the lanes' addresses are then plainly the same on each trip, so the test of
 * whether they are close leaves the loop: see widen/address.c.
 */
#include "codegen-cpu/analysis/nearness.h"
#include "codegen-cpu/transform/transform.h"

static bool has_tested_access(const struct ir_shapes *shapes, const struct ir_loop *loop)
{
    for (unsigned i = loop->header->number; i <= loop->latch->number; i++) {
        const struct ir_block *block = shapes->cfg->blocks.items[i];
        IR_EACH_INSTRUCTION (access, block->ref) {
            if (block->loop != loop || !ir_is_plain_access(access))
                continue;
            enum ir_shape_kind kind = ir_shape_of(shapes, ir_address_of(access)).kind;
            if (kind == IR_LIKELY || (kind == IR_VARYING && cpu_lanes_are_near(shapes, access)))
                return true;
        }
    }
    return false;
}

static bool moves_alike(const struct ir_shapes *shapes, const struct ir_loop *loop,
                        LLVMValueRef phi)
{
    LLVMValueRef next = ir_incoming_value(phi, loop->latch->ref);
    return ir_shape_of(shapes, phi).kind > IR_STRIDED && ir_opcode(next) == LLVMAdd &&
           LLVMGetTypeKind(LLVMTypeOf(phi)) == LLVMIntegerTypeKind &&
           LLVMGetOperand(next, 0) == phi && LLVMIsAConstantInt(LLVMGetOperand(next, 1));
}

static void share_counter(struct cpu_build *build, const struct ir_loop *loop, LLVMValueRef phi)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef next = ir_incoming_value(phi, loop->latch->ref);
    LLVMValueRef start = ir_incoming_value(phi, loop->preheader->ref);
    ir_position_before(builder, phi);
    LLVMValueRef count = LLVMBuildPhi(builder, LLVMTypeOf(phi), "count");
    ir_position_before(builder, next);
    LLVMValueRef values[] = {LLVMConstNull(LLVMTypeOf(phi)),
                             LLVMBuildAdd(builder, count, LLVMGetOperand(next, 1), "")};
    LLVMAddIncoming(count, values, (LLVMBasicBlockRef[]){loop->preheader->ref, loop->latch->ref},
                    2);
    ir_position_before(builder, ir_first_non_phi(loop->header->ref));
    ir_replace(phi, LLVMBuildAdd(builder, start, count, ""));
}

void cpu_share_counters(struct cpu_build *build, struct cpu_form *form)
{
    for (unsigned r = 0; r < form->regions.count; r++) {
        LLVMValueRef function = form->regions.items[r].scalar;
        const struct ir_shapes *shapes = ir_shapes_of(&build->facts, function, IR_ALONG_X);
        ir_values counters = {0};
        for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
            const struct ir_block *block = shapes->cfg->blocks.items[i];
            if (!ir_is_loop_header(block))
                continue;
            IR_EACH_PHI (phi, block->ref)
                if (moves_alike(shapes, block->loop, phi) && has_tested_access(shapes, block->loop))
                    LIST_PUSH(build->scratch, counters, phi);
        }
        for (unsigned i = 0; i < counters.count; i++)
            share_counter(build, ir_cfg_block_of(shapes->cfg, counters.items[i])->loop,
                          counters.items[i]);
    }
}
