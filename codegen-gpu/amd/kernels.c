/* What LLVM must be told about each kernel, and the limits that a kernel must keep to. */
#include "codegen-gpu/amd/build.h"
#include "support/map.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

enum {
    /* Version 4 loads in more releases of ROCm than any other. library/library.h depends on it. */
    CODE_OBJECT_VERSION = 400,
    /* What ROCm reports as CL_DEVICE_MAX_WORK_GROUP_SIZE. More would leave fewer registers. */
    USUAL_GROUP_SIZE = 256,
    LARGEST_GROUP_SIZE = 1024,
    LOCAL_MEMORY = 64 << 10,
    /* No generation has more. LLVM checks the exact limit, once it knows the spills. */
    PRIVATE_MEMORY = 2 << 20
};

/* The runtime prepares for each hidden argument that the metadata lists. */
static const char *const unused_features[] = {
    "amdgpu-no-completion-action", "amdgpu-no-default-queue",      "amdgpu-no-heap-ptr",
    "amdgpu-no-hostcall-ptr",      "amdgpu-no-multigrid-sync-arg",
};

static struct location kernel_location(struct amd_build *build, LLVMValueRef kernel)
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
        diag_error(build->diag, kernel_location(build, kernel),
                   "kernel '%s' requires groups of %.0f work-items, but %s allows %d",
                   ir_name(kernel), size, build->arch, LARGEST_GROUP_SIZE);
        return;
    }
    set_text_attribute(kernel, "amdgpu-flat-work-group-size",
                       size > 0 ? arena_format(build->arena, "%.0f,%.0f", size, size)
                                : arena_format(build->arena, "1,%d", USUAL_GROUP_SIZE));
    set_text_attribute(kernel, "uniform-work-group-size", "true");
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
    LLVMValueRef version = ir_int(LLVMInt32TypeInContext(build->context), CODE_OBJECT_VERSION);
    LLVMAddModuleFlag(build->module, LLVMModuleFlagBehaviorError, key, strlen(key),
                      LLVMValueAsMetadata(version));

    for (unsigned i = 0; i < build->kernels.count; i++)
        set_attributes(build, &build->kernels.items[i]);
}

static uint64_t add_size(uint64_t total, uint64_t size)
{
    return size > UINT64_MAX - total ? UINT64_MAX : total + size;
}

/* The size of the local variables in a constant, less those that are already in `seen`. */
static uint64_t local_size_in(LLVMValueRef value, LLVMTargetDataRef layout, struct map *seen)
{
    if (!LLVMIsAConstant(value) || map_get(seen, value))
        return 0;
    map_put(seen, value, value);
    if (LLVMIsAGlobalValue(value))
        return LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == AMD_LOCAL
                   ? LLVMABISizeOfType(layout, LLVMGlobalGetValueType(value))
                   : 0;
    uint64_t size = 0;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        size = add_size(size, local_size_in(LLVMGetOperand(value, (unsigned)i), layout, seen));
    return size;
}

static uint64_t private_size_of(struct amd_build *build, LLVMValueRef kernel, LLVMValueRef variable)
{
    int64_t count;
    if (ir_constant_int(LLVMGetOperand(variable, 0), &count) &&
        LLVMGetInstructionParent(variable) == LLVMGetEntryBasicBlock(kernel))
        return (uint64_t)count *
               LLVMABISizeOfType(ir_layout(kernel), LLVMGetAllocatedType(variable));
    diag_error(build->diag, ir_location(build->arena, variable),
               "kernel '%s' allocates private memory as it runs, which %s does not allow",
               ir_name(kernel), build->arch);
    return 0;
}

static void check_memory(struct amd_build *build, LLVMValueRef kernel)
{
    uint64_t local_size = 0, private_size = 0;
    struct map seen = {.arena = build->arena};
    ir_values all = ir_instructions(build->arena, kernel);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef instruction = all.items[i];
        if (LLVMIsAAllocaInst(instruction))
            private_size = add_size(private_size, private_size_of(build, kernel, instruction));
        for (int k = 0; k < LLVMGetNumOperands(instruction); k++)
            local_size =
                add_size(local_size, local_size_in(LLVMGetOperand(instruction, (unsigned)k),
                                                   ir_layout(kernel), &seen));
    }
    if (local_size > LOCAL_MEMORY)
        diag_error(build->diag, kernel_location(build, kernel),
                   "kernel '%s' needs %" PRIu64 " bytes of local memory, but %s has %d",
                   ir_name(kernel), local_size, build->arch, LOCAL_MEMORY);
    if (private_size > PRIVATE_MEMORY)
        diag_error(build->diag, kernel_location(build, kernel),
                   "kernel '%s' needs %" PRIu64 " bytes of private memory, more than %s allows",
                   ir_name(kernel), private_size, build->arch);
}

/* LLVM counts in 32 bits, and names no line. */
void amd_check_memory(struct amd_build *build)
{
    IR_EACH_FUNCTION (function, build->module)
        if (!LLVMIsDeclaration(function))
            check_memory(build, function);
}
