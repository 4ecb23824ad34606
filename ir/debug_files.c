#include "ir/debug_files.h"

#include "ir/llvm_helpers.h"
#include "support/map.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* The operands of a DIFile. */
enum {
    FILE_NAME,
    FILE_FOLDER
};

struct walk {
    struct arena *arena;
    struct map seen;
    ir_values nodes;
};

static void reach(struct walk *walk, LLVMValueRef node)
{
    if (!node || !LLVMIsAMDNode(node) || LLVMIsAValueAsMetadata(node) || map_get(&walk->seen, node))
        return;
    map_put(&walk->seen, node, node);
    LIST_PUSH(walk->arena, walk->nodes, node);
}

static void reach_from_function(struct walk *walk, LLVMValueRef function)
{
    LLVMContextRef context = ir_context(function);
    if (LLVMGetSubprogram(function))
        reach(walk, LLVMMetadataAsValue(context, LLVMGetSubprogram(function)));
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            LLVMMetadataRef place = LLVMInstructionGetDebugLoc(instruction);
            if (place)
                reach(walk, LLVMMetadataAsValue(context, LLVMDILocationGetScope(place)));
        }
    }
}

static ir_values find_files(struct arena *arena, LLVMModuleRef module)
{
    struct walk walk = {arena, {.arena = arena}, {0}};
    unsigned unit_count = LLVMGetNamedMetadataNumOperands(module, "llvm.dbg.cu");
    LLVMValueRef *units = ARENA_NEW(arena, LLVMValueRef, unit_count);
    LLVMGetNamedMetadataOperands(module, "llvm.dbg.cu", units);
    for (unsigned i = 0; i < unit_count; i++)
        reach(&walk, units[i]);
    IR_EACH_FUNCTION (function, module)
        reach_from_function(&walk, function);

    ir_values files = {0};
    for (unsigned i = 0; i < walk.nodes.count; i++) {
        LLVMValueRef node = walk.nodes.items[i];
        if (LLVMGetMetadataKind(LLVMValueAsMetadata(node)) == LLVMDIFileMetadataKind)
            LIST_PUSH(arena, files, node);
        for (int k = 0; k < LLVMGetNumOperands(node); k++)
            reach(&walk, LLVMGetOperand(node, (unsigned)k));
    }
    return files;
}

static void set_text(LLVMValueRef file, unsigned operand, const char *text)
{
    LLVMReplaceMDNodeOperandWith(file, operand,
                                 LLVMMDStringInContext2(ir_context(file), text, strlen(text)));
}

static const char *file_name(struct arena *arena, LLVMValueRef file)
{
    unsigned length;
    const char *name = LLVMDIFileGetFilename(LLVMValueAsMetadata(file), &length);
    return arena_strndup(arena, name, length);
}

void ir_set_debug_folder(LLVMModuleRef module, const char *folder)
{
    struct arena arena = {0};
    ir_values files = find_files(&arena, module);
    for (unsigned i = 0; i < files.count; i++)
        set_text(files.items[i], FILE_FOLDER, folder);
    arena_free(&arena);
}

void ir_drop_debug_folders(LLVMModuleRef module)
{
    struct arena arena = {0};
    ir_values files = find_files(&arena, module);
    for (unsigned i = 0; i < files.count; i++) {
        const char *name = file_name(&arena, files.items[i]);
        const char *slash = strrchr(name, '/');
        set_text(files.items[i], FILE_NAME, slash ? slash + 1 : name);
        set_text(files.items[i], FILE_FOLDER, ".");
    }
    arena_free(&arena);
}
