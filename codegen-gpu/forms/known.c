/* A copy of a kernel for the small loop bounds that it is likely to be given. */
#include "codegen-gpu/forms/steps.h"
#include "ir/clone.h"

#include <string.h>

/* A real number that became a constant could be divided otherwise, and so round otherwise. */
static bool stays_whole(const struct gpu_shaper *self, LLVMValueRef start)
{
    struct map seen = {.arena = self->arena};
    ir_values list = {0};
    LIST_PUSH(self->arena, list, start);
    for (unsigned i = 0; i < list.count; i++) {
        LLVMValueRef value = list.items[i];
        if (LLVMIsALoadInst(value) || LLVMIsAICmpInst(value) || !LLVMGetFirstUse(value))
            continue;
        LLVMTypeKind kind = LLVMGetTypeKind(ir_scalar_type(LLVMTypeOf(value)));
        if (kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind)
            return false;
        IR_EACH_USE (use, value) {
            if (!map_get(&seen, LLVMGetUser(use)))
                LIST_PUSH(self->arena, list, LLVMGetUser(use));
            map_put(&seen, LLVMGetUser(use), value);
        }
    }
    return true;
}

uint32_t gpu_worth_knowing(const struct gpu_shaper *self, LLVMValueRef kernel)
{
    uint32_t bits = 0;
    for (unsigned i = 0; i < LLVMCountParams(kernel) && i < CONTAINER_MOST_KNOWN; i++) {
        LLVMValueRef param = LLVMGetParam(kernel, i);
        if (LLVMGetTypeKind(LLVMTypeOf(param)) == LLVMIntegerTypeKind && ir_bounds_loop(param) &&
            stays_whole(self, param))
            bits |= 1U << i;
    }
    return bits;
}

LLVMValueRef gpu_copy_with_known(const struct gpu_shaper *self, LLVMValueRef kernel,
                                 struct container_form *common)
{
    const struct ir_known *known = self->job->known.items, *end = known + self->job->known.count;
    while (known != end && strcmp(known->kernel, ir_name(kernel)) != 0)
        known++;
    LLVMValueRef copy = NULL;
    for (unsigned i = 0; known != end && i < CONTAINER_MOST_KNOWN; i++) {
        if (!(common->worth_knowing >> i & 1) || !known->values[i])
            continue;
        if (!copy) {
            copy = ir_clone_function(self->arena, self->builder, kernel, "ioc.known");
            LLVMSetFunctionCallConv(copy, LLVMGetFunctionCallConv(kernel));
            gpu_copy_metadata(self, kernel, copy);
        }
        LLVMValueRef param = LLVMGetParam(copy, i);
        LLVMReplaceAllUsesWith(param, ir_int(LLVMTypeOf(param), known->values[i]));
        common->values[i] = known->values[i];
    }
    return copy;
}
