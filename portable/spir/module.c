#include "portable/spir/module.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

const struct spir_attribute_name spir_attribute_names[] = {
    {"zeroext", 1 << 0},
    {"signext", 1 << 1},
    {"sret", SPIR_SRET},
    {"nounwind", SPIR_NOUNWIND},
    {"noalias", 1 << 6},
    {"byval", SPIR_BYVAL},
    {"readnone", SPIR_READNONE},
    {"readonly", SPIR_READONLY},
    {"noinline", 1 << 11},
    {"alwaysinline", 1 << 12},
    {NULL, 0},
};

static const struct spir_operation operations[] = {
    {LLVMAdd, "add", SPIR_BINARY, 0},
    {LLVMFAdd, "fadd", SPIR_BINARY, 0},
    {LLVMSub, "sub", SPIR_BINARY, 1},
    {LLVMFSub, "fsub", SPIR_BINARY, 1},
    {LLVMMul, "mul", SPIR_BINARY, 2},
    {LLVMFMul, "fmul", SPIR_BINARY, 2},
    {LLVMUDiv, "udiv", SPIR_BINARY, 3},
    {LLVMSDiv, "sdiv", SPIR_BINARY, 4},
    {LLVMFDiv, "fdiv", SPIR_BINARY, 4},
    {LLVMURem, "urem", SPIR_BINARY, 5},
    {LLVMSRem, "srem", SPIR_BINARY, 6},
    {LLVMFRem, "frem", SPIR_BINARY, 6},
    {LLVMShl, "shl", SPIR_BINARY, 7},
    {LLVMLShr, "lshr", SPIR_BINARY, 8},
    {LLVMAShr, "ashr", SPIR_BINARY, 9},
    {LLVMAnd, "and", SPIR_BINARY, 10},
    {LLVMOr, "or", SPIR_BINARY, 11},
    {LLVMXor, "xor", SPIR_BINARY, 12},
    {LLVMTrunc, "trunc", SPIR_CAST, 0},
    {LLVMZExt, "zext", SPIR_CAST, 1},
    {LLVMSExt, "sext", SPIR_CAST, 2},
    {LLVMFPToUI, "fptoui", SPIR_CAST, 3},
    {LLVMFPToSI, "fptosi", SPIR_CAST, 4},
    {LLVMUIToFP, "uitofp", SPIR_CAST, 5},
    {LLVMSIToFP, "sitofp", SPIR_CAST, 6},
    {LLVMFPTrunc, "fptrunc", SPIR_CAST, 7},
    {LLVMFPExt, "fpext", SPIR_CAST, 8},
    {LLVMPtrToInt, "ptrtoint", SPIR_CAST, 9},
    {LLVMIntToPtr, "inttoptr", SPIR_CAST, 10},
    {LLVMBitCast, "bitcast", SPIR_CAST, 11},
    {LLVMRet, "ret", SPIR_OTHER, 0},
    {LLVMBr, "br", SPIR_OTHER, 0},
    {LLVMSwitch, "switch", SPIR_OTHER, 0},
    {LLVMUnreachable, "unreachable", SPIR_OTHER, 0},
    {LLVMAlloca, "alloca", SPIR_OTHER, 0},
    {LLVMLoad, "load", SPIR_OTHER, 0},
    {LLVMStore, "store", SPIR_OTHER, 0},
    {LLVMGetElementPtr, "getelementptr", SPIR_OTHER, 0},
    {LLVMICmp, "icmp", SPIR_OTHER, 0},
    {LLVMFCmp, "fcmp", SPIR_OTHER, 0},
    {LLVMPHI, "phi", SPIR_OTHER, 0},
    {LLVMCall, "call", SPIR_OTHER, 0},
    {LLVMSelect, "select", SPIR_OTHER, 0},
    {LLVMExtractElement, "extractelement", SPIR_OTHER, 0},
    {LLVMInsertElement, "insertelement", SPIR_OTHER, 0},
    {LLVMShuffleVector, "shufflevector", SPIR_OTHER, 0},
    {LLVMExtractValue, "extractvalue", SPIR_OTHER, 0},
    {LLVMInsertValue, "insertvalue", SPIR_OTHER, 0},
};

const struct spir_operation *spir_operation(LLVMOpcode opcode)
{
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (operations[i].opcode == opcode)
            return &operations[i];
    return NULL;
}

void spir_append_quoted(struct text *text, const char *bytes, size_t length)
{
    text_format(text, "\"");
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)bytes[i];
        if (c < ' ' || c > '~' || c == '"' || c == '\\')
            text_format(text, "\\%02X", c);
        else
            text_append(text, &c, 1);
    }
    text_format(text, "\"");
}

const char *spir_identifier(struct arena *arena, char sigil, const char *name)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    if (!isdigit((unsigned char)*name) && !name[strspn(name, plain)])
        return arena_format(arena, "%c%s", sigil, name);
    struct text text = {0};
    spir_append_quoted(&text, name, strlen(name));
    const char *quoted = arena_format(arena, "%c%s", sigil, text.bytes);
    text_free(&text);
    return quoted;
}

static const char *join(struct arena *arena, const spir_types *types, unsigned first)
{
    const char *text = "";
    for (unsigned i = first; i < types->count; i++)
        text = arena_format(arena, "%s%s%s", text, i > first ? ", " : "", types->items[i]->text);
    return text;
}

static const char *spell_function(struct arena *arena, const struct spir_type *type)
{
    const char *ellipsis = type->parts.count > 1 ? ", ..." : "...";
    return arena_format(arena, "%s (%s%s)", type->parts.items[0]->text,
                        join(arena, &type->parts, 1), type->number ? ellipsis : "");
}

static const char *spell(struct arena *arena, const struct spir_type *type)
{
    const char *parts = join(arena, &type->parts, 0);
    switch (type->kind) {
    case SPIR_VOID:
        return "void";
    case SPIR_HALF:
        return "half";
    case SPIR_FLOAT:
        return "float";
    case SPIR_DOUBLE:
        return "double";
    case SPIR_METADATA:
        return "metadata";
    case SPIR_INTEGER:
        return arena_format(arena, "i%" PRIu64, type->number);
    case SPIR_POINTER:
        return type->number ? arena_format(arena, "%s addrspace(%" PRIu64 ")*", parts, type->number)
                            : arena_format(arena, "%s*", parts);
    case SPIR_ARRAY:
        return arena_format(arena, "[%" PRIu64 " x %s]", type->number, parts);
    case SPIR_VECTOR:
        return arena_format(arena, "<%" PRIu64 " x %s>", type->number, parts);
    case SPIR_UNNAMED_STRUCT:
        return arena_format(arena, type->number ? "<{ %s }>" : "{ %s }", parts);
    case SPIR_FUNCTION:
        return spell_function(arena, type);
    default:
        return spir_identifier(arena, '%', type->name);
    }
}

struct spir_type *spir_type(struct spir_module *module, struct spir_type model)
{
    model.text = spell(module->arena, &model);
    for (unsigned i = 0; i < module->types.count; i++)
        if (strcmp(module->types.items[i]->text, model.text) == 0)
            return module->types.items[i];
    struct spir_type *type = ARENA_NEW(module->arena, struct spir_type, 1);
    *type = model;
    type->id = module->types.count;
    LIST_PUSH(module->arena, module->types, type);
    return type;
}

struct spir_type *spir_integer_type(struct spir_module *module, unsigned bits)
{
    return spir_type(module, (struct spir_type){.kind = SPIR_INTEGER, .number = bits});
}

struct spir_type *spir_pointer_type(struct spir_module *module, struct spir_type *pointee,
                                    unsigned space)
{
    assert(space < COUNT_OF(pointee->pointers));
    if (!pointee->pointers[space]) {
        struct spir_type model = {.kind = SPIR_POINTER, .number = space};
        LIST_PUSH(module->arena, model.parts, pointee);
        pointee->pointers[space] = spir_type(module, model);
    }
    return pointee->pointers[space];
}

struct spir_attributes *spir_attributes(struct spir_module *module, struct spir_attributes model)
{
    while (model.count && !model.masks[model.count - 1])
        model.count--;
    if (!model.count && !model.function)
        return NULL;
    for (unsigned i = 0; i < module->attributes.count; i++) {
        struct spir_attributes *known = module->attributes.items[i];
        if (known->function == model.function && known->count == model.count &&
            (!model.count || !memcmp(known->masks, model.masks, model.count * sizeof(uint64_t))))
            return known;
    }
    struct spir_attributes *attributes = ARENA_NEW(module->arena, struct spir_attributes, 1);
    *attributes = model;
    LIST_PUSH(module->arena, module->attributes, attributes);
    attributes->id = module->attributes.count;
    return attributes;
}
