/* The first passes: from portable IR to the target's IR in which each kernel is one function. */
#include "builtins/link.h"
#include "codegen-cpu/calls.h"
#include "codegen-cpu/lower/lower.h"
#include "ir/check.h"
#include "ir/flush_arguments.h"
#include "ir/guard_division.h"
#include "ir/half_helpers.h"
#include "ir/inline.h"
#include "ir/own_names.h"
#include "ir/passes.h"

#include <string.h>

void cpu_guard_division(struct cpu_build *build)
{
    IR_EACH_FUNCTION (function, build->module)
        ir_guard_division(build->scratch, build->builder, function);
}

static void answer_query(struct cpu_build *build, const char *name, bool answer)
{
    LLVMValueRef query = LLVMGetNamedFunction(build->module, name);
    if (!query)
        return;
    ir_values calls = ir_users(build->scratch, query);
    for (unsigned i = 0; i < calls.count; i++)
        ir_replace(calls.items[i], ir_int(LLVMTypeOf(calls.items[i]), answer));
}

void cpu_link_builtins(struct cpu_build *build)
{
    ir_hide_reserved_names(build->module);
    ir_hide_kernel_names(build->module);
    if (build->options->flush_denormals)
        ir_flush_arguments(build->module);
    if (build->target->system->family->calls_half_helpers)
        ir_define_half_helpers(build->module);
    cpu_names block_functions = cpu_find_block_functions(build);
    if (!ir_link_builtins(build->module, build->diag) ||
        !ir_check_undefined_overloads(build->module, build->diag))
        return;
    cpu_mark_block_accesses(build, block_functions);
    answer_query(build, "__ioc_has_fma", build->target->has_fma);
    answer_query(build, "__ioc_has_half_convert", build->target->has_half_convert);
    answer_query(build, "__ioc_orders_by_fences", false);
    answer_query(build, "__ioc_explains_errors", build->options->debug_info);
    /* A check of each element says which one is out of bounds. */
    answer_query(build, "__ioc_items_take_turns", !build->options->check_bounds);

    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(build->machine);
    LLVMSetTarget(build->module, build->target->system->triple);
    LLVMSetModuleDataLayout(build->module, layout);
    LLVMDisposeTargetData(layout);
    build->layout = LLVMGetModuleDataLayout(build->module);
}

static void remove_call_attribute(LLVMValueRef call, const char *name)
{
    LLVMRemoveCallSiteEnumAttribute(call, IR_FUNCTION,
                                    LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

/* Clang marks every function `convergent`, which forbids some optimisations. Once all is inlined,
 * only the barrier needs that, and the item function calls a barrier of its own. */
static void use_c_convention(LLVMValueRef function)
{
    if (!ir_is_kernel(function))
        LLVMSetFunctionCallConv(function, LLVMCCallConv);
    IR_EACH_USE (use, function) {
        LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
        if (!call)
            continue;
        LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
        if (ir_name_starts_with(function, "__ioc_"))
            remove_call_attribute(call, "convergent");
    }
    if (ir_name_starts_with(function, "__ioc_"))
        ir_remove_attribute(function, IR_FUNCTION, "convergent");
}

/* A rare call then does not make the loop around it keep its values in memory. */
static void keep_registers(struct cpu_build *build, LLVMValueRef function)
{
    const struct cpu_family *family = build->target->system->family;
    struct cpu_target target = *build->target;
    /* Its unwind tables cannot describe a prologue that saves whole vector registers. */
    if (target.system->is_windows)
        return;
    target.features =
        arena_format(build->scratch, "%s%s%s", family->saving_features,
                     *family->saving_features && *target.features ? "," : "", target.features);
    cpu_set_function_target(function, &target);

    const char *key = family->saving_attribute;
    LLVMAttributeRef attribute =
        key ? LLVMCreateStringAttribute(ir_context(function), key, (unsigned)strlen(key), "", 0)
            : NULL;
    LLVMSetFunctionCallConv(function, family->saving_convention);
    if (attribute)
        LLVMAddAttributeAtIndex(function, IR_FUNCTION, attribute);
    IR_EACH_USE (use, function) {
        LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
        if (call)
            LLVMSetInstructionCallConv(call, family->saving_convention);
        if (call && attribute)
            LLVMAddCallSiteAttribute(call, IR_FUNCTION, attribute);
    }
}

void cpu_prepare_functions(struct cpu_build *build)
{
    IR_EACH_FUNCTION (function, build->module) {
        if (LLVMGetIntrinsicID(function))
            continue;
        use_c_convention(function);
        if (LLVMIsDeclaration(function))
            continue;
        bool is_cold = ir_name_starts_with(function, "__ioc_cold_");
        ir_mark_for_inlining(function, is_cold || cpu_stays_a_call(function));
        cpu_set_function_target(function, build->target);
        /* Without optimisation, LLVM would restore the register that holds the result too. */
        if (build->options->optimise && is_cold)
            keep_registers(build, function);
    }
    ir_internalise_variables(build->module);
    if (build->options->optimise)
        ir_run_on_module(build->module,
                         "globaldce,function(lower-expect,sroa,early-cse,simplifycfg)",
                         build->machine);
}

static bool has_own_memory(LLVMValueRef function)
{
    return LLVMIsAAllocaInst(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
}

/* A function that computes with an array has no vector form, so it is inlined after all. */
void cpu_inline_calls(struct cpu_build *build)
{
    bool is_repeated = false;
    for (bool changed = true; changed; is_repeated = true) {
        ir_run_on_module(build->module, "always-inline,globaldce", build->machine);
        changed = false;
        IR_EACH_FUNCTION (function, build->module) {
            if (!build->options->optimise || !cpu_stays_a_call(function))
                continue;
            ir_remove_attribute(function, IR_FUNCTION, "convergent");
            IR_EACH_USE (use, function)
                if (LLVMIsACallInst(LLVMGetUser(use)))
                    remove_call_attribute(LLVMGetUser(use), "convergent");
            if (!is_repeated)
                cpu_simplify_function(build, function);
            if (ir_get_attribute(function, IR_FUNCTION, "memory") && has_own_memory(function)) {
                cpu_stop_keeping(function);
                changed = true;
            }
        }
    }
}
