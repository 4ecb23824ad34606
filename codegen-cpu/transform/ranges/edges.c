/* Where the answer of a comparison changes, along a row and over the trips of a region's loops. */
#include "codegen-cpu/transform/ranges/ranges.h"
#include "ir/analysis/affine.h"

#include <stdlib.h>

enum {
    MAX_FACTOR = INT16_MAX, /* of a stride or a counter, which keeps all sums well within 64 bits */
    FARTHEST = 1 << 29      /* no run goes further, so a counter's span need be known only so far */
};

static const struct {
    const char *intrinsic;
    LLVMIntPredicate predicate;
} clamps[] = {{"llvm.smin.", LLVMIntSLE},
              {"llvm.smax.", LLVMIntSGE},
              {"llvm.umin.", LLVMIntULE},
              {"llvm.umax.", LLVMIntUGE}};

static bool is_equality(LLVMIntPredicate predicate)
{
    return predicate == LLVMIntEQ || predicate == LLVMIntNE;
}

/* The orderings come as >, >=, <, <=, unsigned and then signed. */
static unsigned ordering(LLVMIntPredicate predicate)
{
    return (predicate - LLVMIntUGT) % 4;
}

bool cpu_edge_of(const struct ir_shapes *shapes, LLVMValueRef instruction, struct cpu_edge *edge)
{
    unsigned clamp = 0;
    while (clamp < COUNT_OF(clamps) && !ir_calls(instruction, clamps[clamp].intrinsic))
        clamp++;
    if (clamp == COUNT_OF(clamps) && !LLVMIsAICmpInst(instruction))
        return false;
    LLVMIntPredicate predicate =
        clamp < COUNT_OF(clamps) ? clamps[clamp].predicate : LLVMGetICmpPredicate(instruction);
    unsigned moving = ir_is_uniform(shapes, LLVMGetOperand(instruction, 0));
    if (moving && LLVMIsAICmpInst(instruction) && !is_equality(predicate))
        predicate += ordering(predicate) < 2 ? 2 : -2;
    *edge = (struct cpu_edge){predicate, LLVMGetOperand(instruction, moving),
                              LLVMGetOperand(instruction, !moving),
                              ir_shape_of(shapes, LLVMGetOperand(instruction, moving)).stride};
    /* A narrow value wraps so often that masks are cheaper than runs. */
    LLVMTypeRef type = LLVMTypeOf(edge->moving);
    unsigned width = LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    return (width == 32 || width == 64) && ir_is_uniform(shapes, edge->limit) && edge->stride &&
           edge->stride >= -MAX_FACTOR && edge->stride <= MAX_FACTOR;
}

LLVMValueRef cpu_distance_to_edge(LLVMBuilderRef builder, struct cpu_edge edge)
{
    /* Flip bits until the comparison is unsigned and the value rises. */
    LLVMTypeRef type = LLVMTypeOf(edge.moving);
    uint64_t sign =
        ir_is_signed(edge.predicate) ? UINT64_C(1) << (LLVMGetIntTypeWidth(type) - 1) : 0;
    LLVMValueRef flip = ir_int(type, (int64_t)(edge.stride < 0 ? ~sign : sign));
    LLVMValueRef value = LLVMBuildXor(builder, LLVMBuildFreeze(builder, edge.moving, ""), flip, "");
    LLVMValueRef limit = LLVMBuildXor(builder, LLVMBuildFreeze(builder, edge.limit, ""), flip, "");

    /* The answer changes on reaching the limit, or on passing it, or for an equality on both. */
    bool on_passing = (ordering(edge.predicate) % 3 == 0) ^ (edge.stride < 0);
    LLVMValueRef to_pass = LLVMBuildSub(builder, limit, value, "");
    LLVMValueRef to_reach = LLVMBuildSub(builder, to_pass, ir_int(type, 1), "");
    LLVMValueRef distance =
        is_equality(edge.predicate)
            ? ir_binary_intrinsic(builder, "llvm.umin", to_pass, to_reach)
            : ir_binary_intrinsic(builder, "llvm.umin", on_passing ? to_pass : to_reach,
                                  LLVMBuildNot(builder, value, ""));
    return LLVMBuildZExtOrBitCast(builder, distance, LLVMInt64TypeInContext(ir_context(value)), "");
}

struct ir_evaluator cpu_start_foreseeing(struct cpu_build *build, LLVMValueRef region,
                                         LLVMValueRef target)
{
    struct ir_evaluator evaluator = {build->builder, .values.arena = build->scratch};
    /* Those left out do not move with the global id. */
    for (unsigned param = 0; param < LLVMCountParams(region); param++)
        if (param != CPU_LANE && param != CPU_REMAINING && param != CPU_ITEM)
            map_put(&evaluator.values, LLVMGetParam(region, param), LLVMGetParam(target, param));
    return evaluator;
}

LLVMValueRef cpu_foresee(const struct ir_shapes *shapes, struct ir_evaluator *evaluator,
                         LLVMValueRef value)
{
    LLVMValueRef copy = ir_shape_of(shapes, value).exact ? ir_evaluate(evaluator, value) : NULL;
    return copy ? LLVMBuildFreeze(evaluator->builder, copy, "") : NULL;
}

/* On its trips, a value goes from `low` up by at most `span`, which has 64 bits. */
struct interval {
    LLVMValueRef low, span;
};

/* For a uniform counter that steps up without wrapping while it, or its next value, is below a
 * limit. */
static struct interval counter_interval(const struct ir_shapes *shapes,
                                        struct ir_evaluator *evaluator, LLVMValueRef phi)
{
    static const struct interval unknown = {0};
    const struct ir_block *header = LLVMIsAPHINode(phi) ? ir_cfg_block_of(shapes->cfg, phi) : NULL;
    if (!header || !ir_is_loop_header(header) || !ir_is_uniform(shapes, phi) ||
        header->loop->latch->successors.count != 2)
        return unknown;
    const struct ir_block *latch = header->loop->latch;
    LLVMValueRef next = ir_incoming_value(phi, latch->ref),
                 test = LLVMGetCondition(latch->terminator);
    int64_t step;
    if (ir_opcode(next) != LLVMAdd || LLVMGetOperand(next, 0) != phi ||
        !ir_constant_int(LLVMGetOperand(next, 1), &step) || step <= 0 || !LLVMIsAICmpInst(test) ||
        !ir_is_uniform(shapes, test) ||
        (LLVMGetOperand(test, 0) != phi && LLVMGetOperand(test, 0) != next))
        return unknown;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    bool is_signed = ir_is_signed(predicate), stays_if_true = latch->successors.items[0] == header;
    if (is_equality(predicate) || ordering(predicate) != (stays_if_true ? 2 : 0) ||
        !(is_signed ? LLVMGetNSW(next) : LLVMGetNUW(next)))
        return unknown;
    LLVMValueRef start =
        cpu_foresee(shapes, evaluator, ir_incoming_value(phi, header->loop->preheader->ref));
    LLVMValueRef limit = cpu_foresee(shapes, evaluator, LLVMGetOperand(test, 1));
    if (!start || !limit)
        return unknown;

    LLVMBuilderRef builder = evaluator->builder;
    LLVMTypeRef wide =
        LLVMIntTypeInContext(ir_context(phi), 2 * LLVMGetIntTypeWidth(LLVMTypeOf(phi)));
    LLVMValueRef span =
        LLVMBuildSub(builder, LLVMBuildIntCast2(builder, limit, wide, is_signed, ""),
                     LLVMBuildIntCast2(builder, start, wide, is_signed, ""), "");
    span =
        LLVMBuildAdd(builder, span,
                     ir_int(wide, (LLVMGetOperand(test, 0) == phi ? step : 0) - stays_if_true), "");
    span = ir_binary_intrinsic(builder, "llvm.smin",
                               ir_binary_intrinsic(builder, "llvm.smax", span, ir_int(wide, 0)),
                               ir_int(wide, FARTHEST + 1));
    return (struct interval){
        start, LLVMBuildTruncOrBitCast(builder, span, LLVMInt64TypeInContext(ir_context(phi)), "")};
}

/* What is left then has the type of the sum, and so all its bits. */
static bool is_not_arithmetic(void *data, LLVMValueRef value)
{
    (void)data;
    LLVMOpcode opcode = ir_opcode(value);
    return opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul && opcode != LLVMShl;
}

/* Fails too if the edge's stride was a wrong guess. */
static struct interval interval_of(const struct ir_shapes *shapes, struct ir_evaluator *evaluator,
                                   const struct cpu_edge *edge)
{
    LLVMBuilderRef builder = evaluator->builder;
    LLVMTypeRef type = LLVMTypeOf(edge->moving),
                i64 = LLVMInt64TypeInContext(LLVMGetTypeContext(type));
    struct ir_affine affine = ir_affine_of(shapes->facts, edge->moving, is_not_arithmetic, NULL);
    struct interval sum = {ir_int(type, affine.offset.constant), ir_int(i64, 0)};
    uint64_t stride = 0;
    for (unsigned i = 0; i < affine.offset.terms.count; i++) {
        struct ir_term term = affine.offset.terms.items[i];
        struct interval own = {cpu_foresee(shapes, evaluator, term.value), ir_int(i64, 0)};
        if (!own.low && term.factor >= -MAX_FACTOR && term.factor <= MAX_FACTOR)
            own = counter_interval(shapes, evaluator, term.value);
        if (!own.low)
            return own;
        if (term.factor < 0)
            own.low = LLVMBuildAdd(builder, own.low,
                                   LLVMBuildTruncOrBitCast(builder, own.span, type, ""), "");
        sum.low = LLVMBuildAdd(builder, sum.low,
                               LLVMBuildMul(builder, own.low, ir_int(type, term.factor), ""), "");
        sum.span = LLVMBuildAdd(
            builder, sum.span,
            LLVMBuildMul(builder, own.span, ir_int(i64, llabs((int32_t)term.factor)), ""), "");
        stride += (uint64_t)term.factor * (uint64_t)ir_shape_of(shapes, term.value).stride;
    }
    return (int64_t)stride == edge->stride ? sum : (struct interval){0};
}

LLVMValueRef cpu_run_before_edge(const struct ir_shapes *shapes, struct ir_evaluator *evaluator,
                                 struct cpu_edge edge, bool wanted)
{
    LLVMBuilderRef builder = evaluator->builder;
    edge.limit = cpu_foresee(shapes, evaluator, edge.limit);
    struct interval interval = interval_of(shapes, evaluator, &edge);
    if (!edge.limit || !interval.low)
        return NULL;
    /* The trip that is furthest behind must have the answer, and keep it as far as the others go.
     */
    LLVMTypeRef i64 = LLVMTypeOf(interval.span);
    edge.moving = interval.low;
    if (edge.stride < 0)
        edge.moving = LLVMBuildAdd(
            builder, edge.moving,
            LLVMBuildTruncOrBitCast(builder, interval.span, LLVMTypeOf(edge.moving), ""), "");
    LLVMValueRef answer = LLVMBuildICmp(builder, edge.predicate, edge.moving, edge.limit, "");
    LLVMValueRef distance = ir_binary_intrinsic(
        builder, "llvm.umin", cpu_distance_to_edge(builder, edge), ir_int(i64, FARTHEST));
    LLVMValueRef fits =
        LLVMBuildAnd(builder, wanted ? answer : LLVMBuildNot(builder, answer, ""),
                     LLVMBuildICmp(builder, LLVMIntUGE, distance, interval.span, ""), "");
    LLVMValueRef steps = LLVMBuildUDiv(builder, LLVMBuildSub(builder, distance, interval.span, ""),
                                       ir_int(i64, llabs(edge.stride)), "");
    return LLVMBuildSelect(builder, fits, LLVMBuildAdd(builder, steps, ir_int(i64, 1), ""),
                           ir_int(i64, 0), "");
}
