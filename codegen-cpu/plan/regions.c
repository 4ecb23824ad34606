/* Choose the schedule of each region of a vector form. */
#include "codegen-cpu/plan/plan.h"

enum {
    HEAVY_PASS = 100,
    MANY_REGIONS = 8
};

/* More lanes would each take a line in the same set of the cache. */
static bool only_transposes(const struct cpu_planner *self)
{
    return self->whole->lanes > self->build->target->costs->cache_ways &&
           !self->whole->forms[CPU_COLUMNS].is_used && !cpu_needs_company(self->estimate) &&
           cpu_walks_columns(self);
}

static void plan_region(const struct cpu_planner *self)
{
    const struct cpu_target *target = self->build->target;
    struct cpu_estimate estimate = self->estimate;
    unsigned room = target->registers * 3 / 4;
    if (self->form->kind != CPU_BUNDLE) {
        if (!self->build->wishes.step && only_transposes(self))
            self->whole->lanes = target->costs->cache_ways;
        if (!self->build->wishes.step)
            cpu_plan_rival(self);
        if (estimate.pressure > target->registers)
            self->schedule->chain_groups = (estimate.pressure + room - 1) / room;
    }
    self->schedule->is_large = estimate.cost > target->costs->largest_pass;
    if (self->form->schedule->holds_sub_groups) {
        self->schedule->parts = cpu_largest_sub_group(self->form->kernel) / self->whole->lanes;
        self->schedule->is_large |= self->form->kernel->is_seldom_run;
        if (!self->schedule->is_large)
            cpu_plan_memory(self);
        return;
    }
    /* Beside a better form on columns, that on rows has few launches, and gathers in any case. */
    bool is_second =
        self->form->kind == CPU_ROWS && self->whole->prefers_columns && !self->build->wishes.step;
    if (self->form->kernel->is_seldom_run || is_second) {
        self->schedule->parts = 1;
        self->schedule->is_large |= target->has_mask_registers || is_second;
        return;
    }
    self->schedule->has_cheap_masks =
        target->has_mask_registers || cpu_parts_to_stream(self) > 1 ||
        cpu_has_strips(self->of_form) ||
        (estimate.cost >= HEAVY_PASS && 4 * estimate.gathering < estimate.work);
    cpu_plan_jamming(self);
    self->schedule->is_large |=
        target->has_mask_registers && self->form->regions.count > MANY_REGIONS &&
        self->form->kind != CPU_BUNDLE && !self->form->kernel->is_tiled && !estimate.scattered;
    cpu_plan_memory(self);
}

void cpu_plan_regions(struct cpu_build *build, struct cpu_form *form)
{
    struct cpu_schedule *whole = &form->kernel->schedule;
    struct cpu_form_schedule *of_form = &whole->forms[form->kind];
    of_form->regions = ARENA_NEW(build->arena, struct cpu_region_schedule, form->regions.count);
    of_form->prefetches.count = 0;
    of_form->streamed.arena = build->arena;
    for (unsigned r = 0; r < form->regions.count; r++) {
        struct cpu_region *region = &form->regions.items[r];
        struct cpu_planner self = {build,
                                   form,
                                   region,
                                   whole,
                                   of_form,
                                   &of_form->regions[r],
                                   .shapes =
                                       ir_shapes_of(&build->facts, region->scalar, IR_ALONG_X)};
        self.estimate = cpu_estimate_region(build->target->costs, self.shapes);
        if (form->kind != CPU_BUNDLE && cpu_prefer_one_lane(&self))
            return;
        plan_region(&self);
        region->schedule = self.schedule;
        if (self.schedule->parts * whole->lanes > of_form->step)
            of_form->step = self.schedule->parts * whole->lanes;
        if (build->notes)
            text_format(build->notes, "; %s: latency %u, cost %u, pressure %u\n",
                        ir_name(region->scalar), self.estimate.latency, self.estimate.cost,
                        self.estimate.pressure);
    }
    form->kernel->report->width = whole->lanes;
    form->kernel->report->step = whole->forms[CPU_ROWS].step;
}
