/* Kernels as Clang gives them: described by their own metadata, and with a body that others call.
 */
#include "ir/check.h"
#include "ir/describe.h"
#include "ir/features.h"
#include "ir/handles.h"
#include "ir/metadata.h"
#include "portable/input/edit_bridge.h"
#include "portable/input/reader.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* `property` is a node that starts with its name. */
static void attach(struct input_reader *reader, LLVMValueRef kernel, LLVMValueRef property)
{
    const char *name = ir_metadata_text(reader->arena, property, 0);
    ir_values operands = {0};
    for (unsigned i = 1; ir_metadata_operand(property, i); i++)
        LIST_PUSH(reader->arena, operands, ir_metadata_operand(property, i));
    if (*name && !ir_function_metadata(kernel, name))
        ir_set_function_metadata(kernel, name, operands.items, operands.count);
}

void input_attach_kernel_metadata(struct input_reader *reader)
{
    unsigned count = LLVMGetNamedMetadataNumOperands(reader->module, "opencl.kernels");
    LLVMValueRef *nodes = ARENA_NEW(reader->arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(reader->module, "opencl.kernels", nodes);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef kernel = LLVMIsAFunction(ir_metadata_operand(nodes[i], 0));
        if (!kernel)
            continue;
        LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
        for (unsigned k = 1; ir_metadata_operand(nodes[i], k); k++)
            attach(reader, kernel, ir_metadata_operand(nodes[i], k));
    }
}

static void call_body(struct input_reader *reader, LLVMValueRef kernel, LLVMValueRef body)
{
    unsigned count = LLVMCountParams(kernel);
    LLVMValueRef *args = ARENA_NEW(reader->arena, LLVMValueRef, count);
    LLVMGetParams(kernel, args);
    LLVMPositionBuilderAtEnd(reader->builder,
                             LLVMAppendBasicBlockInContext(reader->context, kernel, "entry"));
    LLVMValueRef call = ir_call(reader->builder, body, args, count);
    LLVMBuildRetVoid(reader->builder);
    for (unsigned i = 1; i <= count; i++) {
        unsigned attribute_count = LLVMGetAttributeCountAtIndex(kernel, i);
        LLVMAttributeRef *attributes = ARENA_NEW(reader->arena, LLVMAttributeRef, attribute_count);
        LLVMGetAttributesAtIndex(kernel, i, attributes);
        for (unsigned k = 0; k < attribute_count; k++)
            LLVMAddCallSiteAttribute(call, i, attributes[k]);
    }
}

static void redirect_calls(struct input_reader *reader, LLVMValueRef kernel, LLVMValueRef body)
{
    ir_values users = ir_users(reader->arena, kernel);
    for (unsigned i = 0; i < users.count; i++) {
        LLVMValueRef call = LLVMIsACallInst(users.items[i]);
        if (call && LLVMGetCalledValue(call) == kernel) {
            LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, body);
            LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
        }
    }
}

static void split(struct input_reader *reader, LLVMValueRef kernel, const char *body_name)
{
    bool defined = !LLVMIsDeclaration(kernel);
    /* One description of the source cannot serve both functions. */
    LLVMStripModuleDebugInfo(reader->module);
    LLVMValueRef body = LLVMAddFunction(reader->module, body_name, LLVMGlobalGetValueType(kernel));
    edit_bridge_take_over(body, kernel);
    LLVMSetFunctionCallConv(body, LLVMSPIRFUNCCallConv);
    redirect_calls(reader, kernel, body);
    if (!defined)
        return;
    LLVMSetLinkage(kernel, LLVMExternalLinkage);
    ir_remove_attribute(body, IR_FUNCTION, "optnone");
    ir_remove_attribute(body, IR_FUNCTION, "noinline");
    ir_add_attribute(body, IR_FUNCTION, "alwaysinline", 0);
    call_body(reader, kernel, body);
}

void input_split_kernels(struct input_reader *reader)
{
    IR_EACH_FUNCTION (function, reader->module) {
        if (LLVMGetFunctionCallConv(function) != LLVMSPIRKERNELCallConv)
            continue;
        const char *name =
            arena_format(reader->arena, IR_KERNEL_BODY_PREFIX "%s", ir_name(function));
        LLVMValueRef body = LLVMGetNamedFunction(reader->module, name);
        if (!body)
            split(reader, function, name);
    }
}

static bool is_pointer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

/* Each of these gives what one kind of metadata should say about a kernel's parameter. */

static LLVMValueRef address_space(struct input_reader *reader, LLVMValueRef parameter)
{
    LLVMTypeRef type = LLVMTypeOf(parameter);
    unsigned space = is_pointer(type) ? LLVMGetPointerAddressSpace(type) : IR_PRIVATE;
    return ir_int(LLVMInt32TypeInContext(reader->context),
                  ir_image_of_type(type) ? IR_GLOBAL : space);
}

static LLVMValueRef access(struct input_reader *reader, LLVMValueRef parameter)
{
    static const char *const names[] = {[IR_READ_ONLY] = "read_only",
                                        [IR_WRITE_ONLY] = "write_only",
                                        [IR_READ_WRITE] = "read_write"};
    LLVMTypeRef type = LLVMTypeOf(parameter);
    return ir_metadata_string(reader->context,
                              ir_image_of_type(type) ? names[ir_image_access(type)] : "none");
}

static LLVMValueRef type_name(struct input_reader *reader, LLVMValueRef parameter)
{
    LLVMTypeRef type = LLVMTypeOf(parameter);
    struct ir_parameter number = ir_number_parameter(type, true);
    const char *name = "struct";
    if (ir_image_of_type(type))
        name = arena_format(reader->arena, "%s_t", ir_image_of_type(type)->name);
    else if (type == ir_sampler_type(reader->context))
        name = "sampler_t";
    else if (is_pointer(type) && LLVMGetPointerAddressSpace(type) != IR_PRIVATE)
        name = "void*";
    else if (number.code)
        name = ir_type_name(reader->arena, &number);
    return ir_metadata_string(reader->context, name);
}

static LLVMValueRef no_qualifier(struct input_reader *reader, LLVMValueRef parameter)
{
    (void)parameter;
    return ir_metadata_string(reader->context, "");
}

static LLVMValueRef parameter_name(struct input_reader *reader, LLVMValueRef parameter)
{
    return ir_metadata_string(reader->context, ir_name(parameter));
}

static const struct property {
    const char *name;
    LLVMValueRef (*describe)(struct input_reader *, LLVMValueRef parameter);
    /* How an argument is passed follows from these, so they must agree with its type. */
    enum {
        IF_MISSING,
        FOR_HANDLES,
        ALWAYS
    } replace;
} properties[] = {
    {"kernel_arg_addr_space", address_space, ALWAYS},
    {"kernel_arg_access_qual", access, ALWAYS},
    {"kernel_arg_type", type_name, IF_MISSING},
    {"kernel_arg_base_type", type_name, FOR_HANDLES},
    {"kernel_arg_type_qual", no_qualifier, IF_MISSING},
    {"kernel_arg_name", parameter_name, IF_MISSING},
};

/* Only the metadata may say what these are. */
static bool is_pipe_or_queue(struct input_reader *reader, LLVMValueRef kernel, unsigned index)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, index));
    if (!ir_feature_of_type(type) && !is_pointer(type))
        return false;
    uint32_t kind = ir_describe_arg(kernel, index, reader->arena).kind;
    return kind == CONTAINER_ARG_PIPE || kind == CONTAINER_ARG_QUEUE;
}

static void complete(struct input_reader *reader, LLVMValueRef kernel,
                     const struct property *property)
{
    LLVMValueRef node = ir_function_metadata(kernel, property->name);
    unsigned count = LLVMCountParams(kernel);
    LLVMValueRef *operands = ARENA_NEW(reader->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef parameter = LLVMGetParam(kernel, i);
        bool is_handle = LLVMGetTypeKind(LLVMTypeOf(parameter)) == LLVMTargetExtTypeKind;
        operands[i] = ir_metadata_operand(node, i);
        if (operands[i] && is_pipe_or_queue(reader, kernel, i))
            continue;
        if (!operands[i] || !LLVMIsAMDString(operands[i]) || property->replace == ALWAYS ||
            (property->replace == FOR_HANDLES && is_handle))
            operands[i] = property->describe(reader, parameter);
    }
    ir_set_function_metadata(kernel, property->name, operands, count);
}

void input_complete_kernel_metadata(struct input_reader *reader)
{
    IR_EACH_FUNCTION (function, reader->module)
        for (size_t i = 0; ir_is_kernel(function) && i < COUNT_OF(properties); i++)
            complete(reader, function, &properties[i]);
}
