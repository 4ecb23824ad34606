#include "ir/printf.h"

#include "ir/printf_conversion.h"
#include "ir/string_choices.h"

#include <string.h>

/* Returns `value` as the type that C reads for `conversion`, or NULL if it cannot be that. A number
 * of the wrong kind, of which Clang has warned, is converted. */
static LLVMValueRef promote(LLVMBuilderRef builder, const struct printf_conversion *conversion,
                            LLVMValueRef value)
{
    LLVMContextRef context = ir_context(value);
    LLVMTypeRef i32 = LLVMInt32TypeInContext(context), i64 = LLVMInt64TypeInContext(context);
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    bool real = kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
    if (conversion->letter == 's')
        return kind == LLVMPointerTypeKind ? value : NULL;
    if (kind == LLVMPointerTypeKind)
        value = LLVMBuildPtrToInt(builder, value, i64, "");
    else if (!real && kind != LLVMIntegerTypeKind)
        return NULL;

    if (strchr("aAeEfFgG", conversion->letter))
        return (real ? LLVMBuildFPCast : LLVMBuildSIToFP)(builder, value,
                                                          LLVMDoubleTypeInContext(context), "");
    if (real)
        value = LLVMBuildFPToSI(builder, value, i64, "");
    bool is_signed = strchr("di", conversion->letter);
    unsigned bits = conversion->letter == 'p' ? 64 : conversion->bits;
    value = LLVMBuildIntCast2(builder, value, LLVMIntTypeInContext(context, bits), is_signed, "");
    return LLVMBuildIntCast2(builder, value, bits == 64 ? i64 : i32, is_signed, "");
}

static const char *add_conversion(struct arena *arena, LLVMBuilderRef builder,
                                  struct printf_conversion conversion, LLVMValueRef value,
                                  ir_printf_pieces *pieces)
{
    LLVMTypeRef type = LLVMTypeOf(value), i32 = LLVMInt32TypeInContext(ir_context(value));
    bool vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    if (conversion.lanes != (vector ? LLVMGetVectorSize(type) : 1))
        return "an argument does not have the length that its conversion needs";
    if (LLVMGetTypeKind(ir_scalar_type(type)) == LLVMIntegerTypeKind && vector)
        conversion.bits = LLVMGetIntTypeWidth(ir_scalar_type(type));
    bool is_long = conversion.bits == 64 && strchr("diouxX", conversion.letter);
    for (unsigned i = 0; i < conversion.lanes; i++) {
        LLVMValueRef element =
            vector ? LLVMBuildExtractElement(builder, value, ir_int(i32, i), "") : value;
        struct ir_printf_piece piece = {
            arena_format(arena, "%s%.*s%s%c", i ? "," : "", conversion.style_length,
                         conversion.start, is_long ? "ll" : "", conversion.letter),
            promote(builder, &conversion, element),
        };
        if (!piece.argument)
            return "an argument does not have the type that its conversion needs";
        LIST_PUSH(arena, *pieces, piece);
    }
    return NULL;
}

const char *ir_expand_printf(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef call,
                             const char *format, ir_printf_pieces *pieces)
{
    ir_position_before(builder, call);
    for (unsigned next = 1; *format;) {
        size_t plain = strncmp(format, "%%", 2) == 0 ? 2 : strcspn(format, "%");
        if (plain) {
            LIST_PUSH(arena, *pieces,
                      (struct ir_printf_piece){arena_strndup(arena, format, plain), NULL});
            format += plain;
            continue;
        }
        struct printf_conversion conversion = printf_read_conversion(format);
        if (!printf_is_among(conversion.letter, PRINTF_LETTERS))
            return "the format has a conversion that OpenCL C lacks";
        if (next == LLVMGetNumArgOperands(call))
            return "the format needs more arguments";
        const char *problem =
            add_conversion(arena, builder, conversion, LLVMGetOperand(call, next++), pieces);
        if (problem)
            return problem;
        format = conversion.end;
    }
    return NULL;
}

const char *ir_string_literal(struct arena *arena, LLVMValueRef pointer)
{
    if (!LLVMIsAGlobalVariable(pointer) || !LLVMIsGlobalConstant(pointer) ||
        LLVMIsDeclaration(pointer))
        return NULL;
    LLVMValueRef contents = LLVMGetInitializer(pointer);
    if (LLVMIsNull(contents))
        return "";
    if (!LLVMIsAConstantDataArray(contents) || !LLVMIsConstantString(contents))
        return NULL;
    size_t length;
    const char *text = LLVMGetAsString(contents, &length);
    return arena_strndup(arena, text, length);
}

const char *ir_printf_format(struct arena *arena, LLVMValueRef call)
{
    bool is_as_declared =
        LLVMGetNumArgOperands(call) && LLVMTypeOf(call) == LLVMInt32TypeInContext(ir_context(call));
    return is_as_declared ? ir_string_literal(arena, LLVMGetOperand(call, 0)) : NULL;
}

bool ir_printf_fits(LLVMValueRef call)
{
    struct arena arena = {0};
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(call));
    const char *format = ir_printf_format(&arena, call);
    bool fits = format && !ir_expand_printf(&arena, builder, call, format, &(ir_printf_pieces){0});
    LLVMDisposeBuilder(builder);
    arena_free(&arena);
    return fits;
}

bool ir_printf_reads(LLVMValueRef call, unsigned operand)
{
    struct arena arena = {0};
    const char *at = ir_printf_format(&arena, call);
    char letter = 's';
    while (operand && at && (at = strchr(at, '%'))) {
        struct printf_conversion conversion = printf_read_conversion(at);
        letter = conversion.letter;
        operand -= letter != '%';
        at = conversion.end;
    }
    arena_free(&arena);
    return !operand && letter == 's';
}
