#include "ir/handles.h"
#include "portable/spir/convert/converter.h"

#include <ctype.h>
#include <string.h>

static struct spir_type *refuse_type(struct spir_converter *c, LLVMTypeRef type)
{
    char *text = LLVMPrintTypeToString(type);
    spir_refuse(c, arena_format(c->arena, "the type %s", text));
    LLVMDisposeMessage(text);
    return spir_integer_type(c->module, 32);
}

static unsigned space_of(struct spir_converter *c, LLVMTypeRef pointer)
{
    unsigned space = LLVMGetPointerAddressSpace(pointer);
    if (space <= IR_LOCAL)
        return space;
    spir_refuse(c, "the generic address space");
    return IR_PRIVATE;
}

static struct spir_type *opaque_pointer(struct spir_converter *c, const char *name, unsigned space)
{
    struct spir_type model = {.kind = SPIR_OPAQUE,
                              .name = arena_format(c->arena, "opencl.%s_t", name)};
    return spir_pointer_type(c->module, spir_type(c->module, model), space);
}

static struct spir_type *convert_handle(struct spir_converter *c, LLVMTypeRef type)
{
    if (type == ir_sampler_type(c->context))
        return spir_integer_type(c->module, 32);
    if (type == ir_event_type(c->context))
        return opaque_pointer(c, "event", IR_PRIVATE);
    const struct ir_image *image = ir_image_of_type(type);
    if (image && ir_image_access(type) == IR_READ_WRITE)
        spir_refuse(c, "read_write images");
    return image ? opaque_pointer(c, image->name, IR_GLOBAL) : refuse_type(c, type);
}

static bool is_taken(const struct spir_module *module, const char *name)
{
    for (unsigned i = 0; i < module->types.count; i++)
        if (module->types.items[i]->name && strcmp(module->types.items[i]->name, name) == 0)
            return true;
    return false;
}

/* LLVM numbers a name that another module of the context has, which must not show in ours. */
static const char *struct_name(struct spir_converter *c, const char *given)
{
    const char *dot = strrchr(given, '.');
    bool numbered = dot && dot != given && isdigit((unsigned char)dot[1]);
    const char *stem = numbered ? arena_strndup(c->arena, given, (size_t)(dot - given)) : given;
    const char *name = stem;
    for (unsigned i = 1; is_taken(c->module, name); i++)
        name = arena_format(c->arena, "%s.%u", stem, i);
    return name;
}

static struct spir_type *convert_struct(struct spir_converter *c, LLVMTypeRef type)
{
    const char *name = LLVMIsLiteralStruct(type) ? NULL : LLVMGetStructName(type);
    struct spir_type model = {.kind = name ? SPIR_STRUCT : SPIR_UNNAMED_STRUCT,
                              .number = LLVMIsPackedStruct(type) != 0};
    if (name && LLVMIsOpaqueStruct(type))
        model.kind = SPIR_OPAQUE;
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
        struct spir_type *field = spir_convert_type(c, LLVMStructGetTypeAtIndex(type, i));
        LIST_PUSH(c->arena, model.parts, field);
    }
    model.name = name ? struct_name(c, name) : NULL;
    return spir_type(c->module, model);
}

static struct spir_type *convert_sequence(struct spir_converter *c, LLVMTypeRef type,
                                          enum spir_type_kind kind, uint64_t length)
{
    struct spir_type model = {.kind = kind, .number = length};
    struct spir_type *element = spir_convert_type(c, LLVMGetElementType(type));
    bool usual_length = (length >= 2 && length <= 4) || length == 8 || length == 16;
    if (kind == SPIR_VECTOR && (!usual_length || element->kind == SPIR_POINTER))
        refuse_type(c, type);
    LIST_PUSH(c->arena, model.parts, element);
    return spir_type(c->module, model);
}

static struct spir_type *convert_integer(struct spir_converter *c, LLVMTypeRef type)
{
    unsigned bits = LLVMGetIntTypeWidth(type);
    bool usual = bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64;
    return usual ? spir_integer_type(c->module, bits) : refuse_type(c, type);
}

static struct spir_type *convert(struct spir_converter *c, LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
        return spir_type(c->module, (struct spir_type){.kind = SPIR_VOID});
    case LLVMHalfTypeKind:
        return spir_type(c->module, (struct spir_type){.kind = SPIR_HALF});
    case LLVMFloatTypeKind:
        return spir_type(c->module, (struct spir_type){.kind = SPIR_FLOAT});
    case LLVMDoubleTypeKind:
        return spir_type(c->module, (struct spir_type){.kind = SPIR_DOUBLE});
    case LLVMIntegerTypeKind:
        return convert_integer(c, type);
    case LLVMPointerTypeKind:
        return spir_pointer_type(c->module, spir_integer_type(c->module, 8), space_of(c, type));
    case LLVMArrayTypeKind:
        return convert_sequence(c, type, SPIR_ARRAY, LLVMGetArrayLength2(type));
    case LLVMVectorTypeKind:
        return convert_sequence(c, type, SPIR_VECTOR, LLVMGetVectorSize(type));
    case LLVMStructTypeKind:
        return convert_struct(c, type);
    case LLVMTargetExtTypeKind:
        return convert_handle(c, type);
    default:
        return refuse_type(c, type);
    }
}

struct spir_type *spir_convert_type(struct spir_converter *c, LLVMTypeRef type)
{
    struct spir_type *result = map_get(&c->types, type);
    if (!result) {
        result = convert(c, type);
        map_put(&c->types, type, result);
    }
    return result;
}

struct spir_type *spir_pointer_like(struct spir_converter *c, LLVMValueRef pointer,
                                    LLVMTypeRef pointee)
{
    struct spir_type *part = spir_convert_type(c, pointee);
    return spir_pointer_type(c->module, part, space_of(c, LLVMTypeOf(pointer)));
}

struct spir_type *spir_type_of(struct spir_converter *c, LLVMValueRef value)
{
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
        return spir_pointer_like(c, value, spir_pointee(c, value));
    return spir_convert_type(c, LLVMTypeOf(value));
}
