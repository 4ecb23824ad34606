/* Give images, samplers and events the types that Clang gives them.
 *
 *   before:  call @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1) %i, i32 16, ..)
 *   after:   %s = call target("spirv.Sampler") @__translate_sampler_initializer(i32 16)
 *            call @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", ..) %i,
 *                                                                   target("spirv.Sampler") %s, ..)
 */
#include "ir/features.h"
#include "ir/guard_division.h"
#include "ir/handles.h"
#include "ir/passes.h"
#include "portable/input/edit_bridge.h"
#include "portable/input/reader.h"

#include <llvm-c/Analysis.h>
#include <string.h>

struct retyping {
    struct input_reader *reader;
    struct map types;        /* from input_find_handles */
    struct map replacements; /* of functions */
    struct map old_names;    /* of functions that are to be deleted */
    ir_values obsolete;
};

static LLVMTypeRef result_type(LLVMValueRef function)
{
    return LLVMGetReturnType(LLVMGlobalGetValueType(function));
}

static LLVMTypeRef new_type(const struct retyping *r, LLVMValueRef value, LLVMTypeRef otherwise)
{
    LLVMTypeRef type = map_get(&r->types, value);
    return type ? type : otherwise;
}

/* Frees the name of `function` for its replacement. Returns the name that it had at first. */
static const char *retire(struct retyping *r, LLVMValueRef function)
{
    char *name = map_get(&r->old_names, function);
    if (name)
        return name;
    name = arena_strdup(r->reader->arena, ir_name(function));
    map_put(&r->old_names, function, name);
    LIST_PUSH(r->reader->arena, r->obsolete, function);
    LLVMSetValueName2(function, "", 0);
    return name;
}

static const char *with_image_names(struct arena *arena, const char *name, LLVMTypeRef *types,
                                    unsigned count)
{
    struct ir_signature signature;
    if (!ir_parse_signature(arena, name, IR_MANGLING_CLANG, &signature) ||
        signature.parameters.count != count)
        return name;
    for (unsigned i = 0; i < count; i++)
        if (ir_image_of_type(types[i]))
            signature.parameters.items[i].name = ir_image_mangled_name(arena, types[i]);
    return ir_mangle_signature(arena, &signature, IR_MANGLING_CLANG);
}

/* Returns `function` itself if it already has these types. */
static LLVMValueRef with_types(struct retyping *r, LLVMValueRef function, LLVMTypeRef result,
                               LLVMTypeRef *types)
{
    LLVMTypeRef old = LLVMGlobalGetValueType(function);
    unsigned count = LLVMCountParams(function);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, LLVMIsFunctionVarArg(old));
    if (type == old)
        return function;
    const char *name = with_image_names(r->reader->arena, retire(r, function), types, count);
    LLVMValueRef made = LLVMGetNamedFunction(r->reader->module, name);
    if (made && LLVMIsDeclaration(function) && LLVMGlobalGetValueType(made) == type)
        return made;
    made = LLVMAddFunction(r->reader->module, name, type);
    edit_bridge_take_over(made, function);
    return made;
}

static void retype_function(struct retyping *r, LLVMValueRef function)
{
    LLVMTypeRef *types = ARENA_NEW(r->reader->arena, LLVMTypeRef, LLVMCountParams(function));
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMValueRef parameter = LLVMGetParam(function, i);
        types[i] = new_type(r, parameter, LLVMTypeOf(parameter));
        edit_bridge_set_type(parameter, types[i]);
    }
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTRUCTION (instruction, block)
            edit_bridge_set_type(instruction, new_type(r, instruction, LLVMTypeOf(instruction)));
    map_put(&r->replacements, function,
            with_types(r, function, new_type(r, function, result_type(function)), types));
}

static LLVMValueRef make_sampler(struct input_reader *reader, LLVMValueRef user, LLVMValueRef bits)
{
    LLVMValueRef initialiser = LLVMGetNamedFunction(reader->module, IR_SAMPLER_INITIALISER);
    LLVMTypeRef parameter = LLVMTypeOf(bits);
    if (!initialiser)
        initialiser = LLVMAddFunction(
            reader->module, IR_SAMPLER_INITIALISER,
            LLVMFunctionType(ir_sampler_type(reader->context), &parameter, 1, false));
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
    ir_position_before(reader->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    return ir_call(reader->builder, initialiser, &bits, 1);
}

static void retype_constant(struct retyping *r, LLVMValueRef user, unsigned index, LLVMTypeRef type)
{
    LLVMValueRef value = LLVMGetOperand(user, index);
    if (LLVMTypeOf(value) == type || !LLVMIsAConstant(value))
        return;
    if (LLVMIsAConstantInt(value) && type == ir_sampler_type(r->reader->context))
        LLVMSetOperand(user, index, make_sampler(r->reader, user, value));
    else if ((type == ir_event_type(r->reader->context) || ir_feature_of_type(type)) &&
             LLVMIsNull(value))
        LLVMSetOperand(user, index, LLVMConstNull(type));
    else if (LLVMIsUndef(value) || LLVMIsNull(value))
        LLVMSetOperand(user, index, LLVMGetPoison(type));
}

static LLVMValueRef builtin_for(struct retyping *r, LLVMValueRef call, LLVMValueRef callee,
                                const struct ir_signature *signature)
{
    LLVMTypeRef *types = ARENA_NEW(r->reader->arena, LLVMTypeRef, LLVMCountParams(callee));
    for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        LLVMTypeRef named = signature ? input_handle_type(r->reader->context, signature, i) : NULL;
        types[i] = named && LLVMIsAConstant(argument) ? named : LLVMTypeOf(argument);
    }
    return with_types(r, callee, LLVMTypeOf(call), types);
}

static void retype_call(struct retyping *r, LLVMValueRef call, LLVMValueRef old)
{
    LLVMValueRef callee = map_get(&r->replacements, old);
    const char *name = map_get(&r->old_names, old);
    struct ir_signature signature;
    if (callee == old && LLVMIsDeclaration(old) &&
        ir_parse_signature(r->reader->arena, name ? name : ir_name(old), IR_MANGLING_CLANG,
                           &signature) &&
        signature.parameters.count == LLVMCountParams(old))
        callee = builtin_for(r, call, old, &signature);
    if (callee == old && input_is_pipe_query(name ? name : ir_name(old)))
        callee = builtin_for(r, call, old, NULL);
    if (!callee || callee == old)
        return;
    for (unsigned i = 0; i < LLVMCountParams(callee); i++)
        retype_constant(r, call, i, LLVMTypeOf(LLVMGetParam(callee, i)));
    edit_bridge_set_callee(call, callee);
}

static void retype_operands(struct retyping *r, LLVMValueRef function, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode == LLVMCall && LLVMIsAFunction(LLVMGetCalledValue(instruction)))
        retype_call(r, instruction, LLVMGetCalledValue(instruction));
    if (opcode != LLVMRet && opcode != LLVMPHI && opcode != LLVMSelect)
        return;
    LLVMTypeRef type = opcode == LLVMRet ? result_type(function) : LLVMTypeOf(instruction);
    for (int i = opcode == LLVMSelect; i < LLVMGetNumOperands(instruction); i++)
        retype_constant(r, instruction, (unsigned)i, type);
}

/* Takes handles out of variables, and reads the samplers that are constants of the program. */
static void expose_handles(struct input_reader *reader)
{
    IR_EACH_FUNCTION (function, reader->module) {
        ir_remove_attribute(function, IR_FUNCTION, "optnone");
        ir_guard_division(reader->arena, reader->builder, function);
    }
    ir_run_on_module(reader->module, "function(mem2reg,instsimplify)", NULL);
}

void input_retype_handles(struct input_reader *reader)
{
    if (!input_find_handles(reader).count)
        return;
    expose_handles(reader);
    struct arena *arena = reader->arena;
    struct retyping r = {
        reader, input_find_handles(reader), {.arena = arena}, {.arena = arena}, {0}};

    ir_values functions = {0};
    IR_EACH_FUNCTION (function, reader->module)
        LIST_PUSH(arena, functions, function);
    for (unsigned i = 0; i < functions.count; i++)
        retype_function(&r, functions.items[i]);
    IR_EACH_FUNCTION (function, reader->module)
        IR_EACH_BLOCK (block, function)
            IR_EACH_INSTRUCTION (instruction, block)
                retype_operands(&r, function, instruction);
    for (unsigned i = 0; i < r.obsolete.count; i++) {
        LLVMReplaceAllUsesWith(r.obsolete.items[i], LLVMConstNull(LLVMTypeOf(r.obsolete.items[i])));
        LLVMDeleteFunction(r.obsolete.items[i]);
    }
}

bool ir_retype_pipes_and_queues(LLVMModuleRef module, LLVMBuilderRef builder, struct arena *arena)
{
    input_retype_handles(&(struct input_reader){.arena = arena,
                                                .context = LLVMGetModuleContext(module),
                                                .module = module,
                                                .builder = builder,
                                                .retypes_pipes_and_queues = true});
    return !LLVMVerifyModule(module, LLVMReturnStatusAction, NULL);
}
