#include "ioc/size_limits.h"

#include "frontend/limits.h"
#include "ir/check.h"
#include "ir/extent.h"

#include <llvm-c/DebugInfo.h>
#include <math.h>

#define MIB (1024.0 * 1024.0)

struct survey {
    struct arena *arena;
    struct map extents;
    struct map local_bytes; /* for a function, of the variables that it is the first to use */
};

static double *local_bytes_of(struct survey *survey, LLVMValueRef function)
{
    double *bytes = map_get(&survey->local_bytes, function);
    if (!bytes) {
        bytes = ARENA_NEW(survey->arena, double, 1);
        map_put(&survey->local_bytes, function, bytes);
    }
    return bytes;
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
    const struct ir_extent *extent = ir_measure(&survey->extents, function);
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
        {ceil(*local_bytes_of(survey, function) / MIB), LIMIT_LOCAL_MIB, " MiB", "of local memory"},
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
        double size = ir_size_of_type(module, LLVMGlobalGetValueType(variable));
        LLVMValueRef user = user_of(variable);
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) != IR_LOCAL)
            total += size;
        else if (user)
            *local_bytes_of(survey, user) += size;
    }
    return total;
}

bool size_limits_check(LLVMModuleRef module, struct diag *diag)
{
    struct arena arena = {0};
    struct survey survey = {&arena, {.arena = &arena}, {.arena = &arena}};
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
