/* Lower the calls of Clang's __builtin_amdgcn_ functions, which the front end takes for ordinary
 * ones. Nearly each is the intrinsic of the same name; frontend/dialects/amd.cl has the others. */
#include "codegen-gpu/amd/llvm_bridge.h"
#include "codegen-gpu/amd/passes.h"
#include "ir/check.h"

#include <string.h>

/* Clang spells the types in a name's ending, where LLVM has one intrinsic for all. */
static LLVMValueRef find_by_spelling(struct amd_build *build, LLVMValueRef function)
{
    static const char *const endings[] = {"", "f", "h", "_w32", "_w64"};
    const char *word = ir_name(function) + strlen(IR_AMD_BUILTIN);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t length = strlen(word) - strlen(endings[i]);
        if (strlen(word) <= strlen(endings[i]) || strcmp(word + length, endings[i]) != 0)
            continue;
        char *name = arena_format(build->arena, "llvm.amdgcn.%.*s", (int)length, word);
        for (char *c = name; (c = strchr(c, '_'));)
            *c = '.';
        LLVMValueRef found =
            llvm_bridge_intrinsic_for(function, LLVMLookupIntrinsicID(name, strlen(name)));
        if (found)
            return found;
    }
    return NULL;
}

/* What is left is reported with the other undefined functions. */
void amd_lower_clang_builtins(struct amd_build *build)
{
    IR_EACH_FUNCTION (function, build->module) {
        if (!LLVMIsDeclaration(function) || !ir_name_starts_with(function, IR_AMD_BUILTIN))
            continue;
        LLVMValueRef intrinsic = llvm_bridge_intrinsic_for(
            function, llvm_bridge_intrinsic_of_builtin(ir_name(function)));
        intrinsic = intrinsic ? intrinsic : find_by_spelling(build, function);
        if (intrinsic)
            LLVMReplaceAllUsesWith(function, intrinsic);
    }
}
