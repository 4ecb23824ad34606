#include "portable/spir/legalise.h"

#include "ir/signature.h"
#include "portable/integers.h"

#include <string.h>

enum {
    LARGEST_FILL_PATTERN = 1024 /* bytes; constant memory is scarce */
};

/* Intrinsics for which OpenCL C has a built-in that takes their first `count` operands. */
static const struct equivalent {
    const char *prefix, *builtin;
    unsigned count;
    bool is_signed;
} equivalents[] = {
    {"llvm.fabs.", "fabs", 1, true},        {"llvm.sqrt.", "sqrt", 1, true},
    {"llvm.floor.", "floor", 1, true},      {"llvm.ceil.", "ceil", 1, true},
    {"llvm.trunc.", "trunc", 1, true},      {"llvm.round.", "round", 1, true},
    {"llvm.rint.", "rint", 1, true},        {"llvm.nearbyint.", "rint", 1, true},
    {"llvm.roundeven.", "rint", 1, true},   {"llvm.sin.", "sin", 1, true},
    {"llvm.cos.", "cos", 1, true},          {"llvm.exp.", "exp", 1, true},
    {"llvm.exp2.", "exp2", 1, true},        {"llvm.log.", "log", 1, true},
    {"llvm.log2.", "log2", 1, true},        {"llvm.log10.", "log10", 1, true},
    {"llvm.pow.", "pow", 2, true},          {"llvm.copysign.", "copysign", 2, true},
    {"llvm.minnum.", "fmin", 2, true},      {"llvm.maxnum.", "fmax", 2, true},
    {"llvm.fma.", "fma", 3, true},          {"llvm.abs.", "abs", 1, true},
    {"llvm.smin.", "min", 2, true},         {"llvm.smax.", "max", 2, true},
    {"llvm.umin.", "min", 2, false},        {"llvm.umax.", "max", 2, false},
    {"llvm.sadd.sat.", "add_sat", 2, true}, {"llvm.uadd.sat.", "add_sat", 2, false},
    {"llvm.ssub.sat.", "sub_sat", 2, true}, {"llvm.usub.sat.", "sub_sat", 2, false},
    {"llvm.ctlz.", "clz", 1, false},        {"llvm.ctpop.", "popcount", 1, false},
};

static LLVMModuleRef module_of(LLVMValueRef instruction)
{
    return LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)));
}

static LLVMValueRef call_builtin(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef call,
                                 const struct equivalent *equivalent)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, 0)), types[] = {type, type, type};
    struct ir_parameter parameter = ir_number_parameter(type, equivalent->is_signed);
    if (!parameter.code)
        return NULL;
    struct ir_signature signature = {.name = equivalent->builtin};
    LLVMValueRef args[COUNT_OF(types)];
    for (unsigned i = 0; i < equivalent->count; i++) {
        LIST_PUSH(arena, signature.parameters, parameter);
        args[i] = LLVMGetOperand(call, i);
    }
    const char *name = ir_mangle_signature(arena, &signature, IR_MANGLING_CLANG);
    LLVMValueRef function = LLVMGetNamedFunction(module_of(call), name);
    if (!function) {
        function = LLVMAddFunction(module_of(call), name,
                                   LLVMFunctionType(type, types, equivalent->count, false));
        ir_add_attribute(function, IR_FUNCTION, "memory", 0);
    }
    return ir_call(builder, function, args, equivalent->count);
}

/* Defines `void name(pointer, byte, size)`, which fills memory in a loop. */
static LLVMValueRef define_fill(LLVMModuleRef module, const char *name, LLVMTypeRef types[3])
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef function = LLVMAddFunction(
        module, name, LLVMFunctionType(LLVMVoidTypeInContext(context), types, 3, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(context, function, "entry");
    LLVMBasicBlockRef test = LLVMAppendBasicBlockInContext(context, function, "test");
    LLVMBasicBlockRef body = LLVMAppendBasicBlockInContext(context, function, "body");
    LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(context, function, "done");

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMBuildBr(builder, test);
    LLVMPositionBuilderAtEnd(builder, test);
    LLVMValueRef index = LLVMBuildPhi(builder, types[2], "index");
    LLVMBuildCondBr(builder,
                    LLVMBuildICmp(builder, LLVMIntULT, index, LLVMGetParam(function, 2), ""), body,
                    done);
    LLVMPositionBuilderAtEnd(builder, body);
    LLVMBuildStore(builder, LLVMGetParam(function, 1),
                   ir_byte_offset(builder, LLVMGetParam(function, 0), index));
    LLVMValueRef values[] = {ir_int(types[2], 0),
                             LLVMBuildAdd(builder, index, ir_int(types[2], 1), "")};
    LLVMAddIncoming(index, values, (LLVMBasicBlockRef[]){entry, body}, 2);
    LLVMBuildBr(builder, test);
    LLVMPositionBuilderAtEnd(builder, done);
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
    return function;
}

static LLVMValueRef fill_pattern(struct arena *arena, LLVMModuleRef module, uint8_t byte,
                                 size_t size)
{
    const char *name = arena_format(arena, "fill.%u.%zu", byte, size);
    LLVMValueRef pattern = LLVMGetNamedGlobal(module, name);
    if (pattern)
        return pattern;
    char *bytes = memset(ARENA_NEW(arena, char, size), byte, size);
    LLVMValueRef value = LLVMConstStringInContext2(LLVMGetModuleContext(module), bytes, size, true);
    pattern = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(value), name, IR_CONSTANT);
    LLVMSetInitializer(pattern, value);
    LLVMSetGlobalConstant(pattern, true);
    LLVMSetLinkage(pattern, LLVMInternalLinkage);
    LLVMSetAlignment(pattern, 1);
    return pattern;
}

/* A copy is better than a loop, because optimisers see through it. */
static void expand_memset(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef call)
{
    LLVMModuleRef module = module_of(call);
    LLVMValueRef args[3];
    LLVMTypeRef types[3];
    for (unsigned i = 0; i < 3; i++) {
        args[i] = LLVMGetOperand(call, i);
        types[i] = LLVMTypeOf(args[i]);
    }
    int64_t byte = 0, size = 0;
    if (ir_constant_int(args[1], &byte) && ir_constant_int(args[2], &size) && size > 0 &&
        size <= LARGEST_FILL_PATTERN) {
        LLVMBuildMemCpy(builder, args[0], 1,
                        fill_pattern(arena, module, (uint8_t)byte, (size_t)size), 1, args[2]);
        return;
    }
    const char *name = arena_format(arena, "fill%s", ir_callee_name(call) + strlen("llvm.memset"));
    LLVMValueRef fill = LLVMGetNamedFunction(module, name);
    ir_call(builder, fill ? fill : define_fill(module, name, types), args, 3);
}

/* Returns the replacement for a call that has a result, or NULL to leave it. */
static LLVMValueRef expand_call(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef call)
{
    if (ir_calls(call, "llvm.fmuladd.")) {
        LLVMValueRef product =
            LLVMBuildFMul(builder, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), "");
        return LLVMBuildFAdd(builder, product, LLVMGetOperand(call, 2), "");
    }
    for (size_t i = 0; i < COUNT_OF(equivalents); i++)
        if (ir_calls(call, equivalents[i].prefix))
            return call_builtin(arena, builder, call, &equivalents[i]);
    if (portable_is_checked_product(call)) {
        struct equivalent product = {
            .builtin = "mul_hi", .count = 2, .is_signed = ir_calls(call, "llvm.s")};
        LLVMValueRef high = call_builtin(arena, builder, call, &product);
        return high ? portable_check_product(builder, call, high) : NULL;
    }
    LLVMValueRef plain = portable_expand_integers(builder, call);
    if (!plain || !ir_calls(plain, "llvm.ctpop."))
        return plain;
    LLVMValueRef builtin = expand_call(arena, builder, plain);
    if (builtin)
        ir_replace(plain, builtin);
    return builtin;
}

/* Returns the replacement for `instruction`, or NULL if it needs none. */
static LLVMValueRef expand(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMContextRef context = ir_context(instruction);
    switch (ir_opcode(instruction)) {
    case LLVMFreeze:
        return LLVMGetOperand(instruction, 0);
    case LLVMFNeg:
        return LLVMBuildFSub(builder, ir_real(type, -0.0), LLVMGetOperand(instruction, 0), "");
    case LLVMPtrToAddr:
        return LLVMBuildPtrToInt(builder, LLVMGetOperand(instruction, 0), type, "");
    case LLVMAddrSpaceCast: {
        LLVMTypeRef address =
            LLVMIntPtrTypeInContext(context, LLVMGetModuleDataLayout(module_of(instruction)));
        LLVMValueRef bits =
            LLVMBuildPtrToInt(builder, LLVMGetOperand(instruction, 0), ir_like(type, address), "");
        return LLVMBuildIntToPtr(builder, bits, type, "");
    }
    case LLVMExtractElement:
    case LLVMInsertElement: {
        /* The index had to be an i32. */
        unsigned last = (unsigned)LLVMGetNumOperands(instruction) - 1;
        LLVMSetOperand(instruction, last,
                       LLVMBuildIntCast2(builder, LLVMGetOperand(instruction, last),
                                         LLVMInt32TypeInContext(context), false, ""));
        return NULL;
    }
    case LLVMCall:
        return expand_call(arena, builder, instruction);
    default:
        return NULL;
    }
}

void spir_legalise(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef function)
{
    ir_values instructions = ir_instructions(arena, function);
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        ir_position_before(builder, instruction);
        bool is_memset = ir_calls(instruction, "llvm.memset.p");
        if (is_memset)
            expand_memset(arena, builder, instruction);
        if (is_memset || ir_is_hint(instruction)) {
            LLVMInstructionEraseFromParent(instruction);
            continue;
        }
        LLVMValueRef replacement = expand(arena, builder, instruction);
        if (replacement)
            ir_replace(instruction, replacement);
    }
}
