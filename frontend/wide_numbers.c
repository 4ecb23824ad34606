/* Lower numbers of more than 64 bits to pairs of 64-bit integers.
 *
 * Clang gives `long long` and `long double` 128 bits, so one ULL or L suffix makes a whole
 * expression that wide. Intel's runtime and PoCL compute it so, and results must agree with theirs.
 * But SPIR and SPIR-V have no such types, and LLVM would call a support library for them.
 *
 *   before:  %q = udiv i128 %a, %b       after:  %q = call <2 x i64> @__ioc_wide_divide(%a, %b, 0)
 *
 * First each operation becomes a call, between casts to and from the pair. Then the types change,
 * which leaves those casts idle, and is all that loads, phis and bitwise operations need. Where
 * only the low half of a result is used, the optimiser drops the work on the other.
 */
#include "frontend/wide_numbers.h"

#include "ir/llvm_helpers.h"
#include "ir/passes.h"
#include "ir/retarget.h"
#include "support/map.h"

#include <llvm-c/Linker.h>
#include <string.h>

#define PREFIX "__ioc_wide_"

enum {
    MOST_ARGUMENTS = 5
};

__asm__(".pushsection .rodata\n"
        ".globl frontend_wide_source\n"
        "frontend_wide_source: .incbin \"" IOC_WIDE_SOURCE "\"\n"
        ".byte 0\n"
        ".popsection");

struct lowering {
    struct arena *arena;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef i32, i64, i128, pair;
};

/* What the library's functions take after their operands. */
enum extra {
    SIGN = 1,
    WIDTH = 2
};

static const struct operation {
    LLVMOpcode opcode;
    const char *intrinsic; /* for a call */
    const char *name;
    unsigned operands;
    bool is_signed;
    unsigned extras;
} operations[] = {
    {LLVMAdd, NULL, "add", 2, false, 0},
    {LLVMSub, NULL, "subtract", 2, false, 0},
    {LLVMMul, NULL, "multiply", 2, false, 0},
    {LLVMUDiv, NULL, "divide", 2, false, SIGN},
    {LLVMSDiv, NULL, "divide", 2, true, SIGN},
    {LLVMURem, NULL, "remainder", 2, false, SIGN},
    {LLVMSRem, NULL, "remainder", 2, true, SIGN},
    {LLVMShl, NULL, "shift_left", 2, false, 0},
    {LLVMLShr, NULL, "shift_right", 2, false, SIGN},
    {LLVMAShr, NULL, "shift_right", 2, true, SIGN},
    {LLVMFNeg, NULL, "real_negate", 1, false, 0},
    {LLVMFAdd, NULL, "real_add", 2, false, 0},
    {LLVMFSub, NULL, "real_subtract", 2, false, 0},
    {LLVMFMul, NULL, "real_multiply", 2, false, 0},
    {LLVMFDiv, NULL, "real_divide", 2, false, 0},
    {LLVMCall, "llvm.fabs.", "real_magnitude", 1, false, 0},
    {LLVMCall, "llvm.abs.", "magnitude", 1, true, SIGN},
    {LLVMCall, "llvm.ctpop.", "count_ones", 1, false, 0},
    {LLVMCall, "llvm.ctlz.", "leading_zeros", 1, false, WIDTH},
    {LLVMCall, "llvm.cttz.", "trailing_zeros", 1, false, WIDTH},
    {LLVMCall, "llvm.uadd.with.overflow.", "add", 2, false, 0},
    {LLVMCall, "llvm.sadd.with.overflow.", "add", 2, true, 0},
    {LLVMCall, "llvm.usub.with.overflow.", "subtract", 2, false, 0},
    {LLVMCall, "llvm.ssub.with.overflow.", "subtract", 2, true, 0},
    {LLVMCall, "llvm.umul.with.overflow.", "multiply", 2, false, 0},
    {LLVMCall, "llvm.smul.with.overflow.", "multiply", 2, true, 0},
};

static unsigned width_of(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(type);
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind:
        return 16;
    case LLVMFloatTypeKind:
        return 32;
    case LLVMDoubleTypeKind:
        return 64;
    case LLVMFP128TypeKind:
        return 128;
    default:
        return 0;
    }
}

static bool is_wide(LLVMTypeRef type)
{
    return width_of(ir_scalar_type(type)) > 64;
}

static bool is_integer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
}

/* The type of its result or of an operand, if one is wide; else NULL. */
static LLVMTypeRef wide_type_in(LLVMValueRef instruction)
{
    if (is_wide(LLVMTypeOf(instruction)))
        return LLVMTypeOf(instruction);
    for (int i = 0, count = LLVMGetNumOperands(instruction); i < count; i++)
        if (is_wide(LLVMTypeOf(LLVMGetOperand(instruction, (unsigned)i))))
            return LLVMTypeOf(LLVMGetOperand(instruction, (unsigned)i));
    return NULL;
}

static LLVMValueRef call(const struct lowering *self, const char *name, LLVMValueRef *args)
{
    LLVMValueRef function =
        LLVMGetNamedFunction(self->module, arena_format(self->arena, PREFIX "%s", name));
    LLVMValueRef result = ir_call(self->builder, function, args, LLVMCountParams(function));
    LLVMSetInstructionCallConv(result, LLVMGetFunctionCallConv(function));
    return result;
}

static LLVMValueRef number(const struct lowering *self, unsigned value)
{
    return ir_int(self->i32, value);
}

/* LLVM would cast such a constant by way of a vector of one wide element. */
static LLVMValueRef constant_pair(const struct lowering *self, LLVMValueRef value)
{
    LLVMValueRef low = LLVMConstBitCast(value, self->i128);
    LLVMValueRef high = LLVMBuildLShr(self->builder, low, ir_int(self->i128, 64), "");
    LLVMValueRef halves[] = {LLVMConstTrunc(low, self->i64), LLVMConstTrunc(high, self->i64)};
    return LLVMConstVector(halves, 2);
}

/* Returns the bits of any scalar as a pair. An integer is extended to fill it. */
static LLVMValueRef to_pair(const struct lowering *self, LLVMValueRef value, bool is_signed)
{
    LLVMBuilderRef builder = self->builder;
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
        value = LLVMBuildPtrToInt(builder, value, self->i64, "");
    unsigned width = width_of(LLVMTypeOf(value));
    if (width == 128 && (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)))
        return constant_pair(self, value);
    if (width == 128)
        return LLVMBuildBitCast(builder, value, self->pair, "");
    if (width > 64) {
        value = to_pair(self, LLVMBuildZExt(builder, value, self->i128, ""), false);
        return call(self, "extend",
                    (LLVMValueRef[]){value, number(self, width), number(self, is_signed)});
    }
    value = LLVMBuildBitCast(builder, value, LLVMIntTypeInContext(ir_context(value), width), "");
    LLVMValueRef low = LLVMBuildIntCast2(builder, value, self->i64, is_signed, "");
    LLVMValueRef pair =
        LLVMBuildInsertElement(builder, LLVMConstNull(self->pair), low, number(self, 0), "");
    if (!is_signed)
        return pair;
    LLVMValueRef high = LLVMBuildAShr(builder, low, ir_int(self->i64, 63), "");
    return LLVMBuildInsertElement(builder, pair, high, number(self, 1), "");
}

static LLVMValueRef from_pair(const struct lowering *self, LLVMValueRef pair, LLVMTypeRef type)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef value = is_wide(type)
                             ? LLVMBuildBitCast(builder, pair, self->i128, "")
                             : LLVMBuildExtractElement(builder, pair, number(self, 0), "");
    LLVMTypeRef bits = LLVMIntTypeInContext(ir_context(pair), width_of(type));
    return LLVMBuildBitCast(builder, LLVMBuildTrunc(builder, value, bits, ""), type, "");
}

/* Appends the widths of the fraction and the exponent of a real type. */
static LLVMValueRef *add_format(const struct lowering *self, LLVMValueRef *args, LLVMTypeRef type)
{
    unsigned width = width_of(type);
    static const unsigned ranges[] = {[LLVMHalfTypeKind] = 5,
                                      [LLVMBFloatTypeKind] = 8,
                                      [LLVMFloatTypeKind] = 8,
                                      [LLVMDoubleTypeKind] = 11,
                                      [LLVMFP128TypeKind] = 15};
    unsigned range = ranges[LLVMGetTypeKind(type)];
    *args++ = number(self, width - range - 1);
    *args++ = number(self, range);
    return args;
}

static LLVMValueRef convert(const struct lowering *self, LLVMValueRef value, LLVMTypeRef to,
                            bool is_signed)
{
    LLVMTypeRef from = LLVMTypeOf(value);
    bool from_real = !is_integer(from) && width_of(from), to_real = !is_integer(to);
    LLVMValueRef args[MOST_ARGUMENTS] = {to_pair(self, value, is_signed), number(self, is_signed)};
    if (!from_real && !to_real)
        return from_pair(self, args[0], to);
    LLVMValueRef *next = from_real ? add_format(self, args + 1, from) : args + 2;
    if (to_real)
        add_format(self, next, to);
    const char *name = arena_format(self->arena, "%s_to_%s", from_real ? "real" : "integer",
                                    to_real ? "real" : "integer");
    return from_pair(self, call(self, name, args), to);
}

/* `outcomes` is a predicate for real numbers, whatever the operands are. */
static LLVMValueRef compare(const struct lowering *self, LLVMValueRef a, LLVMValueRef b,
                            LLVMRealPredicate outcomes, bool is_signed)
{
    LLVMValueRef args[] = {to_pair(self, a, is_signed), to_pair(self, b, is_signed),
                           number(self, is_signed)};
    LLVMValueRef found = call(self, is_integer(LLVMTypeOf(a)) ? "compare" : "real_compare", args);
    found =
        LLVMBuildAnd(self->builder, from_pair(self, found, self->i32), number(self, outcomes), "");
    return LLVMBuildIsNotNull(self->builder, found, "");
}

static LLVMValueRef compare_integers(const struct lowering *self, LLVMValueRef test)
{
    static const LLVMRealPredicate outcomes[] = {
        [LLVMIntEQ] = LLVMRealOEQ,  [LLVMIntNE] = LLVMRealONE,  [LLVMIntUGT] = LLVMRealOGT,
        [LLVMIntUGE] = LLVMRealOGE, [LLVMIntULT] = LLVMRealOLT, [LLVMIntULE] = LLVMRealOLE,
        [LLVMIntSGT] = LLVMRealOGT, [LLVMIntSGE] = LLVMRealOGE, [LLVMIntSLT] = LLVMRealOLT,
        [LLVMIntSLE] = LLVMRealOLE};
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    return compare(self, LLVMGetOperand(test, 0), LLVMGetOperand(test, 1), outcomes[predicate],
                   predicate >= LLVMIntSGT);
}

static LLVMValueRef operate(const struct lowering *self, LLVMValueRef instruction,
                            const struct operation *operation, LLVMTypeRef result)
{
    LLVMValueRef args[MOST_ARGUMENTS], *next = args;
    for (unsigned i = 0; i < operation->operands; i++)
        *next++ = to_pair(self, LLVMGetOperand(instruction, i), operation->is_signed);
    if (operation->extras & WIDTH)
        *next++ = number(self, width_of(wide_type_in(instruction)));
    *next = number(self, operation->is_signed);
    return from_pair(self, call(self, operation->name, args), result);
}

/* Clang only takes the result and the flag apart. */
static void operate_with_flag(const struct lowering *self, LLVMValueRef instruction,
                              struct operation operation)
{
    LLVMValueRef parts[2] = {operate(self, instruction, &operation, wide_type_in(instruction))};
    operation.name = arena_format(self->arena, "%s_overflows", operation.name);
    operation.extras = WIDTH | SIGN;
    parts[1] = operate(self, instruction, &operation, LLVMInt1TypeInContext(ir_context(parts[0])));
    ir_values users = ir_users(self->arena, instruction);
    for (unsigned i = 0; i < users.count; i++)
        ir_replace(users.items[i], parts[LLVMGetIndices(users.items[i])[0]]);
    LLVMInstructionEraseFromParent(instruction);
}

static bool lower_operation(const struct lowering *self, LLVMValueRef instruction)
{
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        const struct operation *operation = &operations[i];
        if (operation->opcode != ir_opcode(instruction) ||
            (operation->intrinsic && !ir_calls(instruction, operation->intrinsic)))
            continue;
        if (is_wide(LLVMTypeOf(instruction)))
            ir_replace(instruction, operate(self, instruction, operation, LLVMTypeOf(instruction)));
        else
            operate_with_flag(self, instruction, *operation);
        return true;
    }
    return false;
}

/* The new switch is on the number of the case that matches. */
static void lower_switch(const struct lowering *self, LLVMValueRef old)
{
    unsigned count = LLVMGetNumSuccessors(old);
    LLVMValueRef index = number(self, 0);
    for (unsigned i = 1; i < count; i++) {
        LLVMValueRef matches = compare(self, LLVMGetOperand(old, 0), LLVMGetSwitchCaseValue(old, i),
                                       LLVMRealOEQ, false);
        index = LLVMBuildSelect(self->builder, matches, number(self, i), index, "");
    }
    LLVMValueRef jump = LLVMBuildSwitch(self->builder, index, LLVMGetSuccessor(old, 0), count);
    for (unsigned i = 1; i < count; i++)
        LLVMAddCase(jump, number(self, i), LLVMGetSuccessor(old, i));
    LLVMInstructionEraseFromParent(old);
}

/* No conversion of printf's takes more than 64 bits. */
static LLVMValueRef narrow_printf(const struct lowering *self, LLVMValueRef old)
{
    unsigned count = LLVMGetNumArgOperands(old);
    LLVMValueRef *args = ARENA_NEW(self->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        args[i] = LLVMGetOperand(old, i);
        LLVMTypeRef type = LLVMTypeOf(args[i]);
        if (width_of(type) > 64)
            args[i] = convert(
                self, args[i],
                is_integer(type) ? self->i64 : LLVMDoubleTypeInContext(ir_context(old)), false);
    }
    LLVMValueRef result = ir_call(self->builder, LLVMGetCalledValue(old), args, count);
    LLVMSetInstructionCallConv(result, LLVMGetInstructionCallConv(old));
    return result;
}

static LLVMValueRef multiply_add(const struct lowering *self, LLVMValueRef old)
{
    LLVMValueRef args[] = {to_pair(self, LLVMGetOperand(old, 0), false),
                           to_pair(self, LLVMGetOperand(old, 1), false)};
    args[0] = call(self, "real_multiply", args);
    args[1] = to_pair(self, LLVMGetOperand(old, 2), false);
    return from_pair(self, call(self, "real_add", args), LLVMTypeOf(old));
}

/* These two return whether the instruction is one that can be lowered. */

static bool lower_call(const struct lowering *self, LLVMValueRef old)
{
    if (strcmp(ir_callee_name(old), "printf") == 0)
        ir_replace(old, narrow_printf(self, old));
    else if (ir_calls(old, "llvm.fmuladd."))
        ir_replace(old, multiply_add(self, old));
    else if (ir_calls(old, "llvm.is.constant."))
        ir_replace(old, LLVMConstNull(LLVMTypeOf(old)));
    else if (ir_calls(old, "llvm.") || !*ir_callee_name(old))
        return lower_operation(self, old);
    return true;
}

static bool lower(const struct lowering *self, LLVMValueRef old)
{
    LLVMOpcode opcode = ir_opcode(old);
    LLVMValueRef first = LLVMGetNumOperands(old) ? LLVMGetOperand(old, 0) : NULL;
    switch (opcode) {
    case LLVMLoad:
    case LLVMStore:
        return width_of(ir_accessed_type(old)) == 128 &&
               LLVMGetOrdering(old) == LLVMAtomicOrderingNotAtomic;
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMBitCast:
    case LLVMSelect:
    case LLVMPHI:
    case LLVMFreeze:
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMRet:
        return true;
    case LLVMCall:
        return lower_call(self, old);
    case LLVMSwitch:
        lower_switch(self, old);
        return true;
    case LLVMICmp:
        ir_replace(old, compare_integers(self, old));
        return true;
    case LLVMFCmp:
        ir_replace(old,
                   compare(self, first, LLVMGetOperand(old, 1), LLVMGetFCmpPredicate(old), false));
        return true;
    default:
        if (!LLVMIsACastInst(old) || opcode == LLVMIntToPtr)
            return lower_operation(self, old);
        ir_replace(
            old, convert(self, first, LLVMTypeOf(old), opcode == LLVMSExt || opcode == LLVMSIToFP));
        return true;
    }
}

/* Clang leaves some wide operands where a narrow one or an instruction would do. */
static void simplify_operands(const struct lowering *self, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction) && opcode != LLVMPHI; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
        LLVMTypeRef type = LLVMTypeOf(operand);
        if (width_of(type) <= 64)
            continue;
        if (LLVMIsAConstantExpr(operand) && LLVMGetConstOpcode(operand) == LLVMPtrToInt) {
            LLVMValueRef pointer = LLVMBuildFreeze(self->builder, LLVMGetOperand(operand, 0), "");
            operand = convert(self, pointer, type, false);
        }
        bool is_index = opcode == LLVMGetElementPtr || opcode == LLVMExtractElement ||
                        (opcode == LLVMInsertElement && i == 2);
        LLVMSetOperand(instruction, (unsigned)i,
                       is_index ? convert(self, operand, self->i64, false) : operand);
    }
}

static void lower_function(const struct lowering *self, LLVMValueRef function, struct diag *diag)
{
    /* Lowering one instruction can erase those that only take its result apart. */
    ir_values all = ir_instructions(self->arena, function), wide = {0};
    for (unsigned i = 0; i < all.count; i++)
        if (wide_type_in(all.items[i]) && ir_opcode(all.items[i]) != LLVMExtractValue)
            LIST_PUSH(self->arena, wide, all.items[i]);
    for (unsigned i = 0; i < wide.count; i++) {
        LLVMValueRef instruction = wide.items[i];
        ir_position_before(self->builder, instruction);
        simplify_operands(self, instruction);
        LLVMTypeRef type = wide_type_in(instruction);
        if (!type || (width_of(type) && lower(self, instruction)))
            continue;
        diag_error(diag, ir_location(self->arena, instruction),
                   "this operation is not supported on 'long long', 'long double' or other "
                   "numbers of more than 64 bits");
        return;
    }
}

/* `seen` has the arrays and structures that have been searched. */
static bool holds_wide(struct map *seen, LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMArrayTypeKind && kind != LLVMStructTypeKind)
        return is_wide(type);
    if (map_get(seen, type))
        return false;
    map_put(seen, type, type);
    if (kind == LLVMArrayTypeKind)
        return holds_wide(seen, LLVMGetElementType(type));
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        if (holds_wide(seen, LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return false;
}

static bool names_wide(struct map *seen, LLVMValueRef instruction)
{
    if (LLVMIsAAllocaInst(instruction))
        return holds_wide(seen, LLVMGetAllocatedType(instruction));
    return wide_type_in(instruction) ||
           (LLVMIsAGetElementPtrInst(instruction) &&
            holds_wide(seen, LLVMGetGEPSourceElementType(instruction)));
}

bool frontend_has_wide_numbers(LLVMModuleRef module)
{
    struct arena arena = {0};
    struct map seen = {.arena = &arena};
    bool found = false;
    for (LLVMValueRef v = LLVMGetFirstGlobal(module); v; v = LLVMGetNextGlobal(v))
        found |= holds_wide(&seen, LLVMGlobalGetValueType(v));
    IR_EACH_FUNCTION (function, module)
        IR_EACH_BLOCK (block, function)
            IR_EACH_INSTRUCTION (instruction, block)
                found = found || names_wide(&seen, instruction);
    arena_free(&arena);
    return found;
}

bool frontend_lower_wide_numbers(LLVMModuleRef module, LLVMModuleRef library, struct diag *diag)
{
    unsigned errors = diag->errors;
    ir_run_on_module(library, "function(mem2reg)", NULL);
    if (LLVMLinkModules2(module, library)) {
        diag_error(diag, NOWHERE, "cannot link the arithmetic of 'long long' and 'long double'");
        return false;
    }
    struct arena arena = {0};
    LLVMContextRef context = LLVMGetModuleContext(module);
    struct lowering self = {&arena,
                            module,
                            LLVMCreateBuilderInContext(context),
                            LLVMInt32TypeInContext(context),
                            LLVMInt64TypeInContext(context),
                            LLVMInt128TypeInContext(context),
                            LLVMVectorType(LLVMInt64TypeInContext(context), 2)};
    IR_EACH_FUNCTION (function, module) {
        lower_function(&self, function, diag);
        if (ir_name_starts_with(function, PREFIX))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
    LLVMDisposeBuilder(self.builder);
    arena_free(&arena);
    if (diag->errors != errors)
        return false;
    ir_run_on_module(module, "globaldce", NULL);
    const char *problem = ir_pair_wide_numbers(module);
    if (problem)
        diag_error(diag, NOWHERE, "a 'long long' or 'long double' cannot be %s", problem);
    return !problem;
}
