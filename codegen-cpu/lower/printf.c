/* Lower printf to the C library of the program that loads the kernel.
 *
 *   before:  printf("%v2hlf\n", v)      after:  fprintf(stdout, "%f,%f\n", v.x, v.y);
 *                                               fflush(stdout);
 *
 * Both run with the stream locked: fprintf alone mixes long outputs on an unbuffered stream. The
 * lock is recursive, so the lanes of a vector can all take it. Flushing at once keeps what was
 * printed before a kernel crashes.
 *
 * A format that is not one literal is read as the kernel runs, by builtins/library/printf.cl.
 */
#include "ir/printf.h"
#include "builtins/link.h"
#include "codegen-cpu/lower/lower.h"

#include <string.h>

#define INTERPRETER "_Z12__ioc_printfPvPU3AS2cPKm"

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

static void call_on_stream(struct cpu_build *build, const char *name, LLVMValueRef stream)
{
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(build->context), &build->pointer, 1, false);
    ir_call(build->builder, import(build, name, type), &stream, 1);
}

static LLVMValueRef import_fprintf(struct cpu_build *build)
{
    LLVMTypeRef params[] = {build->pointer, build->pointer};
    return import(build, "fprintf", LLVMFunctionType(build->i32, params, 2, true));
}

/* Calls `printer` with the stream in args[0]. Returns what OpenCL's printf does: 0, or -1. */
static LLVMValueRef print_with(struct cpu_build *build, LLVMValueRef printer, LLVMValueRef *args,
                               unsigned count)
{
    LLVMBuilderRef builder = build->builder;
    LLVMTypeRef flusher = LLVMFunctionType(build->i32, &build->pointer, 1, false);
    args[0] = LLVMBuildLoad2(builder, build->pointer, import(build, "stdout", build->pointer), "");
    call_on_stream(build, "flockfile", args[0]);
    LLVMValueRef printed = ir_call(builder, printer, args, count);
    LLVMValueRef flushed = ir_call(builder, import(build, "fflush", flusher), args, 1);
    call_on_stream(build, "funlockfile", args[0]);
    return LLVMBuildAShr(builder, LLVMBuildOr(builder, printed, flushed, ""),
                         ir_int(build->i32, 31), "");
}

static LLVMValueRef print(struct cpu_build *build, ir_printf_pieces pieces)
{
    LLVMValueRef *args = ARENA_NEW(build->scratch, LLVMValueRef, pieces.count + 2);
    unsigned count = 2;
    struct text format = {0};
    text_append(&format, "", 0);
    for (unsigned i = 0; i < pieces.count; i++) {
        text_format(&format, "%s", pieces.items[i].format);
        if (pieces.items[i].argument)
            args[count++] = pieces.items[i].argument;
    }
    args[1] = LLVMBuildGlobalString(build->builder, format.bytes, "");
    text_free(&format);
    return print_with(build, import_fprintf(build), args, count);
}

static LLVMValueRef link_interpreter(struct cpu_build *build)
{
    LLVMValueRef function = LLVMGetNamedFunction(build->module, INTERPRETER);
    if (function)
        return function;
    LLVMValueRef printer = import_fprintf(build);
    LLVMTypeRef params[] = {build->pointer, LLVMPointerTypeInContext(build->context, IR_CONSTANT),
                            build->pointer};
    function = LLVMAddFunction(build->module, INTERPRETER,
                               LLVMFunctionType(build->i32, params, COUNT_OF(params), false));
    /* Only a function that is in use is linked. */
    LLVMValueRef use = LLVMAddGlobal(build->module, build->pointer, "");
    LLVMSetInitializer(use, function);
    (void)ir_link_builtins(build->module, build->diag);
    LLVMDeleteGlobal(use);

    function = LLVMGetNamedFunction(build->module, INTERPRETER);
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    ir_remove_attribute(function, IR_FUNCTION, "alwaysinline");
    cpu_set_function_target(function, build->target);
    IR_EACH_USE (call, printer)
        LLVMSetInstructionCallConv(LLVMGetUser(call), LLVMCCallConv);
    return function;
}

/* Appends an argument in the form that the interpreter reads. */
static void add_words(struct cpu_build *build, LLVMValueRef argument, ir_values *words)
{
    LLVMBuilderRef builder = build->builder;
    LLVMTypeRef type = LLVMTypeOf(argument), scalar = ir_scalar_type(type);
    unsigned lanes = type == scalar ? 1 : LLVMGetVectorSize(type);
    LLVMTypeKind kind = LLVMGetTypeKind(scalar);
    unsigned code = kind == LLVMPointerTypeKind ? 'p' : 'f';
    if (kind == LLVMIntegerTypeKind)
        code = LLVMGetIntTypeWidth(scalar);
    if (code == 'f' && kind != LLVMHalfTypeKind && kind != LLVMFloatTypeKind &&
        kind != LLVMDoubleTypeKind)
        lanes = 0;
    LIST_PUSH(build->scratch, *words, ir_int(build->i64, lanes));
    LIST_PUSH(build->scratch, *words, ir_int(build->i64, code));
    for (unsigned i = 0; i < lanes; i++) {
        LLVMValueRef word = argument;
        if (type != scalar)
            word = LLVMBuildExtractElement(builder, word, ir_int(build->i32, i), "");
        if (code == 'f')
            word = LLVMBuildFPCast(builder, word, LLVMDoubleTypeInContext(build->context), "");
        word = code == 'p' ? LLVMBuildPtrToInt(builder, word, build->i64, "")
                           : LLVMBuildSExtOrBitCast(builder, word, build->i64, "");
        LIST_PUSH(build->scratch, *words, word);
    }
}

/* Defines `int f(format, words...)`, so that the array of words is no concern of the vectoriser. */
static LLVMValueRef define_caller(struct cpu_build *build, ir_values args)
{
    LLVMBuilderRef builder = build->builder;
    LLVMTypeRef *types = ARENA_NEW(build->scratch, LLVMTypeRef, args.count);
    for (unsigned i = 0; i < args.count; i++)
        types[i] = LLVMTypeOf(args.items[i]);
    LLVMValueRef caller = LLVMAddFunction(build->module, "__ioc_cold_printf",
                                          LLVMFunctionType(build->i32, types, args.count, false));
    LLVMSetLinkage(caller, LLVMInternalLinkage);
    ir_add_attribute(caller, IR_FUNCTION, "noinline", 0);
    cpu_set_function_target(caller, build->target);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(build->context, caller, ""));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMValueRef words = LLVMBuildAlloca(builder, LLVMArrayType2(build->i64, args.count), "");
    for (unsigned i = 1; i < args.count; i++)
        LLVMBuildStore(builder, LLVMGetParam(caller, i),
                       ir_byte_offset(builder, words, ir_int(build->i64, 8 * (int64_t)(i - 1))));
    LLVMValueRef passed[] = {NULL, LLVMGetParam(caller, 0), words};
    LLVMBuildRet(builder, print_with(build, link_interpreter(build), passed, COUNT_OF(passed)));
    return caller;
}

static LLVMValueRef interpret(struct cpu_build *build, LLVMValueRef call)
{
    ir_values args = {0};
    ir_position_before(build->builder, call);
    LIST_PUSH(build->scratch, args, LLVMGetOperand(call, 0));
    for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++)
        add_words(build, LLVMGetOperand(call, i), &args);
    LIST_PUSH(build->scratch, args, ir_int(build->i64, 0));
    LLVMValueRef caller = define_caller(build, args);
    ir_position_before(build->builder, call);
    return ir_call(build->builder, caller, args.items, args.count);
}

static bool is_as_declared(const struct cpu_build *build, LLVMValueRef call)
{
    return LLVMTypeOf(call) == build->i32 && LLVMGetNumArgOperands(call) &&
           LLVMTypeOf(LLVMGetOperand(call, 0)) ==
               LLVMPointerTypeInContext(build->context, IR_CONSTANT);
}

static void lower_call(struct cpu_build *build, LLVMValueRef call)
{
    struct location where = ir_location(build->scratch, call);
    const char *format = ir_printf_format(build->scratch, call);
    if (!format) {
        if (is_as_declared(build, call))
            ir_replace(call, interpret(build, call));
        else
            diag_error(build->diag, where, "the format of 'printf' must be in constant memory");
        return;
    }
    ir_printf_pieces pieces = {0};
    const char *problem = ir_expand_printf(build->scratch, build->builder, call, format, &pieces);
    if (problem)
        diag_warning(build->diag, where, "this call of 'printf' prints nothing: %s", problem);
    ir_replace(call, problem ? ir_int(build->i32, -1) : print(build, pieces));
}

void cpu_lower_printf(struct cpu_build *build, struct cpu_form *form)
{
    ir_values all = ir_instructions(build->scratch, form->item);
    for (unsigned i = 0; i < all.count; i++)
        if (strcmp(ir_callee_name(all.items[i]), "printf") == 0)
            lower_call(build, all.items[i]);
}
