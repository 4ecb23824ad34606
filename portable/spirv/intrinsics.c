/* The intrinsics that LLVM's SPIR-V back end lacks, or translates badly. */
#include "portable/spirv/writer.h"

#include <spirv/unified1/OpenCL.std.h>
#include <string.h>

static LLVMValueRef reverse_bits(LLVMBuilderRef builder, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = LLVMGetIntTypeWidth(ir_scalar_type(type));
    LLVMValueRef result = ir_int(type, 0);
    for (unsigned i = 0; i < bits; i++) {
        LLVMValueRef bit = LLVMBuildLShr(builder, value, ir_int(type, i), "");
        bit = LLVMBuildAnd(builder, bit, ir_int(type, 1), "");
        bit = LLVMBuildShl(builder, bit, ir_int(type, bits - 1 - i), "");
        result = LLVMBuildOr(builder, result, bit, "");
    }
    return result;
}

static LLVMValueRef call_library(struct spirv_writer *writer, LLVMValueRef call, uint32_t which,
                                 LLVMValueRef *args, unsigned count)
{
    return spirv_call(writer, (struct spirv_operation){.op = SpvOpExtInst, .extended = which},
                      LLVMGetCalledValue(call), LLVMTypeOf(args[0]), args, count);
}

/* The back end would call a function of its own making. */
static LLVMValueRef funnel_shift(struct spirv_writer *writer, LLVMValueRef call, LLVMValueRef *args)
{
    LLVMBuilderRef builder = writer->builder;
    LLVMTypeRef type = LLVMTypeOf(call);
    unsigned bits = LLVMGetIntTypeWidth(ir_scalar_type(type));
    bool leftwards = ir_calls(call, "llvm.fshl");
    if (args[0] == args[1] && bits >= 8 && !(bits & (bits - 1))) {
        args[1] = leftwards ? args[2] : LLVMBuildNeg(builder, args[2], "");
        return call_library(writer, call, OpenCLstd_Rotate, args, 2);
    }
    /* The other half moves in two steps, since one shift by the whole width is undefined. */
    LLVMValueRef amount = LLVMBuildURem(builder, args[2], ir_int(type, bits), "");
    LLVMValueRef rest = LLVMBuildSub(builder, ir_int(type, bits - 1), amount, "");
    LLVMOpcode way = leftwards ? LLVMShl : LLVMLShr, back = leftwards ? LLVMLShr : LLVMShl;
    LLVMValueRef kept = LLVMBuildBinOp(builder, way, args[!leftwards], amount, "");
    LLVMValueRef other = LLVMBuildBinOp(builder, back, args[leftwards], ir_int(type, 1), "");
    return LLVMBuildOr(builder, kept, LLVMBuildBinOp(builder, back, other, rest, ""), "");
}

/* The back end would use ctz, which came with OpenCL 2.0. */
static LLVMValueRef count_trailing_zeros(LLVMBuilderRef builder, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef below = LLVMBuildSub(builder, value, ir_int(type, 1), "");
    below = LLVMBuildAnd(builder, below, LLVMBuildNot(builder, value, ""), "");
    return ir_intrinsic(builder, "llvm.ctpop", &type, 1, &below, 1);
}

static LLVMValueRef compare_three_ways(LLVMBuilderRef builder, LLVMValueRef call,
                                       LLVMValueRef *args)
{
    LLVMIntPredicate above = ir_calls(call, "llvm.scmp") ? LLVMIntSGT : LLVMIntUGT;
    LLVMValueRef sides[2];
    for (unsigned i = 0; i < 2; i++)
        sides[i] = LLVMBuildZExt(builder, LLVMBuildICmp(builder, above, args[i], args[!i], ""),
                                 LLVMTypeOf(call), "");
    return LLVMBuildSub(builder, sides[0], sides[1], "");
}

static LLVMValueRef is_negative(LLVMBuilderRef builder, LLVMValueRef value)
{
    return LLVMBuildICmp(builder, LLVMIntSLT, value, ir_int(LLVMTypeOf(value), 0), "");
}

static LLVMValueRef overflows(struct spirv_writer *writer, LLVMValueRef call, LLVMOpcode op,
                              LLVMValueRef *args, LLVMValueRef result)
{
    LLVMBuilderRef builder = writer->builder;
    LLVMTypeRef type = LLVMTypeOf(result);
    bool is_signed = ir_calls(call, "llvm.s");
    if (op == LLVMMul) {
        uint32_t which = is_signed ? OpenCLstd_SMul_hi : OpenCLstd_UMul_hi;
        LLVMValueRef high = call_library(writer, call, which, args, 2), usual = ir_int(type, 0);
        if (is_signed)
            usual = LLVMBuildSExt(builder, is_negative(builder, result), type, "");
        return LLVMBuildICmp(builder, LLVMIntNE, high, usual, "");
    }
    if (!is_signed)
        return LLVMBuildICmp(builder, LLVMIntULT, op == LLVMAdd ? result : args[0], args[1], "");
    LLVMValueRef changed = LLVMBuildXor(builder, args[0], result, "");
    LLVMValueRef other = LLVMBuildXor(builder, args[1], op == LLVMAdd ? result : args[0], "");
    return is_negative(builder, LLVMBuildAnd(builder, changed, other, ""));
}

static LLVMValueRef with_overflow(struct spirv_writer *writer, LLVMValueRef call,
                                  LLVMValueRef *args)
{
    LLVMOpcode op = strstr(ir_callee_name(call), "add.") ? LLVMAdd : LLVMSub;
    if (strstr(ir_callee_name(call), "mul."))
        op = LLVMMul;
    LLVMValueRef parts[2] = {LLVMBuildBinOp(writer->builder, op, args[0], args[1], "")};
    parts[1] = overflows(writer, call, op, args, parts[0]);
    ir_values users = ir_users(writer->arena, call);
    for (unsigned i = 0; i < users.count; i++)
        if (LLVMIsAExtractValueInst(users.items[i]))
            LLVMReplaceAllUsesWith(users.items[i], parts[*LLVMGetIndices(users.items[i])]);
    LLVMValueRef pair = LLVMGetPoison(LLVMTypeOf(call));
    for (unsigned i = 0; i < 2; i++)
        pair = LLVMBuildInsertValue(writer->builder, pair, parts[i], i, "");
    return pair;
}

/* Copies the bytes downwards if the target lies above the source. */
static void define_move(LLVMValueRef function)
{
    LLVMContextRef context = ir_context(function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMBasicBlockRef blocks[4];
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        blocks[i] = LLVMAppendBasicBlockInContext(context, function, "");
    LLVMBasicBlockRef entry = blocks[0], test = blocks[1], copy = blocks[2], end = blocks[3];
    LLVMValueRef to = LLVMGetParam(function, 0), from = LLVMGetParam(function, 1);
    LLVMValueRef size = LLVMGetParam(function, 2), one = ir_int(LLVMTypeOf(size), 1);

    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMValueRef downwards = LLVMBuildICmp(builder, LLVMIntUGT, to, from, "");
    LLVMBuildBr(builder, test);
    LLVMPositionBuilderAtEnd(builder, test);
    LLVMValueRef done = LLVMBuildPhi(builder, LLVMTypeOf(size), "");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, done, size, ""), copy, end);
    LLVMPositionBuilderAtEnd(builder, copy);
    LLVMValueRef next = LLVMBuildAdd(builder, done, one, "");
    LLVMValueRef at =
        LLVMBuildSelect(builder, downwards, LLVMBuildSub(builder, size, next, ""), done, "");
    LLVMValueRef byte = LLVMBuildLoad2(builder, LLVMInt8TypeInContext(context),
                                       ir_byte_offset(builder, from, at), "");
    LLVMBuildStore(builder, byte, ir_byte_offset(builder, to, at));
    LLVMBuildBr(builder, test);
    LLVMAddIncoming(done, (LLVMValueRef[]){ir_int(LLVMTypeOf(size), 0), next},
                    (LLVMBasicBlockRef[]){entry, copy}, 2);
    LLVMPositionBuilderAtEnd(builder, end);
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
}

/* The back end would copy with no regard for the overlap. */
static LLVMValueRef move_memory(struct spirv_writer *writer, LLVMValueRef call, LLVMValueRef *args)
{
    const char *name = arena_format(writer->arena, "ioc.%s", ir_callee_name(call));
    LLVMValueRef function = LLVMGetNamedFunction(writer->module, name);
    if (!function) {
        LLVMTypeRef params[] = {LLVMTypeOf(args[0]), LLVMTypeOf(args[1]), LLVMTypeOf(args[2])};
        function = LLVMAddFunction(writer->module, name,
                                   LLVMFunctionType(LLVMTypeOf(call), params, 3, false));
        LLVMSetLinkage(function, LLVMInternalLinkage);
        define_move(function);
    }
    return ir_call(writer->builder, function, args, 3);
}

LLVMValueRef spirv_lower_intrinsic(struct spirv_writer *writer, LLVMValueRef call)
{
    LLVMValueRef args[3] = {0};
    for (unsigned i = 0; i < COUNT_OF(args) && i < LLVMGetNumArgOperands(call); i++)
        args[i] = LLVMGetOperand(call, i);
    /* The back end would choose fma, which is very slow on a device that has to emulate it. */
    if (ir_calls(call, "llvm.fmuladd."))
        return call_library(writer, call, OpenCLstd_Mad, args, 3);
    if (ir_calls(call, "llvm.memmove.") && LLVMTypeOf(args[0]) == LLVMTypeOf(args[1]))
        return move_memory(writer, call, args);
    if (ir_calls(call, "llvm.cttz."))
        return count_trailing_zeros(writer->builder, args[0]);
    if (ir_calls(call, "llvm.bitreverse."))
        return reverse_bits(writer->builder, args[0]);
    if (ir_calls(call, "llvm.fshl.") || ir_calls(call, "llvm.fshr."))
        return funnel_shift(writer, call, args);
    if (ir_calls(call, "llvm.scmp.") || ir_calls(call, "llvm.ucmp."))
        return compare_three_ways(writer->builder, call, args);
    if (ir_calls(call, "llvm.") && strstr(ir_callee_name(call), ".with.overflow."))
        return with_overflow(writer, call, args);
    return NULL;
}
