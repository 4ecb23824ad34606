/* Settle which products are fused with a sum, before the kernel has more than one form.
 *
 *   before:  s = fmuladd(a, b, s)      after:  s = fma(a, b, s)    or    s = s + a * b
 *
 * LLVM would round the product of two constants, and so give a form with an unrolled loop other
 * bits than the rest. A loop that only sums one work-item's own row waits for each step in turn,
 * and an addition takes half as long as a fused one.
 */
#include "codegen-cpu/lower/lower.h"
#include "ir/analysis/shape.h"
#include "ir/passes.h"

enum {
    MOST_BESIDE_CHAIN = 24 /* instructions in a loop whose time is that of its sum */
};

static bool may_fuse(LLVMValueRef value)
{
    return ir_calls(value, "llvm.fmuladd.") && !LLVMGetFastMathFlags(value) &&
           LLVMGetTypeKind(ir_scalar_type(LLVMTypeOf(value))) != LLVMHalfTypeKind;
}

/* Returns the only product of a short loop of one block, if it adds to a running sum. */
static LLVMValueRef find_chain(LLVMBasicBlockRef block)
{
    LLVMValueRef chain = NULL;
    unsigned size = 0, products = 0;
    IR_EACH_INSTRUCTION (instruction, block) {
        size++;
        products += may_fuse(instruction);
        LLVMValueRef sum = may_fuse(instruction) ? LLVMGetOperand(instruction, 2) : NULL;
        if (!sum || !LLVMIsAPHINode(sum) || LLVMGetInstructionParent(sum) != block)
            continue;
        for (unsigned i = 0; i < LLVMCountIncoming(sum); i++)
            if (LLVMGetIncomingBlock(sum, i) == block &&
                LLVMGetIncomingValue(sum, i) == instruction)
                chain = instruction;
    }
    return products == 1 && size <= MOST_BESIDE_CHAIN ? chain : NULL;
}

static bool has_chain(LLVMValueRef item)
{
    IR_EACH_BLOCK (block, item)
        if (find_chain(block))
            return true;
    return false;
}

/* Lanes that keep in step run several sums at once, and so gain by fusing. */
static void split_chains(struct cpu_build *build, LLVMValueRef item)
{
    ir_canonicalise(item, build->machine);
    const struct ir_shapes *shapes = ir_shapes_of(&build->facts, item, IR_ALONG_X);
    for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
        LLVMValueRef chain = find_chain(shapes->cfg->blocks.items[i]->ref);
        if (!chain || !shapes->blocks[i].divergent_loop)
            continue;
        ir_position_before(build->builder, chain);
        LLVMValueRef product =
            LLVMBuildFMul(build->builder, LLVMGetOperand(chain, 0), LLVMGetOperand(chain, 1), "");
        ir_replace(chain, LLVMBuildFAdd(build->builder, LLVMGetOperand(chain, 2), product, ""));
    }
    ir_forget(&build->facts, item);
}

void cpu_settle_fusing(struct cpu_build *build, struct cpu_form *form)
{
    if (!build->target->has_fma)
        return;
    if (has_chain(form->item))
        split_chains(build, form->item);
    ir_values all = ir_instructions(build->scratch, form->item);
    for (unsigned i = 0; i < all.count; i++) {
        if (!may_fuse(all.items[i]))
            continue;
        LLVMTypeRef type = LLVMTypeOf(all.items[i]);
        LLVMValueRef terms[3];
        for (unsigned k = 0; k < 3; k++)
            terms[k] = LLVMGetOperand(all.items[i], k);
        ir_position_before(build->builder, all.items[i]);
        ir_replace(all.items[i], ir_intrinsic(build->builder, "llvm.fma", &type, 1, terms, 3));
    }
}
