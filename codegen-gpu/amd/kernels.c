/* What LLVM must be told about each kernel. */
#include "codegen-gpu/amd/passes.h"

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

static void set_text_attribute(LLVMValueRef function, const char *key, const char *value)
{
    LLVMAddAttributeAtIndex(function, IR_FUNCTION,
                            LLVMCreateStringAttribute(ir_context(function), key,
                                                      (unsigned)strlen(key), value,
                                                      (unsigned)strlen(value)));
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
    set_text_attribute(kernel, "amdgpu-flat-work-group-size",
                       size > 0 ? arena_format(build->arena, "%.0f,%.0f", size, size)
                                : arena_format(build->arena, "1,%d", USUAL_GROUP_SIZE));
    /* Given no local size, ROCm may choose one that does not divide the global size. */
    set_text_attribute(kernel, "uniform-work-group-size", size > 0 ? "true" : "false");
}

static void set_attributes(struct amd_build *build, const struct container_kernel *description)
{
    LLVMValueRef kernel = LLVMGetNamedFunction(build->module, description->name);
    ir_remove_attribute(kernel, IR_FUNCTION, "alwaysinline");
    LLVMRemoveStringAttributeAtIndex(kernel, IR_FUNCTION, "frame-pointer", strlen("frame-pointer"));
    set_text_attribute(kernel, "target-cpu", build->arch);
    set_group_size(build, kernel, description->required_group_size);
    for (size_t i = 0; i < COUNT_OF(unused_features); i++)
        set_text_attribute(kernel, unused_features[i], "");
    if (build->options->denorms_are_zero)
        set_text_attribute(kernel, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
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
