#include "frontend/handles.h"

#include "ir/llvm_helpers.h"

#include <fnmatch.h>

void frontend_fold_null_handles(LLVMModuleRef module)
{
    struct arena arena = {0};
    IR_EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function) || fnmatch("_Z??__ioc_null_*", ir_name(function), 0) != 0)
            continue;
        ir_values calls = ir_users(&arena, function);
        for (unsigned i = 0; i < calls.count; i++)
            ir_replace(calls.items[i], LLVMConstNull(LLVMTypeOf(calls.items[i])));
    }
    arena_free(&arena);
}
