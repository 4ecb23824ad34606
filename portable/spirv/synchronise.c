/* Atomics, barriers and fences as SPIR-V instructions.
 *
 * Orders and scopes are translated by chains of selects, which fold away when they are constants.
 */
#include "portable/spirv/call.h"

#include <string.h>

#define ATOMIC_TYPE "U7_Atomic"

/* The values of OpenCL C's memory_order, memory_scope and cl_mem_fence_flags. */
enum {
    RELAXED = 0,
    ACQUIRE = 2,
    RELEASE = 3,
    ACQUIRE_RELEASE = 4,
    SEQUENTIAL = 5
};
enum {
    WORK_ITEM,
    WORK_GROUP,
    DEVICE,
    ALL_DEVICES,
    SUB_GROUP
};
enum {
    LOCAL_FENCE = 1,
    GLOBAL_FENCE = 2,
    IMAGE_FENCE = 4
};

static const unsigned orders[] = {
    [ACQUIRE] = SpvMemorySemanticsAcquireMask,
    [RELEASE] = SpvMemorySemanticsReleaseMask,
    [ACQUIRE_RELEASE] = SpvMemorySemanticsAcquireReleaseMask,
    [SEQUENTIAL] = SpvMemorySemanticsSequentiallyConsistentMask,
};

static const unsigned scopes[] = {
    [WORK_ITEM] = SpvScopeInvocation, [WORK_GROUP] = SpvScopeWorkgroup,
    [DEVICE] = SpvScopeDevice,        [ALL_DEVICES] = SpvScopeCrossDevice,
    [SUB_GROUP] = SpvScopeSubgroup,
};

static const struct update {
    const char *name, *c11_name;
    SpvOp if_signed, if_unsigned;
} updates[] = {
    {"add", "fetch_add", SpvOpAtomicIAdd, SpvOpAtomicIAdd},
    {"sub", "fetch_sub", SpvOpAtomicISub, SpvOpAtomicISub},
    {"min", "fetch_min", SpvOpAtomicSMin, SpvOpAtomicUMin},
    {"max", "fetch_max", SpvOpAtomicSMax, SpvOpAtomicUMax},
    {"and", "fetch_and", SpvOpAtomicAnd, SpvOpAtomicAnd},
    {"or", "fetch_or", SpvOpAtomicOr, SpvOpAtomicOr},
    {"xor", "fetch_xor", SpvOpAtomicXor, SpvOpAtomicXor},
    {"xchg", "exchange", SpvOpAtomicExchange, SpvOpAtomicExchange},
    {"inc", "", SpvOpAtomicIIncrement, SpvOpAtomicIIncrement},
    {"dec", "", SpvOpAtomicIDecrement, SpvOpAtomicIDecrement},
    {"cmpxchg", "", SpvOpAtomicCompareExchange, SpvOpAtomicCompareExchange},
};

/* `type` is the object's mangled type. Returns OpNop for another name. */
static SpvOp find_update(const char *name, const char *type)
{
    for (const struct update *u = updates; *name && u < updates + COUNT_OF(updates); u++)
        if (strcmp(name, u->name) == 0 || strcmp(name, u->c11_name) == 0)
            return *type == 'j' || *type == 'm' ? u->if_unsigned : u->if_signed;
    return SpvOpNop;
}

/* table[argument], or table[usual] if the call has too few arguments. */
static LLVMValueRef look_up(const struct call *call, unsigned argument, unsigned usual,
                            const unsigned *table, unsigned count)
{
    LLVMValueRef result = word(call, table[usual]);
    for (unsigned i = 0; argument < call->count && i < count; i++) {
        LLVMValueRef key = call->args[argument];
        LLVMValueRef matches =
            LLVMBuildICmp(call->builder, LLVMIntEQ, key, ir_int(LLVMTypeOf(key), i), "");
        result = LLVMBuildSelect(call->builder, matches, word(call, table[i]), result, "");
    }
    return result;
}

static LLVMValueRef scope_at(const struct call *call, unsigned argument, unsigned usual)
{
    return look_up(call, argument, usual, scopes, COUNT_OF(scopes));
}

static LLVMValueRef semantics_at(const struct call *call, unsigned argument, int64_t flags)
{
    unsigned memories = (flags & LOCAL_FENCE ? SpvMemorySemanticsWorkgroupMemoryMask : 0) |
                        (flags & GLOBAL_FENCE ? SpvMemorySemanticsCrossWorkgroupMemoryMask : 0) |
                        (flags & IMAGE_FENCE ? SpvMemorySemanticsImageMemoryMask : 0);
    return LLVMBuildOr(call->builder, look_up(call, argument, SEQUENTIAL, orders, COUNT_OF(orders)),
                       word(call, memories), "");
}

static LLVMValueRef order_at(const struct call *call, unsigned argument)
{
    return semantics_at(call, argument, LOCAL_FENCE | GLOBAL_FENCE);
}

/* Flags that vary order both kinds of memory. */
static LLVMValueRef fence_order_at(const struct call *call, unsigned argument)
{
    int64_t flags;
    return ir_constant_int(call->args[0], &flags) ? semantics_at(call, argument, flags)
                                                  : order_at(call, argument);
}

static LLVMValueRef control_barrier(struct call *call, unsigned group)
{
    return emit_with(call, (struct spirv_operation){.op = SpvOpControlBarrier},
                     (LLVMValueRef[]){word(call, scopes[group]), scope_at(call, 1, group),
                                      fence_order_at(call, MOST_ARGS)},
                     3);
}

LLVMValueRef spirv_lower_barrier(struct call *call)
{
    return control_barrier(call, WORK_GROUP);
}

LLVMValueRef spirv_lower_sub_group_barrier(struct call *call)
{
    return control_barrier(call, SUB_GROUP);
}

LLVMValueRef spirv_lower_fence(struct call *call)
{
    return emit_with(call, (struct spirv_operation){.op = SpvOpMemoryBarrier},
                     (LLVMValueRef[]){scope_at(call, 2, WORK_GROUP), fence_order_at(call, 1)}, 2);
}

static LLVMValueRef lower_old_atomic(struct call *call)
{
    struct spirv_operation operation = {.op = find_update(call->suffix, call->first),
                                        .pointee = call->result};
    if (operation.op == SpvOpNop || call->count > 3)
        return NULL;
    bool is_local = LLVMGetPointerAddressSpace(LLVMTypeOf(call->args[0])) == IR_LOCAL;
    LLVMValueRef scope = word(call, is_local ? SpvScopeWorkgroup : SpvScopeDevice);
    LLVMValueRef relaxed = word(call, SpvMemorySemanticsMaskNone);
    if (call->count == 3)
        return emit_with(
            call, operation,
            (LLVMValueRef[]){call->args[0], scope, relaxed, relaxed, call->args[2], call->args[1]},
            6);
    return emit_with(call, operation,
                     (LLVMValueRef[]){call->args[0], scope, relaxed, call->args[1]},
                     call->count + 2);
}

/* Not every driver has atomics on floating-point types. */
static LLVMTypeRef bits_type(const struct call *call)
{
    if (call->first[strlen(ATOMIC_TYPE)] == 'D') /* but none has them on short integers */
        return LLVMHalfTypeInContext(call->context);
    bool is_long = strchr("lmd", call->first[strlen(ATOMIC_TYPE)]) != NULL;
    return LLVMIntTypeInContext(call->context, is_long ? 64 : 32);
}

static LLVMValueRef bits_of(const struct call *call, LLVMValueRef value)
{
    return LLVMBuildBitCast(call->builder, value, bits_type(call), "");
}

/* `order` is the index of the call's memory_order argument, which its scope follows. */
static LLVMValueRef access(struct call *call, SpvOp op, LLVMValueRef value, unsigned order)
{
    LLVMTypeRef bits = bits_type(call);
    LLVMValueRef args[] = {call->args[0], scope_at(call, order + 1, DEVICE), order_at(call, order),
                           value ? bits_of(call, value) : NULL};
    return spirv_call(call->writer, (struct spirv_operation){.op = op, .pointee = bits},
                      call->callee, op == SpvOpAtomicStore ? call->result : bits, args,
                      value ? 4 : 3);
}

/* A branch is easier to build in a function of its own, which is inlined later. */
static void store_unless(struct call *call, LLVMValueRef skip, LLVMValueRef value, LLVMValueRef to)
{
    LLVMValueRef args[] = {skip, value, to};
    LLVMTypeRef types[] = {LLVMTypeOf(skip), LLVMTypeOf(value), LLVMTypeOf(to)};
    LLVMValueRef function = LLVMAddFunction(
        call->writer->module, "store.unless",
        LLVMFunctionType(LLVMVoidTypeInContext(call->context), types, COUNT_OF(types), false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_add_attribute(function, IR_FUNCTION, "alwaysinline", 0);
    ir_call(call->builder, function, args, COUNT_OF(args));

    LLVMBasicBlockRef start = LLVMAppendBasicBlockInContext(call->context, function, "");
    LLVMBasicBlockRef store = LLVMAppendBasicBlockInContext(call->context, function, "");
    LLVMBasicBlockRef end = LLVMAppendBasicBlockInContext(call->context, function, "");
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(call->context);
    LLVMPositionBuilderAtEnd(builder, start);
    LLVMBuildCondBr(builder, LLVMGetParam(function, 0), end, store);
    LLVMPositionBuilderAtEnd(builder, store);
    LLVMBuildStore(builder, LLVMGetParam(function, 1), LLVMGetParam(function, 2));
    LLVMBuildBr(builder, end);
    LLVMPositionBuilderAtEnd(builder, end);
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
}

static LLVMValueRef compare_exchange(struct call *call)
{
    LLVMTypeRef bits = bits_type(call);
    LLVMValueRef expected = LLVMBuildLoad2(call->builder, bits, call->args[1], "");
    LLVMValueRef args[] = {call->args[0],     scope_at(call, 5, DEVICE),    order_at(call, 3),
                           order_at(call, 4), bits_of(call, call->args[2]), expected};
    struct spirv_operation operation = {.op = SpvOpAtomicCompareExchange, .pointee = bits};
    LLVMValueRef old =
        spirv_call(call->writer, operation, call->callee, bits, args, COUNT_OF(args));
    LLVMValueRef matched = LLVMBuildICmp(call->builder, LLVMIntEQ, old, expected, "");
    store_unless(call, matched, old, call->args[1]);
    return matched;
}

static LLVMValueRef update_real(struct call *call, const char *operation)
{
    SpvOp op = SpvOpAtomicFAddEXT;
    LLVMValueRef value = call->args[1];
    if (strcmp(operation, "sub") == 0)
        value = LLVMBuildFNeg(call->builder, value, "");
    else if (strcmp(operation, "add") != 0)
        op = strcmp(operation, "min") == 0 ? SpvOpAtomicFMinEXT : SpvOpAtomicFMaxEXT;
    return emit_with(
        call, (struct spirv_operation){.op = op, .pointee = call->result},
        (LLVMValueRef[]){call->args[0], scope_at(call, 3, DEVICE), order_at(call, 2), value}, 4);
}

static LLVMValueRef lower_c11_atomic(struct call *call)
{
    const char *end = strstr(call->suffix, "_explicit");
    const char *name = arena_strndup(call->writer->arena, call->suffix,
                                     end ? (size_t)(end - call->suffix) : strlen(call->suffix));
    LLVMBuilderRef builder = call->builder;
    if (strcmp(name, "load") == 0)
        return LLVMBuildBitCast(builder, access(call, SpvOpAtomicLoad, NULL, 1), call->result, "");
    if (strcmp(name, "flag_clear") == 0)
        return access(call, SpvOpAtomicStore, word(call, 0), 1);
    if (strcmp(name, "flag_test_and_set") == 0)
        return LLVMBuildICmp(builder, LLVMIntNE,
                             access(call, SpvOpAtomicExchange, word(call, 1), 1), word(call, 0),
                             "");
    if (call->count < 2)
        return NULL;
    if (strcmp(name, "init") == 0)
        return LLVMBuildStore(builder, call->args[1], call->args[0]);
    if (strcmp(name, "store") == 0)
        return access(call, SpvOpAtomicStore, call->args[1], 2);
    if (strncmp(name, "compare_exchange_", strlen("compare_exchange_")) == 0 && call->count >= 3)
        return compare_exchange(call);
    if (strncmp(name, "fetch_", strlen("fetch_")) == 0 &&
        LLVMGetTypeKind(call->result) != LLVMIntegerTypeKind)
        return update_real(call, name + strlen("fetch_"));
    SpvOp op = find_update(name, call->first + strlen(ATOMIC_TYPE));
    return op ? LLVMBuildBitCast(builder, access(call, op, call->args[1], 2), call->result, "")
              : NULL;
}

LLVMValueRef spirv_lower_atomic(struct call *call)
{
    if (LLVMGetTypeKind(LLVMTypeOf(call->args[0])) != LLVMPointerTypeKind)
        return NULL;
    bool is_c11 = strncmp(call->first, ATOMIC_TYPE, strlen(ATOMIC_TYPE)) == 0;
    return is_c11 ? lower_c11_atomic(call) : lower_old_atomic(call);
}
