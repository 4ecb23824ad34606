/* What each pointer points to.
 *
 * Only a built-in's parameters must be exact, since a driver links them to its own library, and
 * the mangled name gives those.
 */
#include "ir/handles.h"
#include "ir/metadata.h"
#include "ir/signature.h"
#include "portable/spir/convert/converter.h"

#include <string.h>

enum {
    DEEPEST_SEARCH = 4 /* through phis and calls */
};

static LLVMTypeRef type_at_indices(LLVMValueRef gep)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 2; i < LLVMGetNumOperands(gep); i++) {
        int64_t field = 0;
        if (LLVMGetTypeKind(type) != LLVMStructTypeKind) {
            type = LLVMGetElementType(type);
        } else {
            ir_constant_int(LLVMGetOperand(gep, (unsigned)i), &field);
            type = LLVMStructGetTypeAtIndex(type, (unsigned)field);
        }
    }
    return type;
}

static unsigned index_of(LLVMValueRef parameter)
{
    unsigned index = 0;
    while (LLVMGetParam(LLVMGetParamParent(parameter), index) != parameter)
        index++;
    return index;
}

static LLVMTypeRef declared_pointee(struct spir_converter *c, LLVMValueRef parameter)
{
    LLVMValueRef function = LLVMGetParamParent(parameter);
    unsigned index = index_of(parameter);
    static const char *const typed_attributes[] = {"byval", "sret"};
    for (size_t i = 0; i < COUNT_OF(typed_attributes); i++) {
        LLVMAttributeRef attribute = ir_get_attribute(function, index + 1, typed_attributes[i]);
        if (attribute)
            return LLVMGetTypeAttributeValue(attribute);
    }

    struct ir_parameter type;
    LLVMValueRef base_types = ir_function_metadata(function, "kernel_arg_base_type");
    if (ir_parse_type_name(ir_metadata_text(c->arena, base_types, index), &type))
        return ir_parameter_type(c->context, &type);

    struct ir_signature signature;
    if (!ir_parse_signature(c->arena, ir_name(function), IR_MANGLING_CLANG, &signature) ||
        signature.parameters.count != LLVMCountParams(function))
        return NULL;
    type = signature.parameters.items[index];
    if (type.name && strcmp(type.name, "ocl_event") == 0)
        return ir_event_type(c->context);
    return ir_parameter_type(c->context, &type);
}

static LLVMTypeRef guess(struct spir_converter *c, LLVMValueRef pointer, unsigned depth);

static LLVMTypeRef guess_from_call(struct spir_converter *c, LLVMValueRef pointer,
                                   LLVMValueRef call, unsigned depth)
{
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    for (unsigned i = 0; callee && i < LLVMCountParams(callee); i++)
        if (LLVMGetOperand(call, i) == pointer)
            return guess(c, LLVMGetParam(callee, i), depth + 1);
    return NULL;
}

static LLVMTypeRef guess_from_user(struct spir_converter *c, LLVMValueRef pointer,
                                   LLVMValueRef user, unsigned depth)
{
    switch (ir_opcode(user)) {
    case LLVMLoad:
    case LLVMStore:
        return ir_address_of(user) == pointer ? ir_accessed_type(user) : NULL;
    case LLVMGetElementPtr:
        return LLVMGetGEPSourceElementType(user);
    case LLVMPHI:
    case LLVMSelect:
        return guess(c, user, depth + 1);
    case LLVMCall:
        return guess_from_call(c, pointer, user, depth);
    default:
        return NULL;
    }
}

static LLVMTypeRef guess(struct spir_converter *c, LLVMValueRef pointer, unsigned depth)
{
    LLVMTypeRef type = LLVMIsAArgument(pointer) ? declared_pointee(c, pointer) : NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use && !type && depth < DEEPEST_SEARCH;
         use = LLVMGetNextUse(use))
        type = guess_from_user(c, pointer, LLVMGetUser(use), depth);
    return type;
}

/* A function of another module is taken to want what it is first given. */
static LLVMTypeRef parameter_pointee(struct spir_converter *c, LLVMValueRef parameter)
{
    LLVMValueRef function = LLVMGetParamParent(parameter);
    LLVMTypeRef type = guess(c, parameter, 0);
    if (type || !LLVMIsDeclaration(function) ||
        LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)))
        return type;
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(LLVMGetFirstUse(function)));
    return call && LLVMGetCalledValue(call) == function &&
                   LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(function)
               ? spir_pointee(c, LLVMGetOperand(call, index_of(parameter)))
               : NULL;
}

static LLVMTypeRef find_pointee(struct spir_converter *c, LLVMValueRef pointer)
{
    if (LLVMIsAGlobalVariable(pointer))
        return LLVMGlobalGetValueType(pointer);
    if (LLVMIsAArgument(pointer))
        return parameter_pointee(c, pointer);
    switch (LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : ir_opcode(pointer)) {
    case LLVMAlloca:
        return LLVMGetAllocatedType(pointer);
    case LLVMGetElementPtr:
        return type_at_indices(pointer);
    case LLVMPHI:
    case LLVMSelect:
        return guess(c, pointer, 0);
    default:
        return NULL;
    }
}

LLVMTypeRef spir_pointee(struct spir_converter *c, LLVMValueRef pointer)
{
    LLVMTypeRef type = map_get(&c->pointees, pointer);
    if (!type) {
        type = find_pointee(c, pointer);
        type = type ? type : LLVMInt8TypeInContext(c->context);
        map_put(&c->pointees, pointer, type);
    }
    return type;
}
