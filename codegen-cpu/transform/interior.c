/* Give a stencil a version for the interior, where no index meets an edge.
 *
 *   border:    if (x + i >= 0) sum += row[min(x + i, last)];
 *   interior:  sum += row[x + i];
 *
 * Whole vectors run the interior version, which has no clamp, mask or gather. The original becomes
 * the tail, and takes the rest. A `room` function tells how many work-items, from a given one on,
 * are in the interior on every trip of the kernel's loops. The end of a row of a flattened
 * index is an edge too: see quotients.h.
 */
#include "codegen-cpu/analysis/interval.h"
#include "codegen-cpu/build.h"
#include "codegen-cpu/transform/quotients.h"
#include "ir/passes.h"

enum {
    LARGEST_MARGIN = 64,
    STEPS_TO_ADDRESS = 6,
    MAX_NESTED_DIVISIONS = 3
};

/* A side of the image: `moving` must stay on the inner side of `limit`, by at least `gap`. */
struct edge {
    LLVMValueRef moving, limit;
    bool is_signed, is_upper;
    bool is_point; /* of an equality, for which either side will do */
    int gap;
    LLVMValueRef inside; /* the instruction's value there */
};

static const struct clamp {
    const char *intrinsic;
    bool is_signed, is_upper;
} clamps[] = {
    {"llvm.smin.", true, true},
    {"llvm.smax.", true, false},
    {"llvm.umin.", false, true},
    {"llvm.umax.", false, false},
};

static bool leads_to_address(LLVMValueRef value, unsigned depth)
{
    IR_EACH_USE (use, value)
        if (LLVMIsAGetElementPtrInst(LLVMGetUser(use)) ||
            (depth > 0 && !LLVMIsAICmpInst(LLVMGetUser(use)) &&
             leads_to_address(LLVMGetUser(use), depth - 1)))
            return true;
    return false;
}

static bool describe_clamp(LLVMValueRef call, struct edge *edge)
{
    for (unsigned i = 0; i < COUNT_OF(clamps); i++) {
        if (!ir_calls(call, clamps[i].intrinsic))
            continue;
        edge->is_signed = clamps[i].is_signed;
        edge->is_upper = clamps[i].is_upper;
        edge->inside = edge->moving;
        return leads_to_address(call, STEPS_TO_ADDRESS);
    }
    return false;
}

/* Most work-items are taken to be past a small constant, and with an offset, short of any other
 * limit. A bare id could be on either side of one, as in `x < radius` and `x < width`. */
static bool describe_comparison(LLVMValueRef comparison, struct edge *edge)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    int64_t constant = INT64_MAX;
    (void)ir_constant_int(edge->limit, &constant);
    edge->is_signed = cpu_is_signed(predicate);
    edge->is_upper = constant > LARGEST_MARGIN;
    bool has_offset = ir_opcode(edge->moving) == LLVMAdd || ir_opcode(edge->moving) == LLVMSub;
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE) {
        edge->is_point = edge->is_signed = true;
        edge->gap = 1;
        edge->inside = ir_int(LLVMTypeOf(comparison), predicate == LLVMIntNE);
        return true;
    }
    if ((edge->is_upper && !has_offset) || (constant < 0 && !edge->is_signed))
        return false;
    /* The predicates come in the order >, >=, <, <=. */
    unsigned order = predicate - (edge->is_signed ? LLVMIntSGT : LLVMIntUGT);
    bool is_less = (order >= 2) == (edge->moving == LLVMGetOperand(comparison, 0));
    bool holds_at_limit = order % 2, holds = is_less == edge->is_upper;
    edge->gap = holds != holds_at_limit;
    edge->inside = ir_int(LLVMTypeOf(comparison), holds);
    return true;
}

static bool describe(const struct cpu_shapes *shapes, LLVMValueRef instruction, struct edge *edge)
{
    bool compares = LLVMIsAICmpInst(instruction);
    if (!compares && !(LLVMIsACallInst(instruction) && LLVMGetNumArgOperands(instruction) == 2))
        return false;
    unsigned moving = cpu_is_uniform(shapes, LLVMGetOperand(instruction, 0));
    *edge = (struct edge){.moving = LLVMGetOperand(instruction, moving),
                          .limit = LLVMGetOperand(instruction, !moving)};
    if (LLVMTypeOf(edge->moving) != LLVMInt32TypeInContext(ir_context(instruction)) ||
        !cpu_is_uniform(shapes, edge->limit) || cpu_shape_of(shapes, edge->moving).stride <= 0)
        return false;
    return compares ? describe_comparison(instruction, edge) : describe_clamp(instruction, edge);
}

/* The work-items, from the first lane on, that stay clear of the edge and do not wrap; or NULL. */
static LLVMValueRef room_before(const struct cpu_build *build, const struct cpu_shapes *shapes,
                                struct ir_cloner *cloner, const struct edge *edge)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef limit = cpu_foresee(shapes, cloner, edge->limit);
    struct cpu_interval moving = cpu_interval_of(shapes, cloner, edge->moving);
    if (!limit || !moving.low)
        return NULL;
    LLVMTypeRef i64 = build->i64;
    limit = LLVMBuildIntCast2(builder, limit, i64, edge->is_signed, "");
    LLVMValueRef is_upper = edge->is_point
                                ? LLVMBuildICmp(builder, LLVMIntSLT, moving.low, limit, "")
                                : ir_int(build->i1, edge->is_upper);
    LLVMValueRef least =
        LLVMBuildSelect(builder, is_upper, ir_int(i64, edge->is_signed ? INT32_MIN : 0),
                        LLVMBuildAdd(builder, limit, ir_int(i64, edge->gap), ""), "");
    LLVMValueRef most =
        LLVMBuildSelect(builder, is_upper, LLVMBuildSub(builder, limit, ir_int(i64, edge->gap), ""),
                        ir_int(i64, edge->is_signed ? INT32_MAX : UINT32_MAX), "");
    LLVMValueRef fits =
        LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntSGE, moving.low, least, ""),
                     LLVMBuildICmp(builder, LLVMIntSLE, moving.high, most, ""), "");
    LLVMValueRef steps =
        LLVMBuildUDiv(builder, LLVMBuildSub(builder, most, moving.high, ""),
                      ir_int(build->i64, cpu_shape_of(shapes, edge->moving).stride), "");
    return LLVMBuildSelect(builder, fits, LLVMBuildAdd(builder, steps, ir_int(build->i64, 1), ""),
                           ir_int(build->i64, 0), "");
}

/* Takes one edge out of the interior. Returns the room before it, or NULL if it stays. */
typedef LLVMValueRef remover(struct cpu_build *build, const struct cpu_shapes *shapes,
                             struct ir_cloner *to_room, LLVMValueRef instruction);

static LLVMValueRef remove_edge(struct cpu_build *build, const struct cpu_shapes *shapes,
                                struct ir_cloner *to_room, LLVMValueRef instruction)
{
    struct edge edge;
    LLVMValueRef items =
        describe(shapes, instruction, &edge) ? room_before(build, shapes, to_room, &edge) : NULL;
    if (items)
        LLVMReplaceAllUsesWith(instruction, edge.inside);
    return items;
}

static bool ends_rows(const struct cpu_shapes *shapes, LLVMValueRef instruction)
{
    return cpu_is_steady_division(shapes, instruction) &&
           leads_to_address(instruction, STEPS_TO_ADDRESS);
}

static LLVMValueRef remove_row_end(struct cpu_build *build, const struct cpu_shapes *shapes,
                                   struct ir_cloner *to_room, LLVMValueRef instruction)
{
    return ends_rows(shapes, instruction) ? cpu_divide_once(build, shapes, to_room, instruction)
                                          : NULL;
}

/* Lowers `*least` for each edge that is removed, and returns whether any was. */
static bool remove_all(struct cpu_build *build, remover *remove, LLVMValueRef interior,
                       struct ir_cloner *to_room, LLVMValueRef *least)
{
    const struct cpu_shapes *shapes = cpu_analyse_shapes(build->scratch, interior, CPU_ALONG_X);
    LLVMValueRef before = *least;
    for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
        IR_EACH_INSTRUCTION (instruction, shapes->cfg->blocks.items[i]->ref) {
            LLVMValueRef items = remove(build, shapes, to_room, instruction);
            if (items)
                *least = ir_binary_intrinsic(build->builder, "llvm.umin", *least, items);
        }
    }
    return *least != before;
}

/* Takes the edges out of `interior` and writes `room`. Returns whether there were any. */
static bool remove_edges(struct cpu_build *build, LLVMValueRef interior, LLVMValueRef room)
{
    LLVMBuilderRef builder = build->builder;
    struct ir_cloner to_room = ir_cloner_start(build->scratch, builder, interior, room);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(build->context, room, ""));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMValueRef remaining = LLVMGetParam(room, CPU_REMAINING), least = remaining;
    /* A remainder becomes strided, so it may be divided again, or meet an edge. */
    for (unsigned round = 0; round < MAX_NESTED_DIVISIONS; round++)
        if (!remove_all(build, remove_row_end, interior, &to_room, &least))
            break;
    remove_all(build, remove_edge, interior, &to_room, &least);
    LLVMBuildRet(builder, least);
    return least != remaining;
}

static bool has_edge(struct arena *arena, LLVMValueRef function)
{
    const struct cpu_shapes *shapes = cpu_analyse_shapes(arena, function, CPU_ALONG_X);
    ir_values all = ir_instructions(arena, function);
    struct edge edge;
    for (unsigned i = 0; i < all.count; i++)
        if (describe(shapes, all.items[i], &edge) || ends_rows(shapes, all.items[i]))
            return true;
    return false;
}

void cpu_find_interior(struct cpu_build *build, struct cpu_path *path)
{
    /* Only groups that run as one are sure to have long rows. */
    struct cpu_region *region = &path->regions.items[0];
    if (!path->kernel->fuses_groups || path->kernel->is_tiled ||
        !has_edge(build->scratch, region->scalar))
        return;
    const char *name = ir_name(region->scalar);
    LLVMValueRef interior = ir_clone_function(build->scratch, build->builder, region->scalar,
                                              arena_format(build->scratch, "%s.interior", name));
    LLVMValueRef room =
        ir_add_function_like(interior, arena_format(build->scratch, "%s.room", name), build->i64);
    if (!remove_edges(build, interior, room)) {
        LLVMDeleteFunction(interior);
        LLVMDeleteFunction(room);
        return;
    }
    ir_run_on_function(interior, IR_INSTCOMBINE ",simplifycfg,early-cse,loop-mssa(licm),adce",
                       build->machine);
    ir_canonicalise(interior, build->machine);
    region->border = region->scalar;
    region->scalar = interior;
    region->room = room;
}
