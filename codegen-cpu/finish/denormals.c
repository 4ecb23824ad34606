/* -cl-denorms-are-zero: run an entry point with the processor set to flush denormals.
 *
 * The mode is set in a wrapper, since LLVM would move arithmetic across the change within one
 * function.
 */
#include "codegen-cpu/finish/finish.h"
#include "ir/clone.h"

static LLVMValueRef get_mode(const struct cpu_build *build, const struct cpu_family *family)
{
    if (!family->mode_is_in_memory)
        return ir_intrinsic(build->builder, family->get_mode, NULL, 0, NULL, 0);
    LLVMValueRef word = LLVMBuildAlloca(build->builder, build->i32, "mode");
    ir_intrinsic(build->builder, family->get_mode, NULL, 0, &word, 1);
    return LLVMBuildLoad2(build->builder, build->i32, word, "");
}

static void set_mode(const struct cpu_build *build, const struct cpu_family *family,
                     LLVMValueRef mode)
{
    if (family->mode_is_in_memory) {
        LLVMValueRef word = LLVMBuildAlloca(build->builder, build->i32, "mode");
        LLVMBuildStore(build->builder, mode, word);
        mode = word;
    }
    ir_intrinsic(build->builder, family->set_mode, NULL, 0, &mode, 1);
}

void cpu_flush_denormals(struct cpu_build *build, struct cpu_form *form)
{
    if (!build->options->flush_denormals)
        return;
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef wrapper =
        ir_add_function_like(form->entry, arena_format(build->scratch, "%s.flushing", form->name),
                             LLVMVoidTypeInContext(build->context));
    LLVMReplaceAllUsesWith(form->entry, wrapper);
    ir_add_attribute(form->entry, IR_FUNCTION, "noinline", 0);

    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(build->context, wrapper, ""));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    const struct cpu_family *family = build->target->system->family;
    LLVMValueRef saved = get_mode(build, family);
    set_mode(build, family,
             LLVMBuildOr(builder, saved, ir_int(LLVMTypeOf(saved), family->flush_denormals), ""));

    unsigned count = LLVMCountParams(wrapper);
    LLVMValueRef *args = ARENA_NEW(build->scratch, LLVMValueRef, count);
    LLVMGetParams(wrapper, args);
    ir_call(builder, form->entry, args, count);
    set_mode(build, family, saved);
    LLVMBuildRetVoid(builder);
}
