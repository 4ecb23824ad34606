/* Refuse what the code generator would crash on, or the driver would fail to load. */
#include "codegen-gpu/nvidia/passes.h"
#include "ir/mangle.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum {
    CONSTANT_LIMIT = 64 * 1024,
    GROUP_LIMIT = 1024
};

/* Clang's __builtin_sinf and the like, which need a C library. */
static const char *const library_intrinsics[] = {
    "acos",   "asin",  "atan", "atan2", "cos",  "cosh", "exp",   "exp10",
    "frexp",  "ldexp", "log",  "log10", "modf", "pow",  "powi",  "sin",
    "sincos", "sinh",  "tan",  "tanh",  "exp2", "log2", "lrint", "lround",
};

static const char *const reserved_names[] = {"_", "$", "WARP_SZ", "function_name", "inlined_at"};

static bool is_identifier(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(reserved_names); i++)
        if (strcmp(name, reserved_names[i]) == 0)
            return false;
    for (const char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '_' && *c != '$')
            return false;
    return *name && !isdigit((unsigned char)*name);
}

static bool is_available(struct nvidia_build *build, LLVMValueRef callee)
{
    if (!LLVMIsDeclaration(callee) || strcmp(ir_name(callee), "vprintf") == 0)
        return true;
    for (size_t i = 0; i < COUNT_OF(library_intrinsics); i++)
        if (ir_name_starts_with(callee,
                                arena_format(build->arena, "llvm.%s.", library_intrinsics[i])))
            return false;
    return LLVMGetIntrinsicID(callee) != 0;
}

static void check_callee(struct nvidia_build *build, LLVMValueRef callee)
{
    if (is_available(build, callee))
        return;
    IR_EACH_USE (use, callee)
        diag_error(build->diag, ir_location(build->arena, LLVMIsAInstruction(LLVMGetUser(use))),
                   "function '%s' is not defined for NVIDIA GPUs with these arguments",
                   ir_unmangled_name(build->arena, ir_name(callee)));
}

static void check_kernel(struct nvidia_build *build, const struct container_kernel *kernel)
{
    LLVMValueRef function = LLVMGetNamedFunction(build->module, kernel->name);
    struct location where =
        ir_location(build->arena, LLVMGetLastInstruction(LLVMGetEntryBasicBlock(function)));
    const uint32_t *size = kernel->required_group_size;
    if (!is_identifier(kernel->name))
        diag_error(build->diag, where, "PTX does not allow a kernel to be named '%s'",
                   kernel->name);
    for (unsigned i = 0; i < kernel->arg_count; i++)
        if (kernel->args[i].size == 0)
            diag_error(build->diag, where,
                       "argument %u of kernel '%s' is an empty struct, which PTX cannot pass", i,
                       kernel->name);
    if ((double)size[0] * size[1] * size[2] > GROUP_LIMIT)
        diag_error(build->diag, where,
                   "kernel '%s' requires a work-group of %ux%ux%u, but NVIDIA GPUs allow %d "
                   "work-items",
                   kernel->name, size[0], size[1], size[2], GROUP_LIMIT);
}

static void check_constants(struct nvidia_build *build)
{
    uint64_t size = 0;
    for (LLVMValueRef global = LLVMGetFirstGlobal(build->module); global;
         global = LLVMGetNextGlobal(global))
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == NVIDIA_CONSTANT)
            size += LLVMABISizeOfType(LLVMGetModuleDataLayout(build->module),
                                      LLVMGlobalGetValueType(global));
    if (size > CONSTANT_LIMIT)
        diag_error(build->diag, NOWHERE,
                   "the program has %" PRIu64 " bytes of constant data, but NVIDIA GPUs allow %d",
                   size, CONSTANT_LIMIT);
}

static bool holds_cast_to_shared(LLVMValueRef constant)
{
    if (LLVMIsAGlobalValue(constant))
        return false;
    bool holds = LLVMIsAConstantExpr(constant) &&
                 LLVMGetConstOpcode(constant) == LLVMAddrSpaceCast &&
                 LLVMGetPointerAddressSpace(LLVMTypeOf(constant)) == NVIDIA_SHARED;
    for (int i = 0; !holds && i < LLVMGetNumOperands(constant); i++)
        holds = holds_cast_to_shared(LLVMGetOperand(constant, i));
    return holds;
}

/* The bits of a null pointer to local memory are known only when a kernel runs. */
static void check_variables(struct nvidia_build *build)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(build->module); global;
         global = LLVMGetNextGlobal(global))
        if (LLVMGetInitializer(global) && holds_cast_to_shared(LLVMGetInitializer(global)))
            diag_error(
                build->diag, NOWHERE,
                "a program-scope variable holds a pointer to local memory, which NVIDIA GPUs "
                "cannot start as null: make the pointer generic");
}

void nvidia_check_module(struct nvidia_build *build)
{
    IR_EACH_FUNCTION (function, build->module)
        check_callee(build, function);
    for (unsigned i = 0; i < build->kernels.count; i++)
        check_kernel(build, &build->kernels.items[i]);
    check_constants(build);
    check_variables(build);
}
