/* The input's first line has a byte for the type of each argument. The rest is the format. Each
 * piece goes to C's printf, so it must read no argument but its own, and that as the right type. */
#include "ir/printf.h"
#include "tests/fuzz/fuzz.h"

#include <llvm-c/Analysis.h>
#include <printf.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ARGUMENTS = 16
};

static LLVMTypeRef type_for(LLVMContextRef context, uint8_t byte)
{
    static const unsigned lengths[] = {1, 2, 3, 4, 8, 16};
    LLVMTypeRef scalars[] = {
        LLVMInt8TypeInContext(context),   LLVMInt16TypeInContext(context),
        LLVMInt32TypeInContext(context),  LLVMInt64TypeInContext(context),
        LLVMHalfTypeInContext(context),   LLVMFloatTypeInContext(context),
        LLVMDoubleTypeInContext(context), LLVMPointerTypeInContext(context, IR_CONSTANT),
    };
    LLVMTypeRef scalar = scalars[byte % COUNT_OF(scalars)];
    unsigned length = lengths[byte / COUNT_OF(scalars) % COUNT_OF(lengths)];
    return length == 1 ? scalar : LLVMVectorType(scalar, length);
}

/* A call that passes on the parameters of a new function. */
static LLVMValueRef build_call(LLVMModuleRef module, LLVMBuilderRef builder, const uint8_t *kinds,
                               unsigned count)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef types[1 + MOST_ARGUMENTS] = {LLVMPointerTypeInContext(context, IR_CONSTANT)};
    LLVMTypeRef i32 = LLVMInt32TypeInContext(context);
    for (unsigned i = 0; i < count; i++)
        types[1 + i] = type_for(context, kinds[i]);
    LLVMValueRef callee = LLVMAddFunction(module, "printf", LLVMFunctionType(i32, types, 1, true));
    LLVMValueRef caller =
        LLVMAddFunction(module, "caller", LLVMFunctionType(i32, types, 1 + count, false));
    LLVMValueRef args[1 + MOST_ARGUMENTS];
    LLVMGetParams(caller, args);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, caller, ""));
    LLVMValueRef call = ir_call(builder, callee, args, 1 + count);
    LLVMBuildRet(builder, call);
    return call;
}

static void check_piece(const struct ir_printf_piece *piece)
{
    int wanted = 0;
    size_t count = parse_printf_format(piece->format, 1, &wanted);
    assert(count == (piece->argument != NULL));
    if (!count)
        return;
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(piece->argument));
    assert(!(wanted & PA_FLAG_PTR));
    assert((wanted == PA_STRING) == (kind == LLVMPointerTypeKind));
    assert((wanted == PA_DOUBLE) == (kind == LLVMDoubleTypeKind));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *end = memchr(data, '\n', size);
    if (!end || end - data > MOST_ARGUMENTS)
        return 0;
    unsigned count = (unsigned)(end - data);
    char *format = strndup((const char *)end + 1, size - count - 1);
    assert(format);

    struct arena arena = {0};
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    ir_printf_pieces pieces = {0};
    const char *problem = ir_expand_printf(
        &arena, builder, build_call(module, builder, data, count), format, &pieces);
    for (unsigned i = 0; !problem && i < pieces.count; i++)
        check_piece(&pieces.items[i]);
    LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);

    LLVMDisposeBuilder(builder);
    LLVMContextDispose(context);
    arena_free(&arena);
    free(format);
    return 0;
}
