/* Give a kernel the parameters that the runtime fills in. LLVM derives the metadata from them.
 *
 *   a structure   lies among the other arguments, read-only, so the kernel works on a copy
 *   `local T *`   is a 32-bit offset, which the runtime aligns as the parameter asks
 */
#include "codegen-gpu/amd/passes.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum {
    LARGEST_ALIGNMENT = 128 /* of long16 and double16 */
};

static LLVMTypeRef structure_of(LLVMValueRef kernel, unsigned index)
{
    LLVMAttributeRef by_value = ir_get_attribute(kernel, index + 1, "byval");
    return by_value ? LLVMGetTypeAttributeValue(by_value) : NULL;
}

static LLVMValueRef declare_kernel(struct amd_build *build, LLVMValueRef old, const bool *is_local)
{
    unsigned count = LLVMCountParams(old);
    LLVMTypeRef *types = ARENA_NEW(build->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++) {
        if (structure_of(old, i))
            types[i] = LLVMPointerTypeInContext(build->context, AMD_CONSTANT);
        else if (is_local[i])
            types[i] = LLVMPointerTypeInContext(build->context, AMD_LOCAL);
        else
            types[i] = LLVMTypeOf(LLVMGetParam(old, i));
    }
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(build->context), types, count, false);
    LLVMValueRef kernel = LLVMAddFunction(build->module, "", type);
    LLVMSetFunctionCallConv(kernel, LLVMAMDGPUKERNELCallConv);
    LLVMSetVisibility(kernel, LLVMProtectedVisibility);
    return kernel;
}

static void copy_attributes(struct amd_build *build, LLVMValueRef to, LLVMValueRef from,
                            LLVMAttributeIndex index)
{
    unsigned count = LLVMGetAttributeCountAtIndex(from, index);
    LLVMAttributeRef *attributes = ARENA_NEW(build->arena, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(from, index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(to, index, attributes[i]);
}

static void move_body(LLVMValueRef to, LLVMValueRef from)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMGlobalSetMetadata(to, LLVMValueMetadataEntriesGetKind(entries, i),
                              LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);

    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(from));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(to, block);
    }
}

static LLVMValueRef receive_structure(struct amd_build *build, LLVMValueRef kernel, unsigned index,
                                      LLVMTypeRef type)
{
    LLVMTargetDataRef layout = ir_layout(kernel);
    LLVMAttributeRef stated = ir_get_attribute(kernel, index + 1, "align");
    unsigned alignment =
        stated ? (unsigned)LLVMGetEnumAttributeValue(stated) : LLVMABIAlignmentOfType(layout, type);
    unsigned by_reference = LLVMGetEnumAttributeKindForName("byref", strlen("byref"));
    ir_remove_attribute(kernel, index + 1, "byval");
    LLVMAddAttributeAtIndex(kernel, index + 1,
                            LLVMCreateTypeAttribute(build->context, by_reference, type));

    LLVMValueRef copy = LLVMBuildAlloca(build->builder, type, "");
    LLVMSetAlignment(copy, alignment);
    LLVMValueRef size =
        ir_int(LLVMInt64TypeInContext(build->context), (int64_t)LLVMABISizeOfType(layout, type));
    LLVMBuildMemCpy(build->builder, copy, alignment, LLVMGetParam(kernel, index), alignment, size);
    return copy;
}

void amd_rewrite_arguments(struct amd_build *build, LLVMValueRef kernel, const bool *is_local)
{
    LLVMValueRef old = kernel;
    kernel = declare_kernel(build, old, is_local);
    copy_attributes(build, kernel, old, IR_FUNCTION);
    move_body(kernel, old);
    LLVMPositionBuilderBefore(build->builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel)));
    LLVMSetCurrentDebugLocation2(build->builder, NULL);

    for (unsigned i = 0; i < LLVMCountParams(old); i++) {
        copy_attributes(build, kernel, old, i + 1);
        LLVMValueRef old_value = LLVMGetParam(old, i), value = LLVMGetParam(kernel, i);
        LLVMSetValueName2(value, ir_name(old_value), strlen(ir_name(old_value)));
        if (structure_of(old, i))
            value = receive_structure(build, kernel, i, structure_of(old, i));
        else if (is_local[i] && !ir_get_attribute(old, i + 1, "align"))
            ir_add_attribute(kernel, i + 1, "align", LARGEST_ALIGNMENT);
        if (LLVMTypeOf(value) != LLVMTypeOf(old_value))
            value = LLVMBuildAddrSpaceCast(build->builder, value, LLVMTypeOf(old_value), "");
        LLVMReplaceAllUsesWith(old_value, value);
    }

    const char *name = arena_strdup(build->arena, ir_name(old));
    LLVMReplaceAllUsesWith(old, kernel);
    LLVMDeleteFunction(old);
    LLVMSetValueName2(kernel, name, strlen(name));
}
