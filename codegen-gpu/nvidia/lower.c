/* The NVIDIA back end's passes, in order. */
#include "codegen-gpu/nvidia/passes.h"
#include "ir/guard_division.h"
#include "ir/inline.h"
#include "ir/own_names.h"
#include "ir/passes.h"
#include "ir/retarget.h"

#include <ctype.h>
#include <llvm-c/Analysis.h>
#include <string.h>

static void rename_internal(struct nvidia_build *build, LLVMValueRef value)
{
    if (LLVMIsDeclaration(value) || ir_name_starts_with(value, "llvm."))
        return;
    char *name = arena_format(build->arena, "$_%s", ir_name(value));
    for (char *c = name + 1; *c; c++)
        if (!isalnum((unsigned char)*c))
            *c = '_';
    LLVMSetLinkage(value, LLVMInternalLinkage);
    LLVMSetValueName2(value, name, strlen(name));
}

/* Afterwards, a name of the user's cannot be taken for a built-in's or for one of PTX's own. */
static void hide_user_names(struct nvidia_build *build)
{
    ir_hide_reserved_names(build->module);
    ir_hide_kernel_names(build->module);
    IR_EACH_FUNCTION (function, build->module)
        if (!ir_is_kernel(function))
            rename_internal(build, function);
    for (LLVMValueRef global = LLVMGetFirstGlobal(build->module); global;
         global = LLVMGetNextGlobal(global))
        rename_internal(build, global);
}

/* The hardware does not trap, but the optimiser would assume that no divisor is zero. */
static void guard_division(struct nvidia_build *build)
{
    IR_EACH_FUNCTION (function, build->module)
        ir_guard_division(build->arena, build->builder, function);
}

static void retarget(struct nvidia_build *build)
{
    struct ir_target target = {
        .machine = build->machine,
        .address_spaces = {[IR_PRIVATE] = NVIDIA_GENERIC,
                           [IR_GLOBAL] = NVIDIA_GLOBAL,
                           [IR_CONSTANT] = NVIDIA_CONSTANT,
                           [IR_LOCAL] = NVIDIA_SHARED},
        .kernel_convention = LLVMPTXKernelCallConv,
        .image = build->i64,
        .sampler = build->i64,
        .event = build->i64,
    };
    ir_retarget(build->module, &target);
}

static void set_target_attributes(struct nvidia_build *build, LLVMValueRef function)
{
    static const char denormals[] = "denormal-fp-math-f32";
    static const char *const dropped[] = {"target-cpu", "target-features", denormals};
    for (size_t i = 0; i < COUNT_OF(dropped); i++)
        LLVMRemoveStringAttributeAtIndex(function, IR_FUNCTION, dropped[i],
                                         (unsigned)strlen(dropped[i]));
    if (build->options->denorms_are_zero)
        LLVMAddTargetDependentFunctionAttr(function, denormals, "preserve-sign,preserve-sign");
}

static void inline_calls(struct nvidia_build *build)
{
    IR_EACH_FUNCTION (function, build->module) {
        if (LLVMIsDeclaration(function))
            continue;
        set_target_attributes(build, function);
        ir_mark_for_inlining(function, ir_name_starts_with(function, "__ioc_cold_"));
    }
    ir_run_on_module(build->module,
                     "strip-nonlinetable-debuginfo,globaldce,function(lower-expect,sroa),"
                     "always-inline,globaldce,function(sroa,early-cse,simplifycfg)",
                     build->machine);
    ir_show_kernel_names(build->module);
}

static void verify(struct nvidia_build *build)
{
    char *problem = NULL;
    if (LLVMVerifyModule(build->module, LLVMReturnStatusAction, &problem))
        diag_error(build->diag, NOWHERE, "internal fault: invalid IR for NVIDIA: %s", problem);
    LLVMDisposeMessage(problem);
}

static void (*const passes[])(struct nvidia_build *) = {
    hide_user_names,
    guard_division,
    nvidia_link_portable_builtins,
    nvidia_mark_approximations,
    retarget,
    nvidia_link_own_builtins,
    inline_calls,
    nvidia_lower_images,
    nvidia_lower_printf,
    nvidia_use_required_sizes,
    nvidia_relax_atomics,
    nvidia_limit_restrict,
    nvidia_optimise,
    nvidia_approximate,
    nvidia_check_module,
    verify,
};

bool nvidia_lower(struct nvidia_build *build)
{
    LLVMContextRef context = LLVMGetModuleContext(build->module);
    build->context = context;
    build->builder = LLVMCreateBuilderInContext(context);
    build->i32 = LLVMInt32TypeInContext(context);
    build->i64 = LLVMInt64TypeInContext(context);
    build->f32 = LLVMFloatTypeInContext(context);
    build->kernels = ir_describe_kernels(build->module, build->arena);

    LLVMDiagnosticHandler old_handler = LLVMContextGetDiagnosticHandler(context);
    void *old_user = LLVMContextGetDiagnosticContext(context);
    LLVMContextSetDiagnosticHandler(context, ir_report_llvm_error, build->diag);
    unsigned errors = build->diag->errors;
    for (size_t i = 0; i < COUNT_OF(passes) && build->diag->errors == errors; i++)
        passes[i](build);
    LLVMContextSetDiagnosticHandler(context, old_handler, old_user);
    LLVMDisposeBuilder(build->builder);
    return build->diag->errors == errors;
}
