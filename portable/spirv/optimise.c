/* Optimisation that suits any device. What depends on the machine, such as vectors, induction
 * variables and partial unrolling, is left to the driver's compiler. */
#include "ir/describe.h"
#include "ir/guard_division.h"
#include "ir/passes.h"
#include "portable/spirv/writer.h"
#include "support/map.h"

#include <string.h>

#define TIDY "sroa,early-cse<memssa>,simplifycfg," IR_INSTCOMBINE

static const char full_passes[] =
    "always-inline,globaldce,function(lower-expect," TIDY "),ipsccp,"
    "cgscc(inline,function(" TIDY ",loop-mssa(loop-rotate,licm),loop-unroll<O2>," TIDY
    ",gvn,sccp,dse,adce,simplifycfg," IR_INSTCOMBINE ")),globaldce";

/* Images, samplers and events cannot be kept in variables. */
static const char least_passes[] =
    "always-inline,globaldce,function(lower-expect,unreachableblockelim,mem2reg,dce)";

static void make_internal(LLVMValueRef global)
{
    if (!LLVMIsDeclaration(global))
        LLVMSetLinkage(global, LLVMInternalLinkage);
}

/* Kernels put `restrict` on memory that other work-items change during a barrier, and LLVM would
 * carry values across it. */
static void drop_restrict_in_callers(struct arena *arena, struct map *seen, LLVMValueRef function)
{
    IR_EACH_USE (use, function) {
        if (!LLVMIsACallInst(LLVMGetUser(use)))
            continue;
        LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(LLVMGetUser(use)));
        if (map_get(seen, caller))
            continue;
        map_put(seen, caller, caller);
        for (unsigned i = 0; i < LLVMCountParams(caller); i++)
            ir_remove_attribute(caller, i + 1, "noalias");
        drop_restrict_in_callers(arena, seen, caller);
    }
}

static bool is_barrier(LLVMValueRef function)
{
    static const char *const names[] = {"_Z7barrier", "_Z17wait_group_events",
                                        "_Z18work_group_barrier", "_Z17sub_group_barrier"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (ir_name_starts_with(function, names[i]))
            return true;
    return false;
}

/* Drivers take argument names from OpName. */
static void name_arguments(struct arena *arena, LLVMValueRef kernel)
{
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        const char *name = ir_describe_arg(kernel, i, arena).name;
        if (*name)
            LLVMSetValueName2(LLVMGetParam(kernel, i), name, strlen(name));
    }
}

static void simplify_null_cast(LLVMTypeRef from, LLVMTypeRef to)
{
    LLVMValueRef cast = LLVMConstAddrSpaceCast(LLVMConstNull(from), to);
    if (!LLVMIsNull(cast))
        LLVMReplaceAllUsesWith(cast, LLVMConstNull(to));
}

/* Clang writes a null pointer as a cast from the generic space, which OpenCL 1.2 lacks. In a
 * constant, the back end takes a cast the other way for an integer. */
static void simplify_null_pointers(LLVMContextRef context)
{
    LLVMTypeRef generic = LLVMPointerTypeInContext(context, 4);
    for (unsigned space = IR_PRIVATE; space <= IR_LOCAL; space++) {
        simplify_null_cast(generic, LLVMPointerTypeInContext(context, space));
        if (space != IR_CONSTANT)
            simplify_null_cast(LLVMPointerTypeInContext(context, space), generic);
    }
}

void spirv_prepare(struct spirv_writer *writer, bool keep_exports)
{
    LLVMModuleRef module = writer->module;
    simplify_null_pointers(LLVMGetModuleContext(module));
    /* With no native widths, the optimiser narrows integers to any width at all. */
    const char *layout = LLVMGetDataLayoutStr(module);
    if (!strstr(layout, "-n"))
        LLVMSetDataLayout(module, arena_format(writer->arena, "%s-n8:16:32:64", layout));
    struct map seen = {.arena = writer->arena};
    IR_EACH_FUNCTION (function, module) {
        /* C++ has this hint on references, and SPIR-V 1.0 cannot say it. */
        for (unsigned i = 0; i < LLVMCountParams(function); i++)
            ir_remove_attribute(function, i + 1, "dereferenceable");
        if (is_barrier(function))
            drop_restrict_in_callers(writer->arena, &seen, function);
        if (LLVMIsDeclaration(function))
            continue;
        /* The guards stay in the output, since a driver's optimiser is LLVM's too. */
        ir_guard_division(writer->arena, writer->builder, function);
        ir_set_text_attribute(function, "no-builtins", "");
        ir_remove_attribute(function, IR_FUNCTION, "optnone");
        if (ir_is_kernel(function))
            name_arguments(writer->arena, function);
        else if (!keep_exports)
            make_internal(function);
    }
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable && !keep_exports;
         variable = LLVMGetNextGlobal(variable))
        if (!ir_name_starts_with(variable, "llvm."))
            make_internal(variable);
}

void spirv_optimise(struct spirv_writer *writer, bool fully)
{
    ir_run_on_module(writer->module, fully ? full_passes : least_passes, NULL);
}
