/* Find the vectorised kernels that may be faster at one lane, for the runtime to time both. */
#include "codegen-cpu/plan/plan.h"

enum {
    MOST_RIVAL_REGIONS = 4, /* a kernel with more is written for work-items that run in step */
    MOST_ON_ELEMENT = 16    /* of a packed vector, in cost */
};

/* Whether the source stores a register's worth of bytes or shorts, after so little work on each
 * that sorting them into lanes may cost more. */
static bool is_light_on_packed_vectors(const struct cpu_planner *self)
{
    const struct cpu_form *one_lane = &self->form->kernel->forms[CPU_ONE_LANE];
    if (one_lane->regions.count != 1)
        return false;
    ir_values all = ir_instructions(self->build->scratch, one_lane->regions.items[0].scalar);
    uint64_t elements = 0;
    for (unsigned i = 0; i < all.count; i++) {
        if (!LLVMIsAStoreInst(all.items[i]) || ir_access_size(all.items[i]) < CPU_PIECE)
            continue;
        LLVMTypeRef type = ir_accessed_type(all.items[i]);
        if (LLVMSizeOfTypeInBits(self->build->layout, ir_scalar_type(type)) < 32)
            elements += LLVMGetVectorSize(type);
    }
    return self->estimate.work < MOST_ON_ELEMENT * elements;
}

/* Lanes have nothing to share out in such a region, which is often run by one work-item. */
static bool has_only_uniform_loops(const struct cpu_planner *self)
{
    bool has_loop = false;
    for (unsigned i = 0; i < self->shapes->cfg->blocks.count; i++)
        has_loop |= self->shapes->cfg->blocks.items[i]->loop != NULL;
    return has_loop && !self->estimate.has_loop && self->form->regions.count == 1;
}

static bool is_ruled_by_scatters(const struct cpu_planner *self)
{
    struct cpu_estimate estimate = self->estimate;
    if (self->form->regions.count != 1 || !estimate.has_loop || !estimate.scattering ||
        2 * estimate.scattered <= estimate.work)
        return false;
    ir_values all = ir_instructions(self->build->scratch, self->region->scalar);
    for (unsigned i = 0; i < all.count; i++)
        if (cpu_goes_down_columns(self->shapes, all.items[i]))
            return false;
    return true;
}

/* A gather's cost depends on the cache's sets and pages, and that of divergence on the data. */
static bool has_unsure_cost(struct cpu_estimate estimate)
{
    return estimate.has_divergent_loop || 4 * estimate.scattered > estimate.work;
}

void cpu_plan_rival(const struct cpu_planner *self)
{
    struct cpu_schedule *whole = self->whole;
    bool is_usual = (self->form->kind == CPU_COLUMNS) == whole->prefers_columns;
    if (!is_usual || whole->has_rival || self->form->kernel->is_seldom_run ||
        self->form->regions.count > MOST_RIVAL_REGIONS)
        return;
    bool is_packed = is_light_on_packed_vectors(self);
    if (!(is_packed || has_only_uniform_loops(self) || has_unsure_cost(self->estimate)) ||
        !cpu_may_change_code(self->build, self->form->kernel))
        return;
    whole->has_rival = true;
    whole->favours_rival = is_packed || is_ruled_by_scatters(self);
    whole->tuning = CPU_VECTORISE_LOOPS;
    /* A gather takes as long with few lanes on. */
    unsigned enough = whole->lanes / 2 + !self->build->target->has_mask_registers;
    if (4 * self->estimate.gathering > self->estimate.work && whole->shortest_row < enough &&
        whole->fuses_groups)
        whole->shortest_row = enough;
}
