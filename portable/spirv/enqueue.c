/* Blocks and device-side enqueue, as stand-ins for SPIR-V's instructions.
 *
 *   before:  __enqueue_kernel_basic(%queue, %flags, %range, @k_block_invoke_kernel, %block)
 *   after:   OpEnqueueKernel %queue %flags %range 0 null null %k_block_invoke_kernel %block 24 8
 *
 * No function's address may pass through LLVM's back end, so the operation holds the kernel's name.
 * An operand that is absent passes through as an integer.
 */
#include "portable/spirv/enqueue.h"

#include "ir/blocks.h"
#include "ir/features.h"
#include "ir/mangle.h"

#include <string.h>

struct lowering {
    struct spirv_writer *writer;
    LLVMValueRef call;
    const char *name;
    struct spirv_operation operation;
    unsigned taken; /* of the call's arguments */
    ir_values operands;
};

static LLVMValueRef take(struct lowering *l)
{
    return LLVMGetOperand(l->call, l->taken++);
}

static void give(struct lowering *l, LLVMValueRef operand)
{
    LIST_PUSH(l->writer->arena, l->operands, operand);
}

static LLVMValueRef zero(const struct lowering *l)
{
    return ir_int(LLVMInt32TypeInContext(ir_context(l->call)), 0);
}

static LLVMTypeRef size_type_in_ir(const struct lowering *l)
{
    return LLVMIntPtrTypeInContext(ir_context(l->call), LLVMGetModuleDataLayout(l->writer->module));
}

static LLVMValueRef without_casts(LLVMValueRef pointer)
{
    while (LLVMIsAAddrSpaceCastInst(pointer) ||
           (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMAddrSpaceCast))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

static void pass_events(struct lowering *l, bool has_them)
{
    give(l, has_them ? take(l) : zero(l));
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef pointer = has_them ? take(l) : NULL;
        give(l, pointer && !LLVMIsNull(pointer) ? pointer : zero(l));
    }
}

/* A block's record starts with its size and its alignment. */
static void pass_block(struct lowering *l)
{
    LLVMBuilderRef builder = l->writer->builder;
    l->operation.kernel = arena_strdup(l->writer->arena, ir_name(without_casts(take(l))));
    LLVMValueRef record = take(l);
    give(l, zero(l));
    give(l, record);
    LLVMTypeRef field = LLVMTypeOf(zero(l));
    for (int i = 0; i < 2; i++) {
        LLVMValueRef index = ir_int(field, i);
        LLVMValueRef at = LLVMBuildGEP2(builder, field, without_casts(record), &index, 1, "");
        give(l, LLVMBuildLoad2(builder, field, at, ""));
    }
}

static void pass_enqueue(struct lowering *l)
{
    for (unsigned i = 0; i < 3; i++)
        give(l, take(l));
    pass_events(l, strstr(l->name, "_events"));
    pass_block(l);
    int64_t count;
    if (strstr(l->name, "_varargs") && ir_constant_int(take(l), &count) && count > 0) {
        l->operation.count = (unsigned)count;
        give(l, take(l));
    }
}

static void pass_marker(struct lowering *l)
{
    give(l, take(l));
    pass_events(l, true);
}

static void pass_query(struct lowering *l)
{
    if (strstr(l->name, "_for_ndrange"))
        give(l, take(l));
    pass_block(l);
}

/* OpenCL C has ([offset,] global size[, local size]), and SPIR-V has the offset last. */
static void pass_range(struct lowering *l)
{
    LLVMValueRef none = ir_int(size_type_in_ir(l), 0);
    unsigned count = LLVMGetNumArgOperands(l->call) - 1;
    l->operation.count = (unsigned)(l->name[strlen("ndrange_")] - '0');
    give(l, take(l));
    LLVMValueRef offset = count == 3 ? take(l) : none;
    give(l, take(l));
    give(l, count > 1 ? take(l) : none);
    give(l, offset);
}

static void pass_all(struct lowering *l)
{
    while (l->taken < LLVMGetNumArgOperands(l->call))
        give(l, take(l));
}

static void pass_profiling(struct lowering *l)
{
    l->operation.pointee = LLVMInt8TypeInContext(ir_context(l->call));
    pass_all(l);
}

static const struct rule {
    const char *name;
    unsigned fewest_args, most_args;
    SpvOp op;
    void (*pass)(struct lowering *);
    spirv_fitter *fit;
} rules[] = {
    {"__enqueue_kernel_basic", 5, 5, SpvOpEnqueueKernel, pass_enqueue, spirv_fit_enqueue},
    {"__enqueue_kernel_basic_events", 8, 8, SpvOpEnqueueKernel, pass_enqueue, spirv_fit_enqueue},
    {"__enqueue_kernel_varargs", 7, 7, SpvOpEnqueueKernel, pass_enqueue, spirv_fit_enqueue},
    {"__enqueue_kernel_events_varargs", 10, 10, SpvOpEnqueueKernel, pass_enqueue,
     spirv_fit_enqueue},
    {"enqueue_marker", 4, 4, SpvOpEnqueueMarker, pass_marker, spirv_fit_marker},
    {"__get_kernel_work_group_size_impl", 2, 2, SpvOpGetKernelWorkGroupSize, pass_query,
     spirv_fit_query},
    {"__get_kernel_preferred_work_group_size_multiple_impl", 2, 2,
     SpvOpGetKernelPreferredWorkGroupSizeMultiple, pass_query, spirv_fit_query},
    {"__get_kernel_sub_group_count_for_ndrange_impl", 3, 3, SpvOpGetKernelNDrangeSubGroupCount,
     pass_query, spirv_fit_query},
    {"__get_kernel_max_sub_group_size_for_ndrange_impl", 3, 3, SpvOpGetKernelNDrangeMaxSubGroupSize,
     pass_query, spirv_fit_query},
    {"ndrange_1D", 2, 4, SpvOpStore, pass_range, spirv_fit_range},
    {"ndrange_2D", 2, 4, SpvOpStore, pass_range, spirv_fit_range},
    {"ndrange_3D", 2, 4, SpvOpStore, pass_range, spirv_fit_range},
    {"get_default_queue", 0, 0, SpvOpGetDefaultQueue, pass_all, NULL},
    {"create_user_event", 0, 0, SpvOpCreateUserEvent, pass_all, NULL},
    {"is_valid_event", 1, 1, SpvOpIsValidEvent, pass_all, NULL},
    {"retain_event", 1, 1, SpvOpRetainEvent, pass_all, NULL},
    {"release_event", 1, 1, SpvOpReleaseEvent, pass_all, NULL},
    {"set_user_event_status", 2, 2, SpvOpSetUserEventStatus, pass_all, NULL},
    {"capture_event_profiling_info", 3, 3, SpvOpCaptureEventProfilingInfo, pass_profiling, NULL},
};

/* No instruction compares queues or events, but a variable's bytes can be read. */
static LLVMValueRef read_as_number(struct lowering *l)
{
    LLVMBuilderRef builder = l->writer->builder;
    LLVMValueRef handle = take(l), variable = ir_variable(builder, LLVMTypeOf(handle), "");
    LLVMBuildStore(builder, handle, variable);
    LLVMValueRef bytes = LLVMBuildLoad2(builder, size_type_in_ir(l), variable, "");
    LLVMSetVolatile(bytes, true);
    return LLVMBuildZExt(builder, bytes, LLVMTypeOf(l->call), "");
}

/* Returns what replaces the call, or NULL. */
static LLVMValueRef lower(struct lowering *l)
{
    unsigned count = LLVMGetNumArgOperands(l->call);
    if (strcmp(l->name, "__ioc_number_of") == 0 && count == 1)
        return read_as_number(l);
    for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        if (strcmp(l->name, rule->name) != 0 || count < rule->fewest_args ||
            count > rule->most_args)
            continue;
        l->operation = (struct spirv_operation){.op = rule->op, .fit = rule->fit};
        rule->pass(l);
        return spirv_call(l->writer, l->operation, LLVMGetCalledValue(l->call), LLVMTypeOf(l->call),
                          l->operands.items, l->operands.count);
    }
    return NULL;
}

void spirv_lower_enqueue(struct spirv_writer *writer)
{
    IR_EACH_FUNCTION (function, writer->module) {
        if (!LLVMIsDeclaration(function) || !ir_is_of_pipes_or_enqueue(function))
            continue;
        const char *name = ir_unmangled_name(writer->arena, ir_name(function));
        ir_values calls = ir_users(writer->arena, function);
        for (unsigned i = 0; i < calls.count; i++) {
            if (!LLVMIsACallInst(calls.items[i]))
                continue;
            ir_position_before(writer->builder, calls.items[i]);
            LLVMValueRef made = lower(&(struct lowering){writer, calls.items[i], .name = name});
            if (made)
                ir_replace(calls.items[i], made);
        }
    }
    ir_forget_block_addresses(writer->module, writer->arena);
}
