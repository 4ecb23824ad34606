/* Lower `asm` statements that have no instructions.
 *
 * Code that came from C has them to restrain the optimiser. Their constraints name registers of
 * some other machine, and portable forms cannot hold them at all.
 *
 *   before:  asm volatile("" : "+r"(n) : : "memory")      after:  mem_fence(...); n = n;
 *
 * A real number goes through a volatile variable, since hiding it from the optimiser can change
 * how it is rounded, which is then the statement's purpose.
 */
#include "frontend/empty_asm.h"

#include "ir/llvm_helpers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define FENCE "_Z9mem_fencej"

enum {
    LOCAL_AND_GLOBAL = 3 /* CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE */
};

struct output {
    LLVMValueRef address; /* NULL if it is a result of the call */
    LLVMValueRef value;   /* of the input that is tied to it, or NULL */
};

struct statement {
    LIST(struct output) outputs;
    bool touches_memory;
};

static bool is_blank(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!isspace((unsigned char)text[i]) && text[i] != ';')
            return false;
    return true;
}

static bool is_empty_asm(LLVMValueRef instruction)
{
    if ((!LLVMIsACallInst(instruction) && !LLVMIsACallBrInst(instruction)) ||
        !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        return false;
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length);
    return is_blank(text, length);
}

/* The constraints are like "=r,=*m,0,*m,~{memory}": outputs, inputs, then clobbers. A `*` marks an
 * address, and a number ties an input to that output. */
static struct statement read_statement(struct arena *arena, LLVMValueRef call)
{
    size_t length;
    const char *text = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    char *rest = arena_strndup(arena, text, length);
    struct statement statement = {.touches_memory = strstr(rest, "~{memory}")};
    unsigned next = 0;
    for (const char *word; (word = strsep(&rest, ",")) && *word && !strchr("~!", *word);) {
        bool is_output = *word == '=', is_address = word[is_output] == '*';
        LLVMValueRef operand = !is_output || is_address ? LLVMGetOperand(call, next++) : NULL;
        statement.touches_memory |=
            is_address && LLVMGetPointerAddressSpace(LLVMTypeOf(operand)) != IR_PRIVATE;
        unsigned long tie = strtoul(word, NULL, 10);
        if (is_output)
            LIST_PUSH(arena, statement.outputs, (struct output){operand, NULL});
        else if (isdigit((unsigned char)*word) && tie < statement.outputs.count)
            statement.outputs.items[tie].value = operand;
    }
    return statement;
}

static void keep_memory_order(LLVMBuilderRef builder, LLVMModuleRef module,
                              const struct target_device *device)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef none = LLVMVoidTypeInContext(context), flags = LLVMInt32TypeInContext(context);
    if (target_has_assembly(device)) {
        static const char clobber[] = "~{memory}";
        LLVMTypeRef type = LLVMFunctionType(none, NULL, 0, false);
        LLVMValueRef nothing = LLVMGetInlineAsm(type, "", 0, clobber, strlen(clobber), true, false,
                                                LLVMInlineAsmDialectATT, false);
        LLVMBuildCall2(builder, type, nothing, NULL, 0, "");
        return;
    }
    LLVMValueRef fence = LLVMGetNamedFunction(module, FENCE);
    if (!fence) {
        fence = LLVMAddFunction(module, FENCE, LLVMFunctionType(none, &flags, 1, false));
        LLVMSetFunctionCallConv(fence, LLVMSPIRFUNCCallConv);
    }
    LLVMValueRef call =
        ir_call(builder, fence, (LLVMValueRef[]){ir_int(flags, LOCAL_AND_GLOBAL)}, 1);
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
}

/* Clang has given the input the size of the output, but perhaps not its type. */
static LLVMValueRef pass_on(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    if (!value)
        return LLVMConstNull(type);
    LLVMTypeKind kind = LLVMGetTypeKind(ir_scalar_type(type));
    if (type == LLVMTypeOf(value) && (kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind))
        return value;
    LLVMValueRef variable = ir_variable(builder, LLVMTypeOf(value), "hidden");
    LLVMSetVolatile(LLVMBuildStore(builder, value, variable), true);
    LLVMValueRef load = LLVMBuildLoad2(builder, type, variable, "");
    LLVMSetVolatile(load, true);
    return load;
}

static void set_outputs(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef call,
                        const struct statement *statement)
{
    ir_values results = {0};
    for (unsigned i = 0; i < statement->outputs.count; i++) {
        struct output output = statement->outputs.items[i];
        if (!output.address)
            LIST_PUSH(arena, results, output.value);
        else if (output.value)
            LLVMBuildStore(builder, output.value, output.address);
    }
    if (results.count == 1)
        LLVMReplaceAllUsesWith(call, pass_on(builder, results.items[0], LLVMTypeOf(call)));
    /* Several results are a structure, which Clang only takes apart. */
    ir_values parts = ir_users(arena, call);
    for (unsigned i = 0; i < parts.count && results.count; i++) {
        LLVMValueRef part = parts.items[i];
        ir_replace(part,
                   pass_on(builder, results.items[LLVMGetIndices(part)[0]], LLVMTypeOf(part)));
    }
}

void frontend_lower_empty_asm(LLVMModuleRef module, const struct target_device *device)
{
    struct arena arena = {0};
    ir_values calls = {0};
    IR_EACH_FUNCTION (function, module)
        IR_EACH_BLOCK (block, function)
            IR_EACH_INSTRUCTION (instruction, block)
                if (is_empty_asm(instruction))
                    LIST_PUSH(&arena, calls, instruction);

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (unsigned i = 0; i < calls.count; i++) {
        LLVMValueRef call = calls.items[i];
        struct statement statement = read_statement(&arena, call);
        ir_position_before(builder, call);
        set_outputs(&arena, builder, call, &statement);
        if (statement.touches_memory)
            keep_memory_order(builder, module, device);
        if (LLVMIsACallBrInst(call))
            LLVMBuildBr(builder, LLVMGetCallBrDefaultDest(call));
        LLVMInstructionEraseFromParent(call);
    }
    LLVMDisposeBuilder(builder);
    arena_free(&arena);

    size_t length;
    const char *text = LLVMGetModuleInlineAsm(module, &length);
    if (is_blank(text, length))
        LLVMSetModuleInlineAsm2(module, "", 0);
}
