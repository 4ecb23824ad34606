/* The debugger chooses a work-item by setting a byte of a table, at the hash of its global id. */
#include "codegen-cpu/debug/chosen.h"

#include "codegen-cpu/debug/describe.h"

#define TABLE "ioc_chosen"

enum {
    TABLE_SIZE = 65521,
    MULTIPLIER = 257
};

static LLVMValueRef get_table(struct cpu_build *build)
{
    LLVMValueRef table = LLVMGetNamedGlobal(build->module, "__" TABLE);
    if (table)
        return table;
    LLVMTypeRef type = LLVMArrayType2(build->i8, TABLE_SIZE);
    table = LLVMAddGlobal(build->module, type, "__" TABLE);
    LLVMSetInitializer(table, LLVMConstNull(type));
    LLVMSetLinkage(table, LLVMInternalLinkage);
    cpu_describe_bytes(build, table, TABLE);
    return table;
}

static LLVMValueRef get_hook(struct cpu_build *build, const char *name)
{
    LLVMValueRef hook = LLVMGetNamedFunction(build->module, name);
    if (hook)
        return hook;
    hook = LLVMAddFunction(build->module, name,
                           LLVMFunctionType(LLVMVoidTypeInContext(build->context), NULL, 0, false));
    cpu_set_function_target(hook, build->target);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(build->context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(build->context, hook, ""));
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
    return hook;
}

void cpu_call_if_chosen(struct cpu_build *build, const LLVMValueRef global_id[3], const char *hook)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef hash = global_id[2];
    for (unsigned d = 2; d-- > 0;)
        hash =
            LLVMBuildAdd(builder, LLVMBuildMul(builder, hash, ir_int(build->i64, MULTIPLIER), ""),
                         global_id[d], "");
    hash = LLVMBuildURem(builder, hash, ir_int(build->i64, TABLE_SIZE), "");
    LLVMValueRef mark =
        LLVMBuildLoad2(builder, build->i8, ir_byte_offset(builder, get_table(build), hash), "");
    LLVMSetVolatile(mark, true);

    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
    LLVMBasicBlockRef chosen = LLVMAppendBasicBlockInContext(build->context, function, "chosen");
    LLVMBasicBlockRef rest = LLVMAppendBasicBlockInContext(build->context, function, "");
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, mark, ""), rest, chosen);
    LLVMPositionBuilderAtEnd(builder, chosen);
    ir_call(builder, get_hook(build, hook), NULL, 0);
    LLVMBuildBr(builder, rest);
    LLVMPositionBuilderAtEnd(builder, rest);
}
