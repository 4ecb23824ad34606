#include "ir/uniform_groups.h"

#include "ir/llvm_helpers.h"

#include <string.h>

static const char name[] = "uniform-work-group-size";

bool ir_needs_uniform_groups(LLVMValueRef kernel)
{
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(kernel, IR_FUNCTION, name, sizeof name - 1);
    unsigned length = 0;
    const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : "";
    return length == strlen("true") && memcmp(value, "true", length) == 0;
}

void ir_require_uniform_groups(LLVMModuleRef module)
{
    IR_EACH_FUNCTION (function, module)
        if (ir_is_kernel(function))
            LLVMAddTargetDependentFunctionAttr(function, name, "true");
}
