#include "ir/serialise.h"

#include <assert.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

void ir_write_bitcode(LLVMModuleRef module, struct text *result)
{
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
    text_append(result, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
}

void ir_write_text(LLVMModuleRef module, bool debug_info, struct text *result)
{
    LLVMModuleRef copy = LLVMCloneModule(module);
    LLVMSetModuleIdentifier(copy, "", 0);
    if (!debug_info)
        LLVMStripModuleDebugInfo(copy);
    char *text = LLVMPrintModuleToString(copy);
    text_append(result, text, strlen(text));
    LLVMDisposeMessage(text);
    LLVMDisposeModule(copy);
}

LLVMModuleRef ir_read_bitcode(const struct text *bitcode, LLVMContextRef context)
{
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(bitcode->bytes, bitcode->length, "program", false);
    LLVMModuleRef module = NULL;
    (void)LLVMParseBitcodeInContext2(context, buffer, &module);
    assert(module);
    LLVMDisposeMemoryBuffer(buffer);
    return module;
}
