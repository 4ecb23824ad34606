/* Lower printf to the C library of the program that loads the kernel.
 *
 *   before:  printf("%v2hlf\n", v)      after:  fprintf(stdout, "%f,%f\n", v.x, v.y);
 *                                               fflush(stdout);
 *
 * Both run with the stream locked: fprintf alone mixes long outputs on an unbuffered stream. The
 * lock is recursive, so the lanes of a vector can all take it. Flushing at once keeps what was
 * printed before a kernel crashes.
 */
#include "ir/printf.h"
#include "codegen-cpu/build.h"

#include <string.h>

/* A constant of the kernel's may have the name. It is internal, so it can take another. */
static LLVMValueRef import(struct cpu_build *build, const char *name, LLVMTypeRef type)
{
    LLVMValueRef found = LLVMGetNamedGlobal(build->module, name);
    if (found && !LLVMIsDeclaration(found))
        LLVMSetValueName2(found, "", 0);
    if (LLVMGetTypeKind(type) != LLVMFunctionTypeKind) {
        found = LLVMGetNamedGlobal(build->module, name);
        return found ? found : LLVMAddGlobal(build->module, type, name);
    }
    found = LLVMGetNamedFunction(build->module, name);
    if (!found)
        found = LLVMAddFunction(build->module, name, type);
    ir_add_attribute(found, IR_FUNCTION, "nobuiltin", 0);
    return found;
}

/* Returns what OpenCL's printf does: 0, or -1 on failure. */
static LLVMValueRef print(struct cpu_build *build, ir_printf_pieces pieces)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef *args = ARENA_NEW(build->scratch, LLVMValueRef, pieces.count + 2);
    unsigned count = 2;
    struct text format = {0};
    text_append(&format, "", 0);
    for (unsigned i = 0; i < pieces.count; i++) {
        text_format(&format, "%s", pieces.items[i].format);
        if (pieces.items[i].argument)
            args[count++] = pieces.items[i].argument;
    }
    args[0] = LLVMBuildLoad2(builder, build->pointer, import(build, "stdout", build->pointer), "");
    args[1] = LLVMBuildGlobalString(builder, format.bytes, "");
    text_free(&format);

    LLVMTypeRef params[] = {build->pointer, build->pointer};
    LLVMTypeRef locker = LLVMFunctionType(LLVMVoidTypeInContext(build->context), params, 1, false);
    LLVMTypeRef printer = LLVMFunctionType(build->i32, params, 2, true);
    LLVMTypeRef flusher = LLVMFunctionType(build->i32, params, 1, false);
    ir_call(builder, import(build, "flockfile", locker), args, 1);
    LLVMValueRef printed = ir_call(builder, import(build, "fprintf", printer), args, count);
    LLVMValueRef flushed = ir_call(builder, import(build, "fflush", flusher), args, 1);
    ir_call(builder, import(build, "funlockfile", locker), args, 1);
    return LLVMBuildAShr(builder, LLVMBuildOr(builder, printed, flushed, ""),
                         ir_int(build->i32, 31), "");
}

static void lower_call(struct cpu_build *build, LLVMValueRef call)
{
    struct location where = ir_location(build->scratch, call);
    const char *format = ir_printf_format(build->scratch, call);
    if (!format) {
        diag_error(build->diag, where, "the format of 'printf' must be one string literal");
        return;
    }
    ir_printf_pieces pieces = {0};
    const char *problem = ir_expand_printf(build->scratch, build->builder, call, format, &pieces);
    if (problem)
        diag_warning(build->diag, where, "this call of 'printf' prints nothing: %s", problem);
    ir_replace(call, problem ? ir_int(build->i32, -1) : print(build, pieces));
}

void cpu_lower_printf(struct cpu_build *build, struct cpu_path *path)
{
    ir_values all = ir_instructions(build->scratch, path->item);
    for (unsigned i = 0; i < all.count; i++)
        if (strcmp(ir_callee_name(all.items[i]), "printf") == 0)
            lower_call(build, all.items[i]);
}
