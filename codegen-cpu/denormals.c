/* -cl-denorms-are-zero: run an entry point with the processor set to flush denormals.
 *
 * The mode is set in a wrapper, since LLVM would move arithmetic across the change within one
 * function.
 */
#include "codegen-cpu/build.h"
#include "ir/clone.h"

enum {
    MXCSR_DENORMALS_ARE_ZERO = 0x40,
    MXCSR_FLUSH_TO_ZERO = 0x8000
};

void cpu_flush_denormals(struct cpu_build *build, struct cpu_path *path)
{
    if (!build->options->flush_denormals)
        return;
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef wrapper =
        ir_add_function_like(path->entry, arena_format(build->scratch, "%s.flushing", path->name),
                             LLVMVoidTypeInContext(build->context));
    LLVMReplaceAllUsesWith(path->entry, wrapper);
    ir_add_attribute(path->entry, IR_FUNCTION, "noinline", 0);

    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(build->context, wrapper, ""));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMValueRef saved = LLVMBuildAlloca(builder, build->i32, "saved");
    LLVMValueRef mode = LLVMBuildAlloca(builder, build->i32, "mode");
    ir_intrinsic(builder, "llvm.x86.sse.stmxcsr", NULL, 0, &saved, 1);
    LLVMValueRef flags = ir_int(build->i32, MXCSR_DENORMALS_ARE_ZERO | MXCSR_FLUSH_TO_ZERO);
    LLVMBuildStore(builder,
                   LLVMBuildOr(builder, LLVMBuildLoad2(builder, build->i32, saved, ""), flags, ""),
                   mode);
    ir_intrinsic(builder, "llvm.x86.sse.ldmxcsr", NULL, 0, &mode, 1);

    unsigned count = LLVMCountParams(wrapper);
    LLVMValueRef *args = ARENA_NEW(build->scratch, LLVMValueRef, count);
    LLVMGetParams(wrapper, args);
    ir_call(builder, path->entry, args, count);
    ir_intrinsic(builder, "llvm.x86.sse.ldmxcsr", NULL, 0, &saved, 1);
    LLVMBuildRetVoid(builder);
}
