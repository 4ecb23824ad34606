#include "ir/signature.h"

#include "ir/llvm_helpers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct number {
    const char *code, *name;
    LLVMTypeKind kind;
    unsigned bits;
    bool is_signed;
} numbers[] = {
    {"c", "char", LLVMIntegerTypeKind, 8, true},   {"h", "uchar", LLVMIntegerTypeKind, 8, false},
    {"s", "short", LLVMIntegerTypeKind, 16, true}, {"t", "ushort", LLVMIntegerTypeKind, 16, false},
    {"i", "int", LLVMIntegerTypeKind, 32, true},   {"j", "uint", LLVMIntegerTypeKind, 32, false},
    {"l", "long", LLVMIntegerTypeKind, 64, true},  {"m", "ulong", LLVMIntegerTypeKind, 64, false},
    {"Dh", "half", LLVMHalfTypeKind, 16, true},    {"f", "float", LLVMFloatTypeKind, 32, true},
    {"d", "double", LLVMDoubleTypeKind, 64, true}, {"a", "char", LLVMIntegerTypeKind, 8, true},
};

/* void, bool and an ellipsis. */
static const char *const other_codes[] = {"v", "b", "z"};

enum {
    MOST_LANES = 16
};

static const struct number *find_number(const char *code)
{
    for (size_t i = 0; code && i < COUNT_OF(numbers); i++)
        if (strcmp(code, numbers[i].code) == 0)
            return &numbers[i];
    return NULL;
}

static bool skip(const char **text, const char *prefix)
{
    bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    if (found)
        *text += strlen(prefix);
    return found;
}

static unsigned read_number(const char **text)
{
    char *end = NULL;
    unsigned long value = isdigit((unsigned char)**text) ? strtoul(*text, &end, 10) : 0;
    if (end)
        *text = end;
    return value > UINT16_MAX ? 0 : (unsigned)value;
}

static bool is_abbreviated(const struct ir_parameter *type, enum ir_mangling mangling)
{
    if (type->name)
        return mangling == IR_MANGLING_CLANG || strncmp(type->name, "ocl_", strlen("ocl_")) != 0;
    return type->lanes > 0;
}

struct parser {
    struct arena *arena;
    const char *text;
    enum ir_mangling mangling;
    LIST(struct ir_parameter) earlier; /* what S_, S0_, S1_ and so on stand for */
};

static const char *read_name(struct parser *p)
{
    size_t length = read_number(&p->text);
    if (!length || strnlen(p->text, length) < length)
        return NULL;
    p->text += length;
    return arena_strndup(p->arena, p->text - length, length);
}

static const char *read_code(struct parser *p)
{
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (skip(&p->text, numbers[i].code))
            return numbers[i].code;
    for (size_t i = 0; i < COUNT_OF(other_codes); i++)
        if (skip(&p->text, other_codes[i]))
            return other_codes[i];
    return NULL;
}

static bool read_abbreviation(struct parser *p, struct ir_parameter *type)
{
    unsigned long index = 0;
    if (isalnum((unsigned char)*p->text)) {
        char *end = NULL;
        index = strtoul(p->text, &end, 36) + 1;
        p->text = end;
    }
    if (!skip(&p->text, "_") || index >= p->earlier.count)
        return false;
    *type = p->earlier.items[index];
    return true;
}

static bool read_unqualified(struct parser *p, struct ir_parameter *type)
{
    if (skip(&p->text, "S"))
        return read_abbreviation(p, type);
    if (skip(&p->text, "Dv")) {
        type->lanes = read_number(&p->text);
        if (!type->lanes || type->lanes > MOST_LANES || !skip(&p->text, "_"))
            return false;
    }
    if (!type->lanes && isdigit((unsigned char)*p->text))
        type->name = read_name(p);
    else
        type->code = read_code(p);
    if (is_abbreviated(type, p->mangling))
        LIST_PUSH(p->arena, p->earlier, *type);
    return type->name || type->code;
}

static bool read_parameter(struct parser *p, struct ir_parameter *type)
{
    if (!skip(&p->text, "P"))
        return read_unqualified(p, type);

    const char *start = p->text;
    struct ir_parameter qualifiers = {0};
    for (;;) {
        if (skip(&p->text, "K"))
            qualifiers.is_const = true;
        else if (skip(&p->text, "V"))
            qualifiers.is_volatile = true;
        else if (skip(&p->text, "U3AS") && isdigit((unsigned char)*p->text))
            qualifiers.space = (unsigned)(*p->text++ - '0');
        else
            break;
    }
    bool qualified = p->text != start;
    if (!read_unqualified(p, type) || type->is_pointer)
        return false;
    if (qualified) {
        type->is_const = qualifiers.is_const;
        type->is_volatile = qualifiers.is_volatile;
        type->space = qualifiers.space;
        LIST_PUSH(p->arena, p->earlier, *type);
    }
    type->is_pointer = true;
    LIST_PUSH(p->arena, p->earlier, *type);
    return true;
}

bool ir_parse_signature(struct arena *arena, const char *mangled, enum ir_mangling mangling,
                        struct ir_signature *result)
{
    struct parser p = {.arena = arena, .text = mangled, .mangling = mangling};
    *result = (struct ir_signature){.name = skip(&p.text, "_Z") ? read_name(&p) : NULL};
    if (!result->name || !*p.text)
        return false;
    if (strcmp(p.text, "v") == 0)
        return true;
    while (*p.text) {
        struct ir_parameter type = {0};
        if (!read_parameter(&p, &type))
            return false;
        LIST_PUSH(arena, result->parameters, type);
    }
    return true;
}

struct mangler {
    struct arena *arena;
    LIST(const char *) earlier; /* spelt out in full */
};

/* Returns the abbreviation for the type that is `full` when spelt out, if it came earlier.
 * Otherwise notes the type and returns `spelling`. */
static const char *abbreviate(struct mangler *m, const char *full, const char *spelling)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (unsigned i = 0; i < m->earlier.count; i++) {
        if (strcmp(full, m->earlier.items[i]) != 0)
            continue;
        const char *index = "";
        for (unsigned rest = i - 1; i > 0 && (rest || !*index); rest /= 36)
            index = arena_format(m->arena, "%c%s", digits[rest % 36], index);
        return arena_format(m->arena, "S%s_", index);
    }
    LIST_PUSH(m->arena, m->earlier, full);
    return spelling;
}

static const char *qualifiers_of(struct arena *arena, const struct ir_parameter *type,
                                 enum ir_mangling mangling)
{
    const char *space = type->space ? arena_format(arena, "U3AS%u", type->space) : "";
    return arena_format(arena, "%s%s%s%s", mangling == IR_MANGLING_CLANG ? space : "",
                        type->is_volatile ? "V" : "", type->is_const ? "K" : "",
                        mangling == IR_MANGLING_SPIR ? space : "");
}

static const char *mangle_parameter(struct mangler *m, const struct ir_parameter *type,
                                    enum ir_mangling mangling)
{
    const char *full = type->code;
    if (type->name)
        full = arena_format(m->arena, "%zu%s", strlen(type->name), type->name);
    else if (type->lanes)
        full = arena_format(m->arena, "Dv%u_%s", type->lanes, type->code);
    const char *spelling = is_abbreviated(type, mangling) ? abbreviate(m, full, full) : full;
    if (!type->is_pointer)
        return spelling;

    const char *prefixes[] = {qualifiers_of(m->arena, type, mangling), "P"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (!*prefixes[i])
            continue;
        full = arena_format(m->arena, "%s%s", prefixes[i], full);
        spelling = abbreviate(m, full, arena_format(m->arena, "%s%s", prefixes[i], spelling));
    }
    return spelling;
}

const char *ir_mangle_signature(struct arena *arena, const struct ir_signature *signature,
                                enum ir_mangling mangling)
{
    struct mangler m = {.arena = arena};
    const char *text = arena_format(arena, "_Z%zu%s%s", strlen(signature->name), signature->name,
                                    signature->parameters.count ? "" : "v");
    for (unsigned i = 0; i < signature->parameters.count; i++)
        text = arena_format(arena, "%s%s", text,
                            mangle_parameter(&m, &signature->parameters.items[i], mangling));
    return text;
}

struct ir_parameter ir_number_parameter(LLVMTypeRef type, bool is_signed)
{
    LLVMTypeRef scalar = ir_scalar_type(type);
    LLVMTypeKind kind = LLVMGetTypeKind(scalar);
    struct ir_parameter result = {.lanes = scalar == type ? 0 : LLVMGetVectorSize(type)};
    for (size_t i = 0; !result.code && i < COUNT_OF(numbers); i++)
        if (numbers[i].kind == kind &&
            (kind != LLVMIntegerTypeKind ||
             (numbers[i].bits == LLVMGetIntTypeWidth(scalar) && numbers[i].is_signed == is_signed)))
            result.code = numbers[i].code;
    return result;
}

static LLVMTypeRef type_of_number(LLVMContextRef context, const struct number *number)
{
    switch (number->kind) {
    case LLVMHalfTypeKind:
        return LLVMHalfTypeInContext(context);
    case LLVMFloatTypeKind:
        return LLVMFloatTypeInContext(context);
    case LLVMDoubleTypeKind:
        return LLVMDoubleTypeInContext(context);
    default:
        return LLVMIntTypeInContext(context, number->bits);
    }
}

LLVMTypeRef ir_parameter_type(LLVMContextRef context, const struct ir_parameter *parameter)
{
    const struct number *number = find_number(parameter->code);
    if (!number)
        return NULL;
    LLVMTypeRef scalar = type_of_number(context, number);
    return parameter->lanes ? LLVMVectorType(scalar, parameter->lanes) : scalar;
}

bool ir_parse_type_name(const char *name, struct ir_parameter *result)
{
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const char *rest = name;
        if (!skip(&rest, numbers[i].name))
            continue;
        /* Clang spells out the vector in a kernel's base types. */
        (void)skip(&rest, " __attribute__((ext_vector_type(");
        *result = (struct ir_parameter){.code = numbers[i].code, .lanes = read_number(&rest)};
        return result->lanes <= MOST_LANES && !isalnum((unsigned char)*rest) && *rest != '_';
    }
    return false;
}

const char *ir_type_name(struct arena *arena, const struct ir_parameter *parameter)
{
    const struct number *number = find_number(parameter->code);
    const char *name = number ? number->name : "void";
    return parameter->lanes ? arena_format(arena, "%s%u", name, parameter->lanes) : name;
}
