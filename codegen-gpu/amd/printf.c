/* Lower printf to records in the runtime's buffer, which the runtime prints after the kernel.
 *
 *   call:      printf("%s: %f\n", "x", x)
 *   metadata:  7:2:4:8:%s\72 %f\n         the format's number, how many sizes, the sizes, the text
 *   record:    7, "x\0\0\0", x            each part a whole number of words
 *
 * LLVM has a pass for this, but it drops the NUL of a string whose length is a multiple of four,
 * and silently prints nothing for one that is not constant.
 */
#include "ir/printf.h"
#include "codegen-gpu/amd/passes.h"
#include "ir/printf_conversion.h"
#include "ir/string_choices.h"

#include <stdlib.h>
#include <string.h>

#define PRINT_RECORD "__amd_print_record"

enum {
    WORD = 4,
    WIDEST_PADDING = 4096
};

struct record {
    struct text format;
    ir_values parts;
};

/* The runtime has no escape for a backslash, so that is printed as an argument. */
static void append_escaped(struct amd_build *build, struct record *record, const char *start,
                           const char *end)
{
    struct text *out = &record->format;
    static const char special[] = ":\a\b\f\n\r\v";
    static const char *const escapes[] = {"\\72", "\\a", "\\b", "\\f", "\\n", "\\r", "\\v"};
    for (; start < end; start++) {
        const char *found = strchr(special, *start);
        if (found) {
            text_format(out, "%s", escapes[found - special]);
        } else if (*start == '\\') {
            text_format(out, "%%c");
            LIST_PUSH(build->arena, record->parts,
                      ir_int(LLVMInt32TypeInContext(build->context), *start));
        } else {
            text_append(out, start, 1);
        }
    }
}

static uint64_t size_of(const struct amd_build *build, LLVMValueRef value)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(build->module), LLVMTypeOf(value));
}

static LLVMValueRef padded_string(struct amd_build *build, const char *text)
{
    size_t size = (strlen(text) / WORD + 1) * WORD;
    char *bytes = ARENA_NEW(build->arena, char, size);
    memcpy(bytes, text, strlen(text) + 1);
    return LLVMConstStringInContext2(build->context, bytes, size, true);
}

/* Only char2 is smaller than a word, since Clang has promoted the scalars. */
static LLVMValueRef widened(struct amd_build *build, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (size_of(build, value) >= WORD ||
        LLVMGetTypeKind(ir_scalar_type(type)) != LLVMIntegerTypeKind)
        return value;
    return LLVMBuildSExt(build->builder, value,
                         ir_like(type, LLVMInt32TypeInContext(build->context)), "");
}

/* These two return what stops the call from being lowered, or NULL. */

static const char *add_conversion(struct amd_build *build, struct record *record,
                                  struct printf_conversion conversion, LLVMValueRef argument)
{
    const char *text = ir_string_literal(build->arena, argument);
    if (printf_is_among(conversion.letter, "FA*"))
        return "AMD's runtime cannot print %F, %A or a width of *";
    if (!printf_is_among(conversion.letter, PRINTF_LETTERS))
        return "its format has a conversion that OpenCL C lacks";
    if (conversion.letter == 's' && !text)
        return "the argument for %s must be one of the program's own constant strings";
    if (conversion.letter == 's' && !*text) {
        /* The runtime would take it for a null pointer. */
        unsigned long width =
            strtoul(conversion.start + strspn(conversion.start, "%-+ #"), NULL, 10);
        text_format(&record->format, "%*s", width < WIDEST_PADDING ? (int)width : WIDEST_PADDING,
                    "");
        return NULL;
    }
    LLVMValueRef part =
        conversion.letter == 's' ? padded_string(build, text) : widened(build, argument);
    if (size_of(build, part) % WORD)
        return "an argument has a type that AMD's runtime cannot print";
    /* The runtime is older than the modifiers z and t. */
    bool is_size = printf_is_among(conversion.end[-2], "zt");
    append_escaped(build, record, conversion.start, conversion.end - (is_size ? 2 : 0));
    if (is_size)
        text_format(&record->format, "l%c", conversion.letter);
    LIST_PUSH(build->arena, record->parts, part);
    return NULL;
}

static const char *read_call(struct amd_build *build, LLVMValueRef call, struct record *record)
{
    unsigned count = LLVMGetNumArgOperands(call), index = 1;
    const char *rest = count ? ir_string_literal(build->arena, LLVMGetOperand(call, 0)) : NULL;
    if (!rest)
        return "its format must be one of the program's own constant strings";
    for (const char *at = rest; (at = strchr(at, '%'));) {
        struct printf_conversion conversion = printf_read_conversion(at);
        at = conversion.end;
        if (conversion.letter == '%' || !conversion.letter)
            continue;
        if (index == count)
            return "its format has more conversions than there are arguments";
        append_escaped(build, record, rest, conversion.start);
        const char *problem =
            add_conversion(build, record, conversion, LLVMGetOperand(call, index++));
        if (problem)
            return problem;
        rest = at;
    }
    append_escaped(build, record, rest, rest + strlen(rest));
    return NULL;
}

/* Returns the format's number. */
static unsigned add_metadata(struct amd_build *build, const struct record *record)
{
    const char *list = "llvm.printf.fmts";
    unsigned number = LLVMGetNamedMetadataNumOperands(build->module, list) + 1;
    struct text entry = {0};
    text_format(&entry, "%u:%u:", number, record->parts.count);
    for (unsigned i = 0; i < record->parts.count; i++)
        text_format(&entry, "%u:", (unsigned)size_of(build, record->parts.items[i]));
    text_append(&entry, record->format.bytes, record->format.length);

    LLVMMetadataRef string = LLVMMDStringInContext2(build->context, entry.bytes, entry.length);
    LLVMMetadataRef node = LLVMMDNodeInContext2(build->context, &string, 1);
    LLVMAddNamedMetadataOperand(build->module, list, LLVMMetadataAsValue(build->context, node));
    text_free(&entry);
    return number;
}

static LLVMValueRef print_record(struct amd_build *build, const struct record *record)
{
    LLVMBuilderRef builder = build->builder;
    LLVMTypeRef word = LLVMInt32TypeInContext(build->context);
    uint64_t size = WORD;
    for (unsigned i = 0; i < record->parts.count; i++)
        size += size_of(build, record->parts.items[i]);

    LLVMValueRef words = ir_variable(builder, LLVMArrayType2(word, size / WORD), "record");
    LLVMBuildStore(builder, ir_int(word, add_metadata(build, record)), words);
    int64_t offset = WORD;
    for (unsigned i = 0; i < record->parts.count; i++) {
        LLVMValueRef part = record->parts.items[i];
        LLVMValueRef place = ir_byte_offset(builder, words, ir_int(word, offset));
        LLVMSetAlignment(LLVMBuildStore(builder, part, place), WORD);
        offset += (int64_t)size_of(build, part);
    }

    LLVMValueRef function = LLVMGetNamedFunction(build->module, PRINT_RECORD);
    if (!function)
        function = LLVMAddFunction(
            build->module, PRINT_RECORD,
            LLVMFunctionType(word, (LLVMTypeRef[]){LLVMTypeOf(words), word}, 2, false));
    return ir_call(builder, function, (LLVMValueRef[]){words, ir_int(word, offset)}, 2);
}

static void lower_call(struct amd_build *build, LLVMValueRef call)
{
    struct record record = {0};
    ir_position_before(build->builder, call);
    const char *problem = read_call(build, call, &record);
    if (problem)
        diag_error(build->diag, ir_location(build->arena, call),
                   "cannot compile this call to 'printf' for %s: %s", build->arch, problem);
    else if (!record.format.length) /* The runtime would print an empty line. */
        ir_replace(call, ir_int(LLVMTypeOf(call), 0));
    else
        ir_replace(call, print_record(build, &record));
    text_free(&record.format);
}

void amd_lower_printf(struct amd_build *build)
{
    LLVMTypeRef word = LLVMInt32TypeInContext(build->context);
    ir_split_string_choices(build->module, true);
    IR_EACH_FUNCTION (kernel, build->module) {
        ir_values all = ir_instructions(build->arena, kernel);
        for (unsigned i = 0; i < all.count; i++)
            if (strcmp(ir_callee_name(all.items[i]), "printf") == 0 &&
                LLVMTypeOf(all.items[i]) == word)
                lower_call(build, all.items[i]);
    }
}
