/* Stop trusting the alignment of vector types in buffers.
 *
 * A `float8 *` promises 32 bytes, but programs pass memory from malloc with CL_MEM_USE_HOST_PTR,
 * and x86 faults on an aligned move from there. Unaligned moves cost nothing on aligned data.
 * There is no unaligned move that goes around the cache, so the source's requests for one go too.
 */
#include "codegen-cpu/lower/lower.h"
#include "ir/metadata.h"

enum {
    HARMLESS = 8 /* no instruction faults for want of this much */
};

static bool is_in_buffer(LLVMValueRef pointer)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    return space == IR_GLOBAL || space == IR_CONSTANT || space == CPU_GENERIC;
}

static void relax(struct cpu_build *build, LLVMValueRef function)
{
    ir_values all = ir_instructions(build->scratch, function);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef instruction = all.items[i], address = ir_address_of(instruction);
        if (address && is_in_buffer(address) && LLVMGetAlignment(instruction) > HARMLESS)
            LLVMSetAlignment(instruction, HARMLESS);
        if (address)
            ir_set_metadata(instruction, "nontemporal", NULL);
        unsigned pointers = LLVMIsAMemSetInst(instruction) ? 1 : 2;
        for (unsigned k = 0; LLVMIsAMemIntrinsic(instruction) && k < pointers; k++)
            if (is_in_buffer(LLVMGetOperand(instruction, k)) &&
                ir_argument_alignment(instruction, k) > HARMLESS)
                LLVMSetInstrParamAlignment(instruction, k + 1, HARMLESS);
    }
}

void cpu_relax_alignment(struct cpu_build *build)
{
    IR_EACH_FUNCTION (function, build->module)
        if (!ir_name_starts_with(function, "__ioc_"))
            relax(build, function);
}
