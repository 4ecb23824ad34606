#include "ioc/size_limits.h"

#include "frontend/limits.h"
#include "ir/check.h"
#include "ir/llvm_helpers.h"
#include "support/map.h"

#include <llvm-c/DebugInfo.h>
#include <math.h>

#define MIB (1024.0 * 1024.0)

/* Of a function with all its calls inlined. Sums that could overflow an integer are doubles. */
struct extent {
    double instructions, calls;
    double private_bytes; /* along the calls that need most */
    double local_bytes;   /* of the variables that it is the first to use */
    unsigned depth;
};

struct survey {
    struct arena *arena;
    struct map extents;
    LLVMTargetDataRef layout;
};

static double size_of(const struct survey *survey, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return (double)LLVMGetArrayLength2(type) * size_of(survey, LLVMGetElementType(type));
    return LLVMTypeIsSized(type) ? (double)LLVMABISizeOfType(survey->layout, type) : 0;
}

static double size_of_variable(const struct survey *survey, LLVMValueRef alloca)
{
    int64_t count = 1;
    (void)ir_constant_int(LLVMGetOperand(alloca, 0), &count);
    return (double)(uint64_t)count * size_of(survey, LLVMGetAllocatedType(alloca));
}

static struct extent *measure(struct survey *survey, LLVMValueRef function)
{
    struct extent *extent = map_get(&survey->extents, function);
    if (extent)
        return extent;
    extent = ARENA_NEW(survey->arena, struct extent, 1);
    map_put(&survey->extents, function, extent);
    double callees_bytes = 0;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            extent->instructions++;
            if (LLVMIsAAllocaInst(instruction))
                extent->private_bytes += size_of_variable(survey, instruction);
            if (!LLVMIsACallInst(instruction) || !LLVMIsAFunction(LLVMGetCalledValue(instruction)))
                continue;
            const struct extent *callee = measure(survey, LLVMGetCalledValue(instruction));
            extent->instructions += callee->instructions;
            extent->calls += callee->calls + (callee->instructions > 0);
            if (callee->private_bytes > callees_bytes)
                callees_bytes = callee->private_bytes;
            if (callee->depth >= extent->depth)
                extent->depth = callee->depth + 1;
        }
    }
    extent->private_bytes += callees_bytes;
    return extent;
}

static struct location place_of(struct arena *arena, LLVMValueRef function)
{
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(function, &length);
    if (!length)
        return NOWHERE;
    return (struct location){arena_strndup(arena, file, length), LLVMGetDebugLocLine(function), 1};
}

static void check_function(struct survey *survey, LLVMValueRef function, struct diag *diag)
{
    const struct extent *extent = measure(survey, function);
    const struct {
        double amount;
        int limit;
        const char *unit, *what;
    } checks[] = {
        {extent->depth, LIMIT_CALL_DEPTH, "", "levels of calls"},
        {extent->calls, LIMIT_INLINED_CALLS, "", "calls once all are inlined"},
        {extent->instructions, LIMIT_INLINED_INSTRUCTIONS, "",
         "instructions once its calls are inlined"},
        {ceil(extent->private_bytes / MIB), LIMIT_PRIVATE_MIB, " MiB", "of private memory"},
        {ceil(extent->local_bytes / MIB), LIMIT_LOCAL_MIB, " MiB", "of local memory"},
    };
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (checks[i].amount > checks[i].limit)
            diag_error(diag, place_of(survey->arena, function),
                       "'%s' has %.9g%s %s, over the limit of %d%s",
                       ir_source_name(survey->arena, function), checks[i].amount, checks[i].unit,
                       checks[i].what, checks[i].limit, checks[i].unit);
}

/* Returns a function that uses `value`, perhaps through constant expressions; or NULL. */
static LLVMValueRef user_of(LLVMValueRef value)
{
    LLVMValueRef function = NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && !function; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user))
            function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
        else if (LLVMIsAConstantExpr(user))
            function = user_of(user);
    }
    return function;
}

/* Returns the size of the variables that are not in local memory. */
static double measure_variables(struct survey *survey, LLVMModuleRef module)
{
    double total = 0;
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable;
         variable = LLVMGetNextGlobal(variable)) {
        double size = size_of(survey, LLVMGlobalGetValueType(variable));
        LLVMValueRef user = user_of(variable);
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) != IR_LOCAL)
            total += size;
        else if (user)
            measure(survey, user)->local_bytes += size;
    }
    return total;
}

bool size_limits_check(LLVMModuleRef module, struct diag *diag)
{
    struct arena arena = {0};
    struct survey survey = {&arena, {.arena = &arena}, LLVMGetModuleDataLayout(module)};
    unsigned errors = diag->errors;
    double data = ceil(measure_variables(&survey, module) / MIB);
    IR_EACH_FUNCTION (function, module)
        if (diag->errors == errors)
            check_function(&survey, function, diag);
    if (diag->errors == errors && data > LIMIT_PROGRAM_DATA_MIB)
        diag_error(diag, NOWHERE,
                   "the program has %.10g MiB of constant and global variables, over the limit of "
                   "%d MiB",
                   data, LIMIT_PROGRAM_DATA_MIB);
    arena_free(&arena);
    return diag->errors == errors;
}
