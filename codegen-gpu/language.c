#include "codegen-gpu/language.h"

#include "builtins/link.h"
#include "ir/metadata.h"
#include "ir/sites.h"

#include <string.h>

enum {
    MOST_SUB_GROUPS = 32
};

static void replace_calls(LLVMValueRef function, LLVMValueRef value, struct arena *arena)
{
    ir_values calls = ir_users(arena, function);
    for (unsigned i = 0; i < calls.count; i++)
        ir_replace(calls.items[i], value);
}

void gpu_check_sub_group_sizes(LLVMModuleRef module, unsigned lanes, struct arena *arena,
                               struct diag *diag)
{
    bool can_tell = false;
    IR_EACH_FUNCTION (function, module)
        can_tell |= LLVMIsDeclaration(function) && strstr(ir_name(function), "sub_group");
    IR_EACH_FUNCTION (function, module) {
        LLVMValueRef size =
            ir_metadata_operand(ir_function_metadata(function, "intel_reqd_sub_group_size"), 0);
        int64_t wanted;
        if (can_tell && size && ir_constant_int(size, &wanted) && wanted != lanes)
            diag_error(diag, ir_kernel_location(arena, module, ir_name(function)),
                       "kernel '%s' requires sub-groups of %d work-items, but this GPU's have %u",
                       ir_name(function), (int)wanted, lanes);
    }
}

void gpu_answer_query(LLVMModuleRef module, const char *query, int64_t answer, struct arena *arena)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, query);
    if (function)
        replace_calls(function, ir_int(LLVMGetReturnType(LLVMGlobalGetValueType(function)), answer),
                      arena);
}

static void add_group_words(LLVMModuleRef module, struct arena *arena)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, "__ioc_group_words");
    if (!function)
        return;
    LLVMTypeRef type =
        LLVMArrayType2(LLVMInt64TypeInContext(ir_context(function)), MOST_SUB_GROUPS);
    LLVMValueRef words = LLVMAddGlobalInAddressSpace(module, type, "$group_words", IR_LOCAL);
    LLVMSetInitializer(words, LLVMGetUndef(type));
    LLVMSetLinkage(words, LLVMInternalLinkage);
    LLVMSetAlignment(words, sizeof(int64_t));
    replace_calls(function, words, arena);
}

/* read_imageh becomes read_imagef and a conversion, and likewise write_imageh. */
static void widen_pixels(LLVMBuilderRef builder, LLVMValueRef call, struct arena *arena)
{
    enum {
        MOST_ARGS = 3
    };
    LLVMValueRef old = LLVMGetCalledValue(call), args[MOST_ARGS];
    unsigned count = LLVMGetNumArgOperands(call);
    char *name = arena_strdup(arena, ir_name(old)), *half = strstr(name, "Dv4_Dh");
    bool writes = LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind;
    if (count > MOST_ARGS || writes != (half != NULL))
        return;
    strstr(name, "_imageh")[strlen("_image")] = 'f';
    if (writes)
        memcpy(half, "Dv4_f", sizeof "Dv4_f");

    LLVMTypeRef pixel = LLVMVectorType(LLVMFloatTypeInContext(ir_context(call)), 4),
                types[MOST_ARGS];
    ir_position_before(builder, call);
    for (unsigned i = 0; i < count; i++) {
        args[i] = LLVMGetOperand(call, i);
        if (writes && i == count - 1)
            args[i] = LLVMBuildFPExt(builder, args[i], pixel, "");
        types[i] = LLVMTypeOf(args[i]);
    }
    LLVMModuleRef module = LLVMGetGlobalParent(old);
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function) {
        function = LLVMAddFunction(
            module, name, LLVMFunctionType(writes ? LLVMTypeOf(call) : pixel, types, count, false));
        LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(old));
    }
    LLVMValueRef wide = ir_call(builder, function, args, count);
    LLVMSetInstructionCallConv(wide, LLVMGetFunctionCallConv(function));
    ir_replace(call, writes ? wide : LLVMBuildFPTrunc(builder, wide, LLVMTypeOf(call), ""));
}

static void widen_half_images(LLVMModuleRef module, struct arena *arena)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    IR_EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function) || !(ir_name_starts_with(function, "_Z11read_imageh") ||
                                              ir_name_starts_with(function, "_Z12write_imageh")))
            continue;
        ir_values calls = ir_users(arena, function);
        for (unsigned i = 0; i < calls.count; i++)
            widen_pixels(builder, calls.items[i], arena);
    }
    LLVMDisposeBuilder(builder);
}

bool gpu_link_portable_builtins(LLVMModuleRef module, struct arena *arena, struct diag *diag)
{
    widen_half_images(module, arena);
    if (!ir_link_builtins_with_collectives(module, diag))
        return false;
    add_group_words(module, arena);
    gpu_answer_query(module, "__ioc_orders_by_fences", true, arena);
    return true;
}

bool gpu_relax_atomic(LLVMValueRef instruction, const char *scope)
{
    if (!ir_address_of(instruction))
        return false;
    if (LLVMIsAAtomicCmpXchgInst(instruction)) {
        LLVMSetCmpXchgSuccessOrdering(instruction, LLVMAtomicOrderingMonotonic);
        LLVMSetCmpXchgFailureOrdering(instruction, LLVMAtomicOrderingMonotonic);
    } else if (LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic) {
        LLVMSetOrdering(instruction, LLVMAtomicOrderingMonotonic);
    } else {
        return false;
    }
    LLVMSetAtomicSyncScopeID(instruction,
                             LLVMGetSyncScopeID(ir_context(instruction), scope, strlen(scope)));
    return true;
}
