/* Send the built-ins of pipes and device-side enqueue to the library's pipes.cl and enqueue.cl.
 *
 *   before:  __enqueue_kernel_basic(queue_t q, flags, range, @k_block_invoke_kernel, block)
 *   after:   _Zioc_enqueue_kernel_basic(generic void *q, flags, range, (void *)1, block)
 *
 * Their types differ with the producer, so the library takes a pipe as a `global` pointer, and
 * every other handle or pointer as a generic one. A block's kernel becomes its number, so that the
 * two may be in different batches.
 */
#include "codegen-cpu/lower/lower.h"
#include "container/cpu_enqueue.h"
#include "ir/blocks.h"
#include "ir/describe.h"
#include "ir/features.h"
#include "ir/mangle.h"
#include "ir/own_names.h"
#include "ir/retarget.h"

#include <string.h>

static bool is_handle(LLVMTypeRef type)
{
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        type = LLVMGetElementType(type);
    return ir_feature_of_type(type);
}

static bool has_handles(LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (is_handle(LLVMTypeOf(LLVMGetParam(function, i))))
            return true;
    if (LLVMIsDeclaration(function))
        return ir_is_of_pipes_or_enqueue(function);
    IR_EACH_INSTRUCTION (variable, LLVMGetEntryBasicBlock(function)) {
        if (!LLVMIsAAllocaInst(variable))
            break;
        if (is_handle(LLVMGetAllocatedType(variable)))
            return true;
    }
    return false;
}

static void number_blocks(struct cpu_build *build)
{
    int64_t count = 0;
    IR_EACH_FUNCTION (function, build->module)
        if (ir_is_block_kernel(function))
            LLVMReplaceAllUsesWith(
                function, LLVMConstIntToPtr(ir_int(build->i64, ++count), LLVMTypeOf(function)));
    ir_forget_block_addresses(build->module, build->scratch);
}

static LLVMTypeRef as_generic(const struct cpu_build *build, LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind
               ? LLVMPointerTypeInContext(build->context, CPU_GENERIC)
               : type;
}

static LLVMValueRef cast(struct cpu_build *build, LLVMValueRef value, LLVMTypeRef type)
{
    return LLVMTypeOf(value) == type ? value
                                     : LLVMBuildAddrSpaceCast(build->builder, value, type, "");
}

static void redirect(struct cpu_build *build, LLVMValueRef call, const char *name)
{
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef *args = ARENA_NEW(build->scratch, LLVMValueRef, count);
    LLVMTypeRef *types = ARENA_NEW(build->scratch, LLVMTypeRef, count);
    ir_position_before(build->builder, call);
    for (unsigned i = 0; i < count; i++) {
        types[i] = as_generic(build, LLVMTypeOf(LLVMGetOperand(call, i)));
        if (i == 0 && strstr(name, "_pipe"))
            types[i] = LLVMPointerTypeInContext(build->context, IR_GLOBAL);
        args[i] = cast(build, LLVMGetOperand(call, i), types[i]);
    }
    LLVMTypeRef type = LLVMFunctionType(as_generic(build, LLVMTypeOf(call)), types, count, false);
    LLVMValueRef callee = LLVMGetNamedFunction(build->module, name);
    if (!callee)
        callee = LLVMAddFunction(build->module, name, type);
    LLVMValueRef made = LLVMBuildCall2(build->builder, type, callee, args, count, "");
    ir_replace(call, cast(build, made, LLVMTypeOf(call)));
}

void cpu_name_handle_functions(struct cpu_build *build)
{
    bool found = false;
    IR_EACH_FUNCTION (function, build->module)
        found |= has_handles(function);
    if (found)
        ir_make_pipes_and_queues_pointers(build->module);
    number_blocks(build);
    IR_EACH_FUNCTION (function, build->module) {
        if (!found || !ir_is_of_pipes_or_enqueue(function) ||
            ir_name_starts_with(function, "_Zioc_") ||
            ir_name_starts_with(function, "_Z10ndrange_"))
            continue;
        const char *name = ir_unmangled_name(build->scratch, ir_name(function));
        name = arena_format(build->scratch, "_Zioc_%s", name + strspn(name, "_"));
        ir_values calls = ir_users(build->scratch, function);
        for (unsigned i = 0; i < calls.count; i++)
            redirect(build, calls.items[i], name);
    }
}

/* Each batch has the pointer, and the linker keeps one. A runtime that does not know it leaves it
 * null, and has no queues. */
void cpu_define_host_call(struct cpu_build *build)
{
    static const char name[] = "__ioc_call_host";
    LLVMValueRef function = LLVMGetNamedFunction(build->module, "ioc.call_host");
    if (!function)
        return;
    ir_free_name(build->module, CPU_HOST_SYMBOL);
    LLVMValueRef pointer = LLVMAddGlobal(build->module, build->pointer, CPU_HOST_SYMBOL);
    LLVMSetInitializer(pointer, LLVMConstNull(build->pointer));
    LLVMSetLinkage(pointer, LLVMWeakAnyLinkage);
    LLVMSetVisibility(pointer, LLVMProtectedVisibility);
    LLVMSetValueName2(function, name, strlen(name));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_add_attribute(function, IR_FUNCTION, "noinline", 0);
    cpu_set_function_target(function, build->target);

    LLVMBuilderRef builder = build->builder;
    LLVMBasicBlockRef blocks[3];
    for (unsigned i = 0; i < COUNT_OF(blocks); i++)
        blocks[i] = LLVMAppendBasicBlockInContext(build->context, function, "");
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMPositionBuilderAtEnd(builder, blocks[0]);
    LLVMValueRef host = LLVMBuildLoad2(builder, build->pointer, pointer, "");
    LLVMValueRef request = LLVMGetParam(function, 0);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, host, ""), blocks[1], blocks[2]);
    LLVMPositionBuilderAtEnd(builder, blocks[1]);
    LLVMBuildRet(builder, ir_int(build->i64, 0));
    LLVMPositionBuilderAtEnd(builder, blocks[2]);
    LLVMBuildRet(builder,
                 LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), host, &request, 1, ""));
}
