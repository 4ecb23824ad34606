/* Which forms a kernel gets. The figures here are from timing each factor on an H200.
 *
 * Coarsening gains in two ways. A short kernel waits for memory and for its groups to be started,
 * and so gains whatever its neighbours do. A loop keeps the GPU busy as it is, and gains only by
 * what they have in common.
 */
#include "codegen-gpu/forms/steps.h"
#include "codegen-gpu/lanes.h"
#include "ir/mangle.h"
#include "ir/metadata.h"

#include <string.h>

enum {
    WARP = 32,
    TRIPS = 16, /* that a loop is taken to make */
    DEEPEST = 4,
    MEMORY_COST = 4,
    MATHS_COST = 20,
    LARGEST_FORM = 3000, /* in instructions */
    LEAST_FOR_ONE_WARP = 120,
    LARGEST_IN_PLACE =
        200,           /* so that its plain code does not miss the registers that it gives up */
    MOST_CARRIED = 64, /* values that all the neighbours keep from one trip to the next */

    /* Costs of a kernel with no loop. */
    TINY = 90,
    SHORT = 400,
    MEDIUM = 800,

    /* Threads for each compute unit, which holds 2,048. */
    FEWEST = 256,
    FEW = 512,
    HALF_FULL = 1024,
    FULL = 2048
};

/* What neighbours along an axis have in common. Each is a cost. */
struct likeness {
    bool can_join;
    uint64_t all, in_loops;
    uint64_t shared, guarded; /* in loops. Neighbours take turns at the second */
    uint64_t in_turn;         /* in loops that are guarded as a whole */
    uint64_t shared_loads;
    uint64_t loop_stores;
    unsigned carried; /* the most values of its own that a neighbour has at a loop's head */
};

static uint64_t weight_of(const struct ir_block *block)
{
    uint64_t weight = 1;
    for (unsigned depth = 0; block->loop && depth < block->loop->depth && depth < DEEPEST; depth++)
        weight *= TRIPS;
    return weight;
}

static bool is_far(const struct ir_shapes *shapes, LLVMValueRef address)
{
    return ir_shape_of(shapes, address).kind == IR_VARYING ||
           gpu_stride_of(shapes, address) >= GPU_SECTOR;
}

static bool is_global(LLVMValueRef address)
{
    return address && LLVMGetPointerAddressSpace(LLVMTypeOf(address)) == IR_GLOBAL;
}

struct accesses {
    uint64_t against_x, against_y; /* the weight of those that are far along only that axis */
    bool loop_loads, loop_walks_rows, loop_gathers;
};

static struct accesses weigh_accesses(const struct gpu_shaper *self,
                                      const struct gpu_survey *survey)
{
    struct ir_facts facts = {self->arena, .find_id = gpu_find_id};
    const struct ir_shapes *along_x = ir_shapes_of(&facts, survey->kernel, IR_ALONG_X),
                           *along_y = ir_shapes_of(&facts, survey->kernel, IR_ALONG_Y);
    struct accesses result = {0};
    for (unsigned b = 0; b < along_x->cfg->blocks.count; b++) {
        const struct ir_block *block = along_x->cfg->blocks.items[b];
        IR_EACH_INSTRUCTION (each, block->ref) {
            LLVMValueRef address = ir_address_of(each);
            if (!is_global(address))
                continue;
            bool far_x = is_far(along_x, address), far_y = is_far(along_y, address);
            result.against_x += far_x && !far_y ? weight_of(block) : 0;
            result.against_y += far_y && !far_x ? weight_of(block) : 0;
            result.loop_loads |= block->loop && LLVMIsALoadInst(each);
            result.loop_walks_rows |= block->loop && far_x;
            result.loop_gathers |= block->loop && LLVMIsALoadInst(gpu_find_cause(along_x, address));
        }
    }
    return result;
}

/* A warp should lie along the axis on which its accesses are near, or across both. */
static unsigned choose_warp_width(const struct gpu_survey *survey, struct accesses accesses)
{
    if (!survey->uses_y || !accesses.against_x || accesses.against_y > 4 * accesses.against_x)
        return WARP;
    return accesses.against_x > 2 * accesses.against_y ? 2 : 4;
}

static unsigned lanes_of(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return type == ir_scalar_type(type) ? 1 : LLVMGetVectorSize(type);
}

static uint64_t cost_of(const struct gpu_shaper *self, LLVMValueRef instruction)
{
    static const char *const maths[] = {"sin", "cos", "tan", "exp", "log", "pow", "erf", "gamma"};
    if (ir_address_of(instruction) || gpu_reads(instruction) || gpu_may_write(instruction))
        return MEMORY_COST;
    const char *name = ir_unmangled_name(self->arena, ir_callee_name(instruction));
    uint64_t lanes = lanes_of(instruction);
    for (size_t i = 0; i < COUNT_OF(maths); i++)
        if (strstr(name, maths[i]) && !strstr(name, "native_"))
            return lanes * MATHS_COST;
    bool is_free = LLVMIsAPHINode(instruction) || LLVMIsACastInst(instruction) ||
                   LLVMIsAFreezeInst(instruction) || LLVMIsAShuffleVectorInst(instruction) ||
                   LLVMIsAExtractElementInst(instruction) || LLVMIsAInsertElementInst(instruction);
    return is_free ? 0 : lanes;
}

/* Unrolling spares these already. */
static bool is_loop_control(const struct ir_block *block, LLVMValueRef instruction)
{
    if (block != block->loop->latch || block->successors.count != 2)
        return false;
    LLVMValueRef test = LLVMGetCondition(block->terminator);
    return instruction == block->terminator || instruction == test ||
           (LLVMIsAICmpInst(test) && instruction == LLVMGetOperand(test, 0));
}

static struct likeness compare(const struct gpu_shaper *self, const struct gpu_item *item,
                               unsigned axis)
{
    struct gpu_comparison comparison;
    struct likeness result = {.can_join = gpu_compare(self, item, axis, &comparison)};
    const struct ir_dependence *differs = &comparison.differs;
    for (unsigned b = 0; b < differs->cfg->blocks.count; b++) {
        const struct ir_block *block = differs->cfg->blocks.items[b];
        unsigned carried = 0;
        IR_EACH_PHI (phi, block->ref)
            carried += ir_is_loop_header(block) && ir_depends(differs, phi) ? lanes_of(phi) : 0;
        result.carried = carried > result.carried ? carried : result.carried;
        IR_EACH_INSTRUCTION (each, block->ref) {
            uint64_t cost = weight_of(block) * cost_of(self, each);
            result.all += cost;
            uint64_t shared = ir_depends(differs, each) ? 0 : cost;
            result.shared_loads += gpu_reads(each) ? shared : 0;
            if (!block->loop || (shared && is_loop_control(block, each)))
                continue;
            result.guarded += differs->guarded[b] ? cost : 0;
            result.in_loops += cost;
            result.shared += shared;
            result.in_turn += differs->guarded[block->loop->header->number] ? cost : 0;
            result.loop_stores +=
                LLVMIsAStoreInst(each) && is_global(ir_address_of(each)) ? cost : 0;
        }
    }
    return result;
}

static unsigned factor_for_loops(const struct gpu_survey *survey, struct likeness likeness)
{
    if (!likeness.can_join || 2 * likeness.in_turn > likeness.in_loops ||
        likeness.shared == likeness.in_loops)
        return 1;
    /* Each barrier that is spared is worth more than its instruction. */
    if (survey->cooperates ? 5 * likeness.shared >= likeness.in_loops
                           : 3 * likeness.shared >= likeness.in_loops && !likeness.guarded)
        return 4;
    return 7 * likeness.shared >= likeness.in_loops ? 2 : 1;
}

struct planner {
    const struct gpu_shaper *shaper;
    const struct gpu_survey *survey;
    gpu_plan plan;
    unsigned carried;
};

static void add(struct planner *self, unsigned x, unsigned y, unsigned fewest_threads)
{
    if (self->survey->size * x * y <= LARGEST_FORM &&
        (x * y == 1 || self->carried * x * y <= MOST_CARRIED))
        LIST_PUSH(self->shaper->arena, self->plan,
                  (struct container_form){.factors = {x, y}, .fewest_threads = fewest_threads});
}

static void plan_short(struct planner *self, const struct likeness along[2], unsigned warp_width)
{
    unsigned factor = along[0].all <= SHORT ? 4 : 2;
    bool is_tiny = along[0].all <= TINY;
    if (along[0].all > MEDIUM)
        return;
    if (is_tiny && along[0].can_join && along[1].can_join && !self->survey->cooperates)
        add(self, warp_width == WARP ? 2 : 4, warp_width == WARP ? 4 : 2, FULL);
    if (along[1].can_join && (warp_width == WARP || !along[0].can_join))
        add(self, 1, factor, HALF_FULL);
    else if (along[0].can_join)
        add(self, factor, 1, HALF_FULL);
}

static void plan_loops(struct planner *self, const struct likeness along[2],
                       struct accesses accesses)
{
    unsigned x = factor_for_loops(self->survey, along[0]),
             y = factor_for_loops(self->survey, along[1]);
    if (y > 1) {
        add(self, 1, y, FULL);
    } else if (x > 1 && !accesses.loop_walks_rows) {
        if (x == 4 && self->survey->cooperates && along[0].all <= (uint64_t)TRIPS * TINY)
            add(self, 8, 1, FULL);
        add(self, x, 1, self->survey->cooperates ? HALF_FULL : FULL);
    }
}

/* As in a matrix product, each load serves a row or a column of the neighbours. */
static bool suits_tiles(const struct likeness along[2])
{
    bool suits = true;
    for (int d = 0; d < 2; d++)
        suits &=
            along[d].can_join && !along[d].guarded && 7 * along[d].shared_loads >= along[d].all;
    return suits;
}

static void plan_coarse(struct planner *self, const struct gpu_item *item, struct accesses accesses,
                        unsigned warp_width, bool in_place)
{
    struct likeness along[2] = {compare(self->shaper, item, 0)};
    if (self->survey->uses_y)
        along[1] = compare(self->shaper, item, 1);
    /* Without a promise that buffers are apart, a store in a loop holds back its neighbours' loads.
     */
    if (self->survey->has_private_array ||
        (in_place && (along[0].loop_stores || self->survey->size > LARGEST_IN_PLACE)))
        return;
    self->carried = along[0].carried > along[1].carried ? along[0].carried : along[1].carried;
    if (suits_tiles(along)) {
        add(self, 4, 4, FEWEST);
        add(self, 2, 4, FEWEST);
        add(self, 2, 2, FEWEST);
    } else if (along[0].in_loops) {
        plan_loops(self, along, accesses);
    } else if (!in_place) {
        plan_short(self, along, warp_width);
    }
}

/* Forms that gain only by the runtime's promises and its choice of groups. Gathers can lose by
 * those, since loads that are started sooner push each other out of the cache. */
static void plan_single(struct planner *self, struct accesses accesses, unsigned warp_width)
{
    const struct gpu_survey *survey = self->survey;
    if (survey->cooperates && !survey->uses_y && survey->size > LEAST_FOR_ONE_WARP &&
        !ir_function_metadata(survey->kernel, "reqd_work_group_size"))
        LIST_PUSH(self->shaper->arena, self->plan,
                  (struct container_form){.factors = {1, 1}, .flags = CONTAINER_FORM_ONE_WARP});
    if (!accesses.loop_gathers &&
        (accesses.loop_loads || warp_width < WARP || (!self->plan.count && survey->size <= SHORT)))
        add(self, 1, 1, accesses.loop_loads ? FEW : 0);
    if (accesses.loop_loads)
        LIST_PUSH(self->shaper->arena, self->plan,
                  (struct container_form){.factors = {1, 1}, .most_threads = FEW});
}

gpu_plan gpu_plan_forms(const struct gpu_shaper *self, const struct gpu_item *item, bool in_place)
{
    const struct gpu_survey *survey = item->survey;
    const struct gpu_wishes *wishes = self->job->wishes;
    struct planner planner = {self, survey, {0}, 0};
    struct accesses accesses = weigh_accesses(self, survey);
    unsigned width = item->has_any_group ? choose_warp_width(survey, accesses) : WARP;
    for (unsigned i = 0; i < wishes->forms.count; i++)
        LIST_PUSH(self->arena, planner.plan, wishes->forms.items[i]);
    if (!wishes->forms.count)
        plan_coarse(&planner, item, accesses, width, in_place);
    if (!wishes->forms.count && !in_place)
        plan_single(&planner, accesses, width);
    for (struct container_form *form = planner.plan.items;
         form < planner.plan.items + planner.plan.count; form++) {
        form->warp_width = width;
        form->flags |= (item->has_any_group ? CONTAINER_FORM_ANY_GROUP : 0) |
                       (survey->may_round_otherwise ? 0 : CONTAINER_FORM_SAME_BITS);
    }
    return planner.plan;
}
