#include "ir/metadata.h"

#include "support/text.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static unsigned kind_id(LLVMValueRef function, const char *kind)
{
    return LLVMGetMDKindIDInContext(ir_context(function), kind, (unsigned)strlen(kind));
}

LLVMValueRef ir_function_metadata(LLVMValueRef function, const char *kind)
{
    unsigned id = kind_id(function, kind);
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
    LLVMValueRef node = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == id)
            node = LLVMMetadataAsValue(ir_context(function),
                                       LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node;
}

void ir_set_function_metadata(LLVMValueRef function, const char *kind, LLVMValueRef *operands,
                              unsigned count)
{
    struct arena arena = {0};
    LLVMMetadataRef *items = ARENA_NEW(&arena, LLVMMetadataRef, count);
    for (unsigned i = 0; i < count; i++)
        items[i] = LLVMValueAsMetadata(operands[i]);
    LLVMGlobalSetMetadata(function, kind_id(function, kind),
                          LLVMMDNodeInContext2(ir_context(function), items, count));
    arena_free(&arena);
}

LLVMValueRef ir_metadata_operand(LLVMValueRef node, unsigned index)
{
    bool present = node && LLVMIsAMDNode(node) && index < LLVMGetMDNodeNumOperands(node);
    return present ? LLVMGetOperand(node, index) : NULL;
}

const char *ir_metadata_text(struct arena *arena, LLVMValueRef node, unsigned index)
{
    LLVMValueRef operand = ir_metadata_operand(node, index);
    unsigned length = 0;
    const char *text = operand ? LLVMGetMDString(operand, &length) : NULL;
    return text ? arena_strndup(arena, text, length) : "";
}

LLVMValueRef ir_metadata_string(LLVMContextRef context, const char *text)
{
    return LLVMMetadataAsValue(context, LLVMMDStringInContext2(context, text, strlen(text)));
}

LLVMValueRef ir_get_metadata(LLVMValueRef instruction, const char *kind)
{
    return LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(ir_context(instruction), kind,
                                                                 (unsigned)strlen(kind)));
}

void ir_set_metadata(LLVMValueRef instruction, const char *kind, LLVMValueRef node)
{
    LLVMSetMetadata(instruction,
                    LLVMGetMDKindIDInContext(ir_context(instruction), kind, (unsigned)strlen(kind)),
                    node);
}

void ir_ask_to_unroll(LLVMValueRef latch, int64_t count)
{
    static const char key[] = "llvm.loop.unroll.count";
    LLVMContextRef context = ir_context(latch);
    LLVMMetadataRef request[] = {
        LLVMMDStringInContext2(context, key, sizeof key - 1),
        LLVMValueAsMetadata(ir_int(LLVMInt32TypeInContext(context), count))};
    LLVMMetadataRef fields[] = {LLVMTemporaryMDNode(context, NULL, 0),
                                LLVMMDNodeInContext2(context, request, 2)};
    LLVMMetadataRef loop = LLVMMDNodeInContext2(context, fields, 2);
    LLVMMetadataReplaceAllUsesWith(fields[0], loop);
    ir_set_metadata(latch, "llvm.loop", LLVMMetadataAsValue(context, loop));
}

bool ir_asks_to_unroll(struct arena *arena, LLVMValueRef latch)
{
    LLVMValueRef loop = ir_get_metadata(latch, "llvm.loop");
    for (unsigned i = 1; loop && i < LLVMGetMDNodeNumOperands(loop); i++) {
        const char *key = ir_metadata_text(arena, ir_metadata_operand(loop, i), 0);
        if (text_starts_with(key, "llvm.loop.unroll.") && !strstr(key, ".disable"))
            return true;
    }
    return false;
}
