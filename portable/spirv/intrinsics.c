/* The intrinsics that LLVM's SPIR-V back end lacks, or translates badly. */
#include "portable/integers.h"
#include "portable/spirv/writer.h"

#include <spirv/unified1/OpenCL.std.h>

static LLVMValueRef call_library(struct spirv_writer *writer, LLVMValueRef call, uint32_t which,
                                 LLVMValueRef *args, unsigned count)
{
    return spirv_call(writer, (struct spirv_operation){.op = SpvOpExtInst, .extended = which},
                      LLVMGetCalledValue(call), LLVMTypeOf(args[0]), args, count);
}

static bool is_rotation(LLVMValueRef call, LLVMValueRef *args)
{
    if (!ir_calls(call, "llvm.fshl.") && !ir_calls(call, "llvm.fshr."))
        return false;
    unsigned bits = LLVMGetIntTypeWidth(ir_scalar_type(LLVMTypeOf(call)));
    return args[0] == args[1] && bits >= 8 && !(bits & (bits - 1));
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
    if (is_rotation(call, args)) {
        args[1] =
            ir_calls(call, "llvm.fshl.") ? args[2] : LLVMBuildNeg(writer->builder, args[2], "");
        return call_library(writer, call, OpenCLstd_Rotate, args, 2);
    }
    if (portable_is_checked_product(call)) {
        uint32_t which = ir_calls(call, "llvm.s") ? OpenCLstd_SMul_hi : OpenCLstd_UMul_hi;
        return portable_check_product(writer->builder, call,
                                      call_library(writer, call, which, args, 2));
    }
    /* For ctz the back end would need OpenCL 2.0, and for shifts it would call functions of its
     * own. */
    return portable_expand_integers(writer->builder, call);
}
