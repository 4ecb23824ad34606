/* What LLVM must be told about each kernel. */
#include "codegen-gpu/amd/passes.h"
#include "ir/metadata.h"
#include "ir/uniform_groups.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum {
    /* What ROCm reports as CL_DEVICE_MAX_WORK_GROUP_SIZE. More would leave fewer registers. */
    USUAL_GROUP_SIZE = 256,
    LARGEST_GROUP_SIZE = 1024
};

/* The runtime prepares for each hidden argument that the metadata lists. */
static const char *const unused_features[] = {
    "amdgpu-no-completion-action", "amdgpu-no-default-queue",      "amdgpu-no-heap-ptr",
    "amdgpu-no-hostcall-ptr",      "amdgpu-no-multigrid-sync-arg",
};

struct location amd_kernel_location(struct amd_build *build, LLVMValueRef kernel)
{
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(kernel, &length);
    if (!length)
        return NOWHERE;
    return (struct location){arena_strndup(build->arena, file, length), LLVMGetDebugLocLine(kernel),
                             1};
}

static void set_group_size(struct amd_build *build, LLVMValueRef kernel, const uint32_t required[3])
{
    double size = (double)required[0] * required[1] * required[2];
    if (size > LARGEST_GROUP_SIZE) {
        diag_error(build->diag, amd_kernel_location(build, kernel),
                   "kernel '%s' requires groups of %.0f work-items, but %s allows %d",
                   ir_name(kernel), size, build->arch, LARGEST_GROUP_SIZE);
        return;
    }
    ir_set_text_attribute(kernel, "amdgpu-flat-work-group-size",
                          size > 0 ? arena_format(build->arena, "%.0f,%.0f", size, size)
                                   : arena_format(build->arena, "1,%d", USUAL_GROUP_SIZE));
    /* Given no local size, ROCm may choose one that does not divide the global size. */
    ir_set_text_attribute(kernel, "uniform-work-group-size",
                          size > 0 && ir_needs_uniform_groups(kernel) ? "true" : "false");
}

/* Where required rows fill whole wavefronts, LLVM takes a wavefront to have one y and one z, and x
 * to give the lane. In a short last group neither holds, so they pass through opaque assembly. */
void amd_allow_short_rows(struct amd_build *build)
{
    LLVMTypeRef i32 = LLVMInt32TypeInContext(build->context);
    LLVMTypeRef type = LLVMFunctionType(i32, &i32, 1, false);
    LLVMValueRef hide = LLVMGetInlineAsm(type, "", 0, "=v,0", strlen("=v,0"), false, false,
                                         LLVMInlineAsmDialectATT, false);
    IR_EACH_FUNCTION (kernel, build->module) {
        if (!ir_function_metadata(kernel, "reqd_work_group_size") ||
            ir_needs_uniform_groups(kernel))
            continue;
        ir_values all = ir_instructions(build->arena, kernel);
        for (unsigned i = 0; i < all.count; i++) {
            LLVMValueRef id = all.items[i];
            if (ir_calls(id, "llvm.amdgcn.mbcnt")) {
                LLVMValueRef mask = LLVMGetOperand(id, 0);
                ir_position_before(build->builder, id);
                LLVMSetOperand(id, 0, LLVMBuildCall2(build->builder, type, hide, &mask, 1, ""));
            }
            if (!ir_calls(id, "llvm.amdgcn.workitem.id.y") &&
                !ir_calls(id, "llvm.amdgcn.workitem.id.z"))
                continue;
            ir_position_before(build->builder, LLVMGetNextInstruction(id));
            LLVMValueRef hidden = LLVMBuildCall2(build->builder, type, hide, &id, 1, "");
            LLVMReplaceAllUsesWith(id, hidden);
            LLVMSetOperand(hidden, 0, id);
        }
    }
}

static void set_attributes(struct amd_build *build, const struct container_kernel *description)
{
    LLVMValueRef kernel = LLVMGetNamedFunction(build->module, description->name);
    ir_remove_attribute(kernel, IR_FUNCTION, "alwaysinline");
    LLVMRemoveStringAttributeAtIndex(kernel, IR_FUNCTION, "frame-pointer", strlen("frame-pointer"));
    ir_set_text_attribute(kernel, "target-cpu", build->arch);
    set_group_size(build, kernel, description->required_group_size);
    for (size_t i = 0; i < COUNT_OF(unused_features); i++)
        ir_set_text_attribute(kernel, unused_features[i], "");
    if (build->options->denorms_are_zero)
        ir_set_text_attribute(kernel, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
}

void amd_set_kernel_attributes(struct amd_build *build)
{
    const char key[] = "amdhsa_code_object_version";
    LLVMValueRef version =
        ir_int(LLVMInt32TypeInContext(build->context), 100LL * build->object_version);
    LLVMAddModuleFlag(build->module, LLVMModuleFlagBehaviorError, key, strlen(key),
                      LLVMValueAsMetadata(version));

    for (unsigned i = 0; i < build->kernels.count; i++)
        set_attributes(build, &build->kernels.items[i]);
}
