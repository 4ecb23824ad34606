/* LLVM's IR can say much that OpenCL C cannot, and that no back end here is ready for. */
#include "ir/check.h"
#include "ir/describe.h"
#include "portable/input/reader.h"

enum {
    GENERIC_SPACE = 4
};

static const char *const target_intrinsics[] = {"llvm.x86.",    "llvm.aarch64.", "llvm.nvvm.",
                                                "llvm.amdgcn.", "llvm.spv.",     "llvm.genx."};

static bool is_supported_type(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMPointerTypeKind:
        return LLVMGetPointerAddressSpace(type) <= GENERIC_SPACE;
    case LLVMVectorTypeKind:
    case LLVMArrayTypeKind:
        return is_supported_type(LLVMGetElementType(type));
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            if (!is_supported_type(LLVMStructGetTypeAtIndex(type, i)))
                return false;
        return true;
    case LLVMVoidTypeKind:
    case LLVMIntegerTypeKind:
    case LLVMHalfTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
    case LLVMTargetExtTypeKind:
    case LLVMLabelTypeKind:
    case LLVMMetadataTypeKind:
        return true;
    default:
        return false;
    }
}

/* Each `fault_in_` function returns what is not supported, or NULL. */

static const char *fault_in_type(struct arena *arena, LLVMTypeRef type)
{
    if (is_supported_type(type))
        return NULL;
    char *text = LLVMPrintTypeToString(type);
    const char *fault = arena_format(arena, "the type %s", text);
    LLVMDisposeMessage(text);
    return fault;
}

static const char *fault_in_call(struct arena *arena, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(callee))
        return NULL;
    if (!LLVMIsAFunction(callee))
        return "a call through a pointer";
    if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee))
        return arena_format(arena, "a call to '%s' with the wrong types", ir_name(callee));
    for (size_t i = 0; i < COUNT_OF(target_intrinsics); i++)
        if (ir_name_starts_with(callee, target_intrinsics[i]))
            return arena_format(arena, "'%s'", ir_name(callee));
    return NULL;
}

static const char *fault_in_instruction(struct arena *arena, LLVMValueRef instruction)
{
    const char *fault = fault_in_type(arena, LLVMTypeOf(instruction));
    for (int i = 0; !fault && i < LLVMGetNumOperands(instruction); i++)
        fault = fault_in_type(arena, LLVMTypeOf(LLVMGetOperand(instruction, (unsigned)i)));
    if (fault)
        return fault;
    switch (ir_opcode(instruction)) {
    case LLVMCall:
        return fault_in_call(arena, instruction);
    case LLVMAlloca:
        return LLVMIsAConstantInt(LLVMGetOperand(instruction, 0))
                   ? fault_in_type(arena, LLVMGetAllocatedType(instruction))
                   : "an array of variable length";
    case LLVMIndirectBr:
    case LLVMCallBr:
        return "an indirect branch";
    case LLVMVAArg:
        return "variable arguments";
    default:
        return NULL;
    }
}

/* An older translator makes a queue a private pointer. */
static bool is_queue(struct arena *arena, LLVMValueRef kernel, unsigned index)
{
    return ir_describe_arg(kernel, index, arena).kind == CONTAINER_ARG_QUEUE;
}

static const char *fault_in_function(struct arena *arena, LLVMValueRef function)
{
    if (LLVMHasPersonalityFn(function))
        return "exceptions";
    IR_EACH_USE (use, function)
        if (LLVMIsAInstruction(LLVMGetUser(use)) &&
            !(ir_is_block(function) && LLVMIsACastInst(LLVMGetUser(use))) &&
            (!LLVMIsACallInst(LLVMGetUser(use)) ||
             LLVMGetCalledValue(LLVMGetUser(use)) != function))
            return "a function's address";
    const char *fault = NULL;
    for (unsigned i = 0; !fault && i < LLVMCountParams(function); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, i));
        fault = fault_in_type(arena, type);
        if (ir_is_kernel(function) && !ir_is_block_kernel(function) &&
            !is_queue(arena, function, i) && LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
            LLVMGetPointerAddressSpace(type) % GENERIC_SPACE == IR_PRIVATE &&
            !ir_get_attribute(function, i + 1, "byval"))
            fault = "a private or generic pointer as a kernel's argument";
    }
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTRUCTION (instruction, block)
            fault = fault ? fault : fault_in_instruction(arena, instruction);
    return fault;
}

static void refuse(struct input_reader *reader, LLVMValueRef global, const char *fault)
{
    if (fault && !reader->diag->errors)
        diag_error(reader->diag, NOWHERE, "'%s' uses %s in '%s', which OpenCL does not allow",
                   reader->input->name, fault, ir_source_name(reader->arena, global));
}

void input_check_subset(struct input_reader *reader)
{
    LLVMValueRef alias = LLVMGetFirstGlobalAlias(reader->module);
    alias = alias ? alias : LLVMGetFirstGlobalIFunc(reader->module);
    if (alias)
        refuse(reader, alias, "an alias");
    for (LLVMValueRef v = LLVMGetFirstGlobal(reader->module); v; v = LLVMGetNextGlobal(v)) {
        refuse(reader, v, fault_in_type(reader->arena, LLVMGlobalGetValueType(v)));
        if (LLVMIsThreadLocal(v))
            refuse(reader, v, "thread-local storage");
    }
    IR_EACH_FUNCTION (function, reader->module)
        refuse(reader, function, fault_in_function(reader->arena, function));
}
