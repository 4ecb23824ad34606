/* Choose the functions that stay calls, so that a kernel's code grows only with its source.
 *
 * A kernel within its budget has everything inlined. Past that, the largest functions that are
 * called from several places stay calls. Those that only compute come first, since they have a
 * vector form. Others leave their kernel at one lane, and so have a far larger budget.
 */
#include "codegen-cpu/calls.h"
#include "codegen-cpu/plan/plan.h"
#include "ir/extent.h"

enum {
    /* In instructions. */
    VECTOR_BUDGET = 4000,
    SMALLEST_COMPUTING = 16,
    BUDGET = 24000,
    SMALLEST_OTHER = 256,
    FOR_EACH_COMPONENT = 3,
    LARGEST_COUNTED = 1 << 24,

    MOST_STACK = 16 * 1024 /* bytes */
};

struct callee {
    LLVMValueRef function;
    LIST(struct callee *) calls;
    uint64_t own, size; /* its instructions, and those with all that is inlined */
    uint64_t passing;   /* instructions that a call would spend on vectors' components */
    unsigned callers;
    bool may_stay, only_computes, stays;
};

struct inliner {
    struct cpu_build *build;
    struct map by_function, reaches, extents;
    LIST(struct callee *) order; /* each comes after those that it calls */
};

static bool is_number(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(ir_scalar_type(type));
    return kind == LLVMIntegerTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

static void classify(struct inliner *self, struct callee *callee)
{
    LLVMValueRef function = callee->function;
    enum cpu_reach reach = cpu_reach_of(&self->reaches, function);
    callee->only_computes =
        reach == CPU_COMPUTES && is_number(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    callee->may_stay = reach <= CPU_USES_MEMORY && !ir_is_kernel(function) &&
                       !ir_name_starts_with(function, "__ioc_") &&
                       ir_measure(&self->extents, function)->private_bytes <= MOST_STACK;
    for (LLVMValueRef param = LLVMGetFirstParam(function); param; param = LLVMGetNextParam(param)) {
        LLVMTypeRef type = LLVMTypeOf(param);
        if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
            callee->passing += FOR_EACH_COMPONENT * (uint64_t)LLVMGetVectorSize(type);
        callee->only_computes &= is_number(type);
        callee->may_stay &= LLVMGetTypeKind(LLVMTypeOf(param)) != LLVMTargetExtTypeKind;
    }
}

static struct callee *study(struct inliner *self, LLVMValueRef function)
{
    struct arena *arena = self->build->scratch;
    struct callee *callee = map_get(&self->by_function, function);
    if (callee)
        return callee;
    callee = ARENA_NEW(arena, struct callee, 1);
    callee->function = function;
    map_put(&self->by_function, function, callee);
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef called = LLVMIsACallInst(instruction)
                                      ? LLVMIsAFunction(LLVMGetCalledValue(instruction))
                                      : NULL;
            callee->own += !ir_is_hint(instruction);
            if (!called || LLVMIsDeclaration(called) || ir_name_starts_with(called, "__ioc_cold_"))
                continue;
            struct callee *inner = study(self, called);
            inner->callers++;
            LIST_PUSH(arena, callee->calls, inner);
        }
    }
    classify(self, callee);
    LIST_PUSH(arena, self->order, callee);
    return callee;
}

/* Keeps those of at least a size, and returns the size of the largest kernel. */
static uint64_t try_sizes(const struct inliner *self, uint64_t computing, uint64_t other)
{
    uint64_t largest = 0;
    for (unsigned i = 0; i < self->order.count; i++) {
        struct callee *callee = self->order.items[i];
        callee->size = callee->own;
        for (unsigned k = 0; k < callee->calls.count; k++)
            callee->size += callee->calls.items[k]->stays ? 0 : callee->calls.items[k]->size;
        callee->size = callee->size < LARGEST_COUNTED ? callee->size : LARGEST_COUNTED - 1;
        uint64_t passing = computing ? callee->passing : 0;
        callee->stays = callee->may_stay && callee->callers > 1 &&
                        callee->size >= (callee->only_computes ? computing + passing : other);
        if (ir_is_kernel(callee->function) && callee->size > largest)
            largest = callee->size;
    }
    return largest;
}

void cpu_plan_calls(struct cpu_build *build)
{
    struct inliner self = {build, .by_function.arena = build->scratch,
                           .reaches.arena = build->scratch, .extents.arena = build->scratch};
    IR_EACH_FUNCTION (function, build->module)
        if (ir_is_kernel(function))
            study(&self, function);
    uint64_t computing = LARGEST_COUNTED, other = LARGEST_COUNTED;
    if (build->wishes.calls) {
        computing = build->wishes.calls > 1 ? 0 : computing;
        other = build->wishes.calls > 2 ? 0 : other;
    } else {
        while (try_sizes(&self, computing, other) > VECTOR_BUDGET && computing > SMALLEST_COMPUTING)
            computing /= 2;
        /* Once there is one lane, a call costs so little that only small functions are inlined. */
        if (try_sizes(&self, computing, other) > BUDGET)
            other = SMALLEST_OTHER;
    }
    try_sizes(&self, computing, other);
    for (unsigned i = 0; i < self.order.count; i++) {
        const struct callee *callee = self.order.items[i];
        if (!callee->stays)
            continue;
        cpu_keep_as_call(build, callee->function);
        if (callee->only_computes) {
            ir_add_attribute(callee->function, IR_FUNCTION, "memory", 0);
            ir_add_attribute(callee->function, IR_FUNCTION, "willreturn", 0);
        }
    }
}
