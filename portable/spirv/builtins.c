/* The built-ins that LLVM's back end lacks or mistranslates. It does the others itself.
 *
 * It takes a conversion's signedness from the wrong type, loads vloada_half3 unaligned, leaves half
 * of the atomics and all of the fences as calls, and gives the other atomics too narrow a scope.
 */
#include "ir/mangle.h"
#include "portable/spirv/call.h"

#include <spirv/unified1/OpenCL.std.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_vector(const char *type)
{
    return text_starts_with(type, "Dv") ? type + strspn(type, "Dv0123456789_") : type;
}

static bool first_is_unsigned(const struct call *call)
{
    char code = *skip_vector(call->first);
    return code && strchr("htjm", code);
}

static LLVMTypeRef first_type(const struct call *call)
{
    const char *code = skip_vector(call->first);
    LLVMTypeRef type = LLVMHalfTypeInContext(call->context);
    static const struct {
        const char *codes;
        unsigned bits;
    } integers[] = {{"ach", 8}, {"st", 16}, {"ij", 32}, {"lm", 64}};
    for (size_t i = 0; i < COUNT_OF(integers); i++)
        if (*code && strchr(integers[i].codes, *code))
            type = LLVMIntTypeInContext(call->context, integers[i].bits);
    if (*code == 'f')
        type = LLVMFloatTypeInContext(call->context);
    if (*code == 'd')
        type = LLVMDoubleTypeInContext(call->context);
    unsigned lanes = code == call->first ? 0 : (unsigned)strtoul(call->first + 2, NULL, 10);
    return lanes ? LLVMVectorType(type, lanes) : type;
}

static bool is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

static bool is_integer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(ir_scalar_type(type)) == LLVMIntegerTypeKind;
}

static LLVMValueRef emit(struct call *call, struct spirv_operation operation)
{
    return emit_with(call, operation, call->args, call->count);
}

static bool find_rounding(const char *suffix, SpvFPRoundingMode *mode)
{
    static const char *const names[] = {[SpvFPRoundingModeRTE] = "_rte",
                                        [SpvFPRoundingModeRTZ] = "_rtz",
                                        [SpvFPRoundingModeRTP] = "_rtp",
                                        [SpvFPRoundingModeRTN] = "_rtn"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strstr(suffix, names[i])) {
            *mode = (SpvFPRoundingMode)i;
            return true;
        }
    }
    return false;
}

static LLVMValueRef convert_integer(struct call *call, bool to_signed, bool saturates)
{
    LLVMValueRef value = call->args[0];
    LLVMTypeRef type = LLVMTypeOf(value);
    bool from_signed = !first_is_unsigned(call);
    unsigned from_bits = LLVMGetIntTypeWidth(ir_scalar_type(type)) - from_signed;
    unsigned to_bits = LLVMGetIntTypeWidth(ir_scalar_type(call->result)) - to_signed;
    int64_t most = to_bits < from_bits ? (int64_t)(UINT64_MAX >> (64 - to_bits)) : 0;
    if (saturates && from_signed && (most || !to_signed))
        value = ir_binary_intrinsic(call->builder, "llvm.smax", value,
                                    ir_int(type, to_signed ? -most - 1 : 0));
    if (saturates && most)
        value = ir_binary_intrinsic(call->builder, from_signed ? "llvm.smin" : "llvm.umin", value,
                                    ir_int(type, most));
    return LLVMBuildIntCast2(call->builder, value, call->result, from_signed, "");
}

static LLVMValueRef lower_conversion(struct call *call)
{
    LLVMTypeRef from = LLVMTypeOf(call->args[0]);
    bool to_signed = call->suffix[0] != 'u', saturates = strstr(call->suffix, "_sat") != NULL;
    if (is_integer(from) && is_integer(call->result))
        return convert_integer(call, to_signed, saturates);
    if (from == call->result)
        return call->args[0];
    struct spirv_operation operation = {.op = SpvOpFConvert, .saturates = saturates};
    operation.has_rounding = find_rounding(call->suffix, &operation.rounding);
    if (is_integer(from))
        operation.op = first_is_unsigned(call) ? SpvOpConvertUToF : SpvOpConvertSToF;
    else if (is_integer(call->result))
        operation.op = to_signed ? SpvOpConvertFToS : SpvOpConvertFToU;
    return emit(call, operation);
}

static LLVMValueRef lower_load(struct call *call)
{
    struct spirv_operation operation = {.op = SpvOpExtInst,
                                        .extended = OpenCLstd_Vload_half,
                                        .pointee = LLVMHalfTypeInContext(call->context),
                                        .has_literal = is_vector(call->result)};
    if (operation.has_literal) {
        operation.literal = LLVMGetVectorSize(call->result);
        operation.extended = *call->suffix == 'a' ? OpenCLstd_Vloada_halfn : OpenCLstd_Vload_halfn;
    }
    if (!strstr(call->suffix, "_half")) {
        operation.extended = OpenCLstd_Vloadn;
        operation.pointee = ir_scalar_type(call->result);
    }
    return emit(call, operation);
}

static LLVMValueRef lower_store(struct call *call)
{
    LLVMTypeRef data = LLVMTypeOf(call->args[0]);
    SpvFPRoundingMode mode = SpvFPRoundingModeRTE;
    bool rounds = find_rounding(call->suffix, &mode);
    struct spirv_operation operation = {.op = SpvOpExtInst,
                                        .pointee = LLVMHalfTypeInContext(call->context),
                                        .has_literal = rounds,
                                        .literal = mode};
    if (!strstr(call->suffix, "_half")) {
        operation.extended = OpenCLstd_Vstoren;
        operation.pointee = ir_scalar_type(data);
    } else if (!is_vector(data)) {
        operation.extended = rounds ? OpenCLstd_Vstore_half_r : OpenCLstd_Vstore_half;
    } else if (*call->suffix == 'a') {
        operation.extended = rounds ? OpenCLstd_Vstorea_halfn_r : OpenCLstd_Vstorea_halfn;
    } else {
        operation.extended = rounds ? OpenCLstd_Vstore_halfn_r : OpenCLstd_Vstore_halfn;
    }
    return emit(call, operation);
}

static LLVMValueRef lower_copy(struct call *call)
{
    LLVMValueRef *args = call->args;
    LLVMValueRef stride = call->count == 5 ? args[3] : ir_int(LLVMTypeOf(args[2]), 1);
    return emit_with(
        call, (struct spirv_operation){.op = SpvOpGroupAsyncCopy, .pointee = first_type(call)},
        (LLVMValueRef[]){word(call, SpvScopeWorkgroup), args[0], args[1], args[2], stride,
                         args[call->count - 1]},
        6);
}

static LLVMValueRef lower_wait(struct call *call)
{
    /* Clang casts the list to a generic pointer, which an OpenCL 1.2 device does not have. */
    LLVMValueRef list = call->args[1];
    if (LLVMIsAAddrSpaceCastInst(list))
        list = LLVMGetOperand(list, 0);
    LLVMTypeRef event = LLVMTargetExtTypeInContext(call->context, "spirv.Event", NULL, 0, NULL, 0);
    return emit_with(call, (struct spirv_operation){.op = SpvOpGroupWaitEvents, .pointee = event},
                     (LLVMValueRef[]){word(call, SpvScopeWorkgroup), call->args[0], list}, 3);
}

static LLVMValueRef test_signs(struct call *call, LLVMOpcode combine)
{
    LLVMValueRef value = call->args[0];
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!is_integer(type))
        return NULL;
    for (unsigned i = 0; is_vector(type) && i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef lane =
            LLVMBuildExtractElement(call->builder, call->args[0], word(call, i), "");
        value = i ? LLVMBuildBinOp(call->builder, combine, value, lane, "") : lane;
    }
    value = LLVMBuildICmp(call->builder, LLVMIntSLT, value, ir_int(LLVMTypeOf(value), 0), "");
    return LLVMBuildZExt(call->builder, value, call->result, "");
}

static LLVMValueRef lower_any(struct call *call)
{
    return test_signs(call, LLVMOr);
}

static LLVMValueRef lower_all(struct call *call)
{
    return test_signs(call, LLVMAnd);
}

static LLVMValueRef lower_ldexp(struct call *call)
{
    if (is_vector(call->result) && !is_vector(LLVMTypeOf(call->args[1])))
        call->args[1] = ir_splat(call->builder, call->args[1], LLVMGetVectorSize(call->result));
    return emit(call, (struct spirv_operation){.op = SpvOpExtInst, .extended = OpenCLstd_Ldexp});
}

/* SPIR-V counts formats and orders from 0, and OpenCL C from CLK_SNORM_INT8 and CLK_R. */
static LLVMValueRef lower_channel(struct call *call)
{
    bool is_order = strcmp(call->suffix, "order") == 0;
    SpvOp op = is_order ? SpvOpImageQueryOrder : SpvOpImageQueryFormat;
    return LLVMBuildAdd(call->builder, emit(call, (struct spirv_operation){.op = op}),
                        word(call, is_order ? 0x10B0 : 0x10D0), "");
}

static LLVMValueRef call_builtin(struct call *call, LLVMValueRef function)
{
    LLVMValueRef result = ir_call(call->builder, function, call->args, call->count);
    LLVMSetInstructionCallConv(result, LLVMGetFunctionCallConv(function));
    return result;
}

/* The last component for a 3D image must be 0. */
static LLVMValueRef lower_dimensions(struct call *call)
{
    if (!is_vector(call->result) || LLVMGetVectorSize(call->result) != 4)
        return NULL;
    LLVMValueRef size = call_builtin(call, call->callee);
    return LLVMBuildInsertElement(call->builder, size, word(call, 0), word(call, 3), "");
}

static LLVMValueRef lower_half_read(struct call *call)
{
    LLVMModuleRef module = call->writer->module;
    char *name = arena_strdup(call->writer->arena, ir_name(call->callee));
    name[strlen("_Z11read_image")] = 'f';
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function) {
        LLVMTypeRef params[MOST_ARGS];
        LLVMGetParamTypes(LLVMGlobalGetValueType(call->callee), params);
        LLVMTypeRef texel = ir_like(call->result, LLVMFloatTypeInContext(call->context));
        function =
            LLVMAddFunction(module, name, LLVMFunctionType(texel, params, call->count, false));
        LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(call->callee));
    }
    return LLVMBuildFPTrunc(call->builder, call_builtin(call, function), call->result, "");
}

static LLVMValueRef lower_space_cast(struct call *call)
{
    static const SpvStorageClass classes[] = {[IR_PRIVATE] = SpvStorageClassFunction,
                                              [IR_GLOBAL] = SpvStorageClassCrossWorkgroup,
                                              [IR_LOCAL] = SpvStorageClassWorkgroup};
    if (LLVMGetTypeKind(call->result) != LLVMPointerTypeKind ||
        LLVMGetPointerAddressSpace(call->result) >= COUNT_OF(classes))
        return NULL;
    return emit(call, (struct spirv_operation){
                          .op = SpvOpGenericCastToPtrExplicit,
                          .pointee = LLVMInt8TypeInContext(call->context),
                          .has_literal = true,
                          .literal = classes[LLVMGetPointerAddressSpace(call->result)]});
}

/* SPIR-V's bits for local and global memory are OpenCL C's fence flags, a byte higher. */
static LLVMValueRef lower_get_fence(struct call *call)
{
    LLVMValueRef bits = emit(call, (struct spirv_operation){.op = SpvOpGenericPtrMemSemantics});
    return LLVMBuildLShr(call->builder, bits, word(call, 8), "");
}

/* In a module that was read, one of these names may have a number after it. */
static LLVMValueRef lower_pipe_query(struct call *call)
{
    bool is_most = text_starts_with(call->suffix, "max");
    return emit(call, (struct spirv_operation){.op = is_most ? SpvOpGetMaxPipePackets
                                                             : SpvOpGetNumPipePackets});
}

/* The back end takes only 1 to be true. */
static LLVMValueRef vote(struct call *call, SpvScope scope)
{
    bool is_all = strcmp(call->suffix, "all") == 0;
    if (!is_all && strcmp(call->suffix, "any") != 0)
        return NULL;
    LLVMValueRef args[] = {word(call, scope), LLVMBuildIsNotNull(call->builder, call->args[0], "")};
    struct spirv_operation operation = {.op = is_all ? SpvOpGroupAll : SpvOpGroupAny};
    LLVMValueRef holds =
        spirv_call(call->writer, operation, call->callee, LLVMTypeOf(args[1]), args, 2);
    return LLVMBuildZExt(call->builder, holds, call->result, "");
}

static LLVMValueRef lower_work_group_vote(struct call *call)
{
    return vote(call, SpvScopeWorkgroup);
}

static LLVMValueRef lower_sub_group_vote(struct call *call)
{
    return vote(call, SpvScopeSubgroup);
}

static const struct rule {
    const char *name;
    bool is_prefix;
    unsigned fewest_args, most_args;
    LLVMValueRef (*lower)(struct call *call); /* returns NULL to leave the call alone */
} rules[] = {
    {"convert_", true, 1, 1, lower_conversion},
    {"atomic_work_item_fence", false, 3, 3, spirv_lower_fence},
    {"atomic_", true, 1, 6, spirv_lower_atomic},
    {"atom_", true, 1, 3, spirv_lower_atomic},
    {"barrier", false, 1, 1, spirv_lower_barrier},
    {"work_group_barrier", false, 1, 2, spirv_lower_barrier},
    {"sub_group_barrier", false, 1, 2, spirv_lower_sub_group_barrier},
    {"mem_fence", false, 1, 1, spirv_lower_fence},
    {"read_mem_fence", false, 1, 1, spirv_lower_fence},
    {"write_mem_fence", false, 1, 1, spirv_lower_fence},
    {"work_group_", true, 1, 1, lower_work_group_vote},
    {"sub_group_rotate", false, 2, 2, spirv_lower_rotation},
    {"sub_group_clustered_rotate", false, 3, 3, spirv_lower_rotation},
    {"bitfield_", true, 3, 4, spirv_lower_bit_field},
    {"bit_reverse", false, 1, 1, spirv_lower_bit_reversal},
    {"dot", true, 2, 3, spirv_lower_dot},
    {"sub_group_", true, 1, 1, lower_sub_group_vote},
    {"__to_", true, 1, 1, lower_space_cast},
    {"__get_pipe_", true, 3, 3, lower_pipe_query},
    {"get_fence", false, 1, 1, lower_get_fence},
    {"vload", true, 2, 2, lower_load},
    {"vstore", true, 3, 3, lower_store},
    {"async_work_group_copy", false, 4, 4, lower_copy},
    {"async_work_group_strided_copy", false, 5, 5, lower_copy},
    {"wait_group_events", false, 2, 2, lower_wait},
    {"any", false, 1, 1, lower_any},
    {"all", false, 1, 1, lower_all},
    {"ldexp", false, 2, 2, lower_ldexp},
    {"get_image_channel_", true, 1, 1, lower_channel},
    {"read_imageh", false, 2, 3, lower_half_read},
    {"get_image_dim", false, 1, 1, lower_dimensions},
};

static const struct rule *find_rule(const char *name, unsigned count)
{
    for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
        if ((rule->is_prefix ? text_starts_with(name, rule->name)
                             : strcmp(name, rule->name) == 0) &&
            count >= rule->fewest_args && count <= rule->most_args)
            return rule;
    return NULL;
}

static const char *first_parameter(const char *mangled, const char *name)
{
    const char *type = strstr(mangled, name) + strlen(name);
    type += *type == 'P';
    if (text_starts_with(type, "U3AS") && type[4])
        type += strlen("U3AS1");
    return type + strspn(type, "VK");
}

static void lower_calls(struct spirv_writer *writer, LLVMValueRef callee)
{
    const char *name = ir_unmangled_name(writer->arena, ir_name(callee));
    const struct rule *rule = find_rule(name, LLVMCountParams(callee));
    if (!rule)
        return;
    ir_values users = ir_users(writer->arena, callee);
    for (unsigned i = 0; i < users.count; i++) {
        LLVMValueRef user = users.items[i];
        if (!LLVMIsACallInst(user) || LLVMGetNumArgOperands(user) != LLVMCountParams(callee))
            continue;
        struct call call = {.writer = writer,
                            .builder = writer->builder,
                            .context = ir_context(callee),
                            .callee = callee,
                            .count = LLVMCountParams(callee),
                            .result = LLVMTypeOf(user),
                            .suffix = name + strlen(rule->name),
                            .first = first_parameter(ir_name(callee), name)};
        for (unsigned k = 0; k < call.count; k++)
            call.args[k] = LLVMGetOperand(user, k);
        ir_position_before(writer->builder, user);
        LLVMValueRef replacement = rule->lower(&call);
        if (replacement)
            ir_replace(user, replacement);
    }
}

void spirv_lower_builtins(struct spirv_writer *writer)
{
    IR_EACH_FUNCTION (function, writer->module)
        if (LLVMIsDeclaration(function) &&
            (ir_name_starts_with(function, "_Z") || ir_name_starts_with(function, "__")))
            lower_calls(writer, function);
}
