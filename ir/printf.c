#include "ir/printf.h"

#include "ir/string_choices.h"

#include <stdlib.h>
#include <string.h>

/* %[flags][width][.precision][vN][length]letter */
struct conversion {
    const char *start, *end;
    int style_length; /* up to the precision */
    unsigned lanes;
    unsigned bits; /* that the length modifier gives an integer */
    char letter;
};

/* Passes over no more digits than an int can hold. */
static char *skip_number(char *at)
{
    size_t digits = strspn(at, "0123456789");
    return at + (digits < 9 ? digits : 9);
}

static struct conversion read_conversion(const char *start)
{
    struct conversion conversion = {.start = start, .lanes = 1, .bits = 32};
    char *at = skip_number((char *)start + 1 + strspn(start + 1, "-+ #0"));
    if (*at == '.')
        at = skip_number(at + 1);
    conversion.style_length = (int)(at - start);
    if (*at == 'v')
        conversion.lanes = (unsigned)strtoul(at + 1, &at, 10);
    size_t length = strspn(at, "hlL");
    if (length && at[0] == 'l')
        conversion.bits = 64;
    else if (length && at[length - 1] == 'h')
        conversion.bits = length == 1 ? 16 : 8;
    conversion.letter = at[length];
    conversion.end = at + length + (conversion.letter != '\0');
    return conversion;
}

/* Returns `value` as the type that C reads for `conversion`, or NULL if it cannot be that. A number
 * of the wrong kind, of which Clang has warned, is converted. */
static LLVMValueRef promote(LLVMBuilderRef builder, const struct conversion *conversion,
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
                                  struct conversion conversion, LLVMValueRef value,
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
        struct conversion conversion = read_conversion(format);
        if (!conversion.letter || !strchr("aAcdeEfFgGiopsuxX", conversion.letter))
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
        struct conversion conversion = read_conversion(at);
        letter = conversion.letter;
        operand -= letter != '%';
        at = conversion.end;
    }
    arena_free(&arena);
    return !operand && letter == 's';
}
