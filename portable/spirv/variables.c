/* Keep LLVM 22's back end from changing the type, and so the size, of a private variable.
 *
 * Once it sees a pointer loaded from a variable's own address, or that address indexed as pointers,
 * it takes the variable's type for a guess, and replaces it with that of the next access. It never
 * does that to an address that is computed, so such a variable is used only through one.
 *
 *   before:  %p = load ptr, ptr %node      after:  %at = getelementptr i8, ptr %node, i32 0
 *                                                  %p = load ptr, ptr %at
 */
#include "ir/describe.h"
#include "portable/spirv/writer.h"

static bool is_pointers(LLVMTypeRef type)
{
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        type = LLVMGetElementType(type);
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

static bool accesses_pointer(LLVMValueRef user, LLVMValueRef variable)
{
    return ir_address_of(user) == variable && is_pointers(ir_accessed_type(user));
}

static bool is_used_as_pointers(LLVMValueRef variable)
{
    IR_EACH_USE (use, variable) {
        LLVMValueRef user = LLVMGetUser(use);
        if (accesses_pointer(user, variable) ||
            (LLVMIsAGetElementPtrInst(user) && is_pointers(LLVMGetGEPSourceElementType(user))))
            return true;
    }
    return false;
}

static bool is_only_loaded_and_stored(LLVMValueRef variable)
{
    IR_EACH_USE (use, variable)
        if (!accesses_pointer(LLVMGetUser(use), variable))
            return false;
    return true;
}

static void use_through_offset(struct spirv_writer *writer, LLVMValueRef variable,
                               LLVMValueRef start)
{
    LLVMContextRef context = ir_context(variable);
    LLVMValueRef zero = ir_int(LLVMInt32TypeInContext(context), 0);
    spirv_position_after_variables(writer->builder, start);
    LLVMValueRef address = LLVMBuildInBoundsGEP2(writer->builder, LLVMInt8TypeInContext(context),
                                                 variable, &zero, 1, "");
    LLVMReplaceAllUsesWith(variable, address);
    LLVMSetOperand(address, 0, variable);
}

/* The type of a lone pointer is a guess from the start, and that of an array of one is not. */
static LLVMValueRef make_array(struct spirv_writer *writer, LLVMValueRef variable)
{
    ir_position_before(writer->builder, variable);
    LLVMValueRef array =
        LLVMBuildAlloca(writer->builder, LLVMArrayType2(LLVMGetAllocatedType(variable), 1), "");
    LLVMSetAlignment(array, LLVMGetAlignment(variable));
    ir_replace(variable, array);
    return array;
}

static bool is_copy(LLVMValueRef function, unsigned index)
{
    return ir_get_attribute(function, index + 1, "byval") ||
           ir_get_attribute(function, index + 1, "sret");
}

void spirv_keep_variable_types(struct spirv_writer *writer, LLVMValueRef function)
{
    ir_values all = ir_instructions(writer->arena, function);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef variable = all.items[i];
        if (!LLVMIsAAllocaInst(variable))
            continue;
        if (LLVMGetTypeKind(LLVMGetAllocatedType(variable)) == LLVMPointerTypeKind) {
            if (is_only_loaded_and_stored(variable))
                continue;
            variable = make_array(writer, variable);
        }
        if (is_used_as_pointers(variable))
            use_through_offset(writer, variable, variable);
    }
    /* OpEnqueueKernel requires that a block's kernel take its record as bytes. */
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if ((is_copy(function, i) && is_used_as_pointers(LLVMGetParam(function, i))) ||
            (i == 0 && ir_is_block_kernel(function)))
            use_through_offset(writer, LLVMGetParam(function, i),
                               LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
}
