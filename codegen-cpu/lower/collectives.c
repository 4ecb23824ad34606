/* Lower barriers, fences, and the functions that a work-group or sub-group calls together.
 *
 * One thread runs the group's work-items in order, so each call needs just one word of local
 * memory:
 *
 *   before:  r = work_group_reduce_add(x)      after:  if (get_local_linear_id() == 0) total = 0;
 *                                                      atomic_add(&total, x);
 *                                                      barrier(); r = total;
 *
 * A scan is the value that the atomic returns, and needs no barrier. In a loop, a further barrier
 * keeps the first work-item from starting the next round before the last has ended this one.
 * Widening and local_atomics.c later make the atomics vector reductions and plain instructions.
 */
#include "codegen-cpu/lower/lower.h"
#include "codegen-cpu/lower/update.h"
#include "codegen-cpu/regions/barriers.h"
#include "ir/clone.h"

#include <stdlib.h>
#include <string.h>

enum kind {
    BARRIER,
    BROADCAST,
    VOTE,
    REDUCE,
    INCLUSIVE_SCAN,
    EXCLUSIVE_SCAN
};

static const struct {
    const char *prefix;
    enum kind kind;
} kinds[] = {
    {"barrier", BARRIER},
    {"broadcast", BROADCAST},
    {"all", VOTE},
    {"any", VOTE},
    {"reduce_", REDUCE},
    {"scan_inclusive_", INCLUSIVE_SCAN},
    {"scan_exclusive_", EXCLUSIVE_SCAN},
};

static const struct {
    const char *name;
    LLVMAtomicRMWBinOp on_signed, on_unsigned, on_real;
} operations[] = {
    {"add", LLVMAtomicRMWBinOpAdd, LLVMAtomicRMWBinOpAdd, LLVMAtomicRMWBinOpFAdd},
    {"min", LLVMAtomicRMWBinOpMin, LLVMAtomicRMWBinOpUMin, LLVMAtomicRMWBinOpFMin},
    {"max", LLVMAtomicRMWBinOpMax, LLVMAtomicRMWBinOpUMax, LLVMAtomicRMWBinOpFMax},
    {"all", LLVMAtomicRMWBinOpAnd, LLVMAtomicRMWBinOpAnd, LLVMAtomicRMWBinOpAnd},
    {"any", LLVMAtomicRMWBinOpOr, LLVMAtomicRMWBinOpOr, LLVMAtomicRMWBinOpOr},
};

struct collective {
    enum kind kind;
    LLVMAtomicRMWBinOp operation;
    bool in_sub_group;
};

static bool skip(const char **text, const char *prefix)
{
    bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

static bool recognise(LLVMValueRef call, struct collective *result)
{
    const char *name = ir_callee_name(call);
    *result = (struct collective){.kind = BARRIER};
    if (strcmp(name, "_Z7barrierj") == 0)
        return true;
    if (!skip(&name, "_Z"))
        return false;
    char *start;
    size_t length = strtoul(name, &start, 10);
    if (length >= strlen(start))
        return false;
    const char *params = start + length;
    name = start;
    result->in_sub_group = skip(&name, "sub_group_");
    if (!result->in_sub_group && !skip(&name, "work_group_"))
        return false;

    unsigned f = 0;
    while (f < COUNT_OF(kinds) && !skip(&name, kinds[f].prefix))
        f++;
    if (f == COUNT_OF(kinds))
        return false;
    result->kind = kinds[f].kind;
    if (result->kind == BARRIER || result->kind == BROADCAST)
        return name == params;
    if (result->kind != VOTE && name + 3 != params)
        return false;
    for (unsigned i = 0; i < COUNT_OF(operations); i++) {
        if (strncmp(params - 3, operations[i].name, 3) != 0)
            continue;
        result->operation =
            strchr("htjm", *params) ? operations[i].on_unsigned : operations[i].on_signed;
        if (strchr("fdD", *params))
            result->operation = operations[i].on_real;
        return true;
    }
    return false;
}

static void wait_for_others(struct cpu_build *build, struct collective what)
{
    cpu_call_barrier(build, what.in_sub_group ? CPU_SUB_GROUP_BARRIER : CPU_GROUP_BARRIER);
}

/* Forbids LLVM to copy the block into both sides of a branch, whose lanes would run out of order.
 */
static void keep_together(struct cpu_build *build)
{
    static const char name[] = "__ioc_together";
    LLVMValueRef function = LLVMGetNamedFunction(build->module, name);
    if (!function) {
        function = LLVMAddFunction(
            build->module, name,
            LLVMFunctionType(LLVMVoidTypeInContext(build->context), NULL, 0, false));
        LLVMSetLinkage(function, LLVMInternalLinkage);
        cpu_set_function_target(function, build->target);
        ir_add_attribute(function, IR_FUNCTION, "convergent", 0);
        ir_add_attribute(function, IR_FUNCTION, "alwaysinline", 0);
        LLVMBuilderRef body = LLVMCreateBuilderInContext(build->context);
        LLVMPositionBuilderAtEnd(body, LLVMAppendBasicBlockInContext(build->context, function, ""));
        LLVMBuildRetVoid(body);
        LLVMDisposeBuilder(body);
    }
    ir_call(build->builder, function, NULL, 0);
}

/* Sub-groups could share a word, but then its value would pass for the same in all of them. */
LLVMValueRef cpu_add_word(struct cpu_build *build, const struct cpu_form *form, LLVMTypeRef type,
                          bool in_sub_group)
{
    LLVMValueRef words = cpu_add_local_variable(build, LLVMArrayType2(type, 2));
    if (!in_sub_group)
        return words;
    LLVMValueRef index = LLVMBuildAnd(build->builder, LLVMGetParam(form->item, CPU_SUB_GROUP_ID),
                                      ir_int(build->i64, 1), "");
    return LLVMBuildInBoundsGEP2(build->builder, type, words, &index, 1, "");
}

/* Stores before `call`, and leaves the builder there. */
static void store_if(struct cpu_build *build, LLVMValueRef call, LLVMValueRef condition,
                     LLVMValueRef value, LLVMValueRef word)
{
    ir_position_before(build->builder,
                       ir_fork_before(build->scratch, build->builder, call, condition).if_true);
    LLVMBuildStore(build->builder, value, word);
    ir_position_before(build->builder, call);
}

static LLVMValueRef is_source(struct cpu_build *build, const struct cpu_form *form,
                              LLVMValueRef call, bool in_sub_group)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef result = ir_int(build->i1, 1);
    for (unsigned d = 0; d + 1 < LLVMGetNumArgOperands(call); d++) {
        LLVMValueRef own = in_sub_group ? cpu_own_number(build, form, true)
                                        : LLVMGetParam(form->item, CPU_LOCAL_ID + d);
        LLVMValueRef wanted =
            LLVMBuildIntCast2(builder, LLVMGetOperand(call, d + 1), build->i64, false, "");
        result =
            LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntEQ, own, wanted, ""), result, "");
    }
    return result;
}

static LLVMValueRef exchange(struct cpu_build *build, const struct cpu_form *form,
                             LLVMValueRef call, struct collective what)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef value = LLVMGetOperand(call, 0);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef word = cpu_add_word(build, form, type, what.in_sub_group);

    if (what.kind == BROADCAST) {
        store_if(build, call, is_source(build, form, call, what.in_sub_group), value, word);
    } else {
        const struct cpu_update *update = cpu_update_of(what.operation);
        if (what.kind == VOTE)
            value = LLVMBuildZExt(builder, LLVMBuildIsNotNull(builder, value, ""), type, "");
        store_if(build, call,
                 LLVMBuildIsNull(builder, cpu_own_number(build, form, what.in_sub_group), ""),
                 cpu_update_identity(update, type), word);
        LLVMValueRef before = LLVMBuildAtomicRMW(builder, what.operation, word, value,
                                                 LLVMAtomicOrderingMonotonic, false);
        if (what.kind == EXCLUSIVE_SCAN || what.kind == INCLUSIVE_SCAN)
            keep_together(build);
        if (what.kind == EXCLUSIVE_SCAN)
            return before;
        if (what.kind == INCLUSIVE_SCAN)
            return cpu_update_apply(builder, update, before, value);
    }
    wait_for_others(build, what);
    return LLVMBuildLoad2(builder, type, word, "");
}

/* Whether the barrier's scope may reach other groups, and so other threads. */
static bool has_wide_scope(LLVMValueRef barrier)
{
    enum {
        SCOPE_DEVICE = 2,
        SCOPE_ALL_DEVICES = 3
    };
    int64_t scope;
    return LLVMGetNumArgOperands(barrier) == 2 &&
           (!ir_constant_int(LLVMGetOperand(barrier, 1), &scope) || scope == SCOPE_DEVICE ||
            scope == SCOPE_ALL_DEVICES);
}

static void lower(struct cpu_build *build, struct cpu_form *form, LLVMValueRef call,
                  struct collective what)
{
    if (what.kind == BARRIER) {
        /* This is no instruction on x86, but Arm needs it. */
        if (has_wide_scope(call))
            LLVMBuildFence(build->builder, LLVMAtomicOrderingAcquireRelease, false, "");
        wait_for_others(build, what);
        LLVMInstructionEraseFromParent(call);
        return;
    }
    form->kernel->is_ordered = true;
    /* Those that have yielded or gone another way would come out of order. */
    if (form->kernel->may_part)
        wait_for_others(build, what);
    LLVMValueRef result = exchange(build, form, call, what);
    if (cpu_is_in_loop(build->scratch, call))
        wait_for_others(build, what);
    ir_replace(call, result);
}

static bool is_fence(const char *name)
{
    return strcmp(name, "_Z9mem_fencej") == 0 || strcmp(name, "_Z14read_mem_fencej") == 0 ||
           strcmp(name, "_Z15write_mem_fencej") == 0;
}

void cpu_lower_collectives(struct cpu_build *build, struct cpu_form *form)
{
    ir_values all = ir_instructions(build->scratch, form->item);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef call = all.items[i];
        struct collective what;
        if (!LLVMIsACallInst(call))
            continue;
        ir_position_before(build->builder, call);
        if (recognise(call, &what)) {
            lower(build, form, call, what);
        } else if (is_fence(ir_callee_name(call))) {
            LLVMBuildFence(build->builder, LLVMAtomicOrderingAcquireRelease, false, "");
            LLVMInstructionEraseFromParent(call);
        }
    }
}
