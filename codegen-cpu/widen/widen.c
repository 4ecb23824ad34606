/* Make the widened versions of each region: see struct cpu_region. */
#include "codegen-cpu/widen/widen.h"
#include "codegen-cpu/transform/transform.h"
#include "codegen-cpu/widen/widener.h"
#include "ir/clone.h"
#include "ir/passes.h"

static LLVMValueRef tail_mask(const struct widener *self, unsigned part)
{
    LLVMTypeRef i32 = self->build->i32;
    LLVMValueRef remaining =
        LLVMBuildTrunc(self->builder, LLVMGetParam(self->function, CPU_REMAINING), i32, "");
    return LLVMBuildICmp(self->builder, LLVMIntSLT,
                         widen_steps(self, i32, (int64_t)part * self->lanes, 1),
                         ir_splat(self->builder, remaining, self->lanes), "in_range");
}

static LLVMValueRef make_version(struct widener self, const char *suffix, unsigned parts,
                                 bool is_tail)
{
    struct cpu_build *build = self.build;
    LLVMValueRef source = self.shapes->cfg->function;
    self.parts = parts;
    if (is_tail)
        self.elementwise = NULL;
    self.function =
        ir_add_function_like(source, arena_format(self.arena, "%s.%s", ir_name(source), suffix),
                             LLVMVoidTypeInContext(build->context));
    for (unsigned i = 0; i < LLVMCountParams(source); i++)
        widen_define(&self, LLVMGetParam(source, i))->scalar = LLVMGetParam(self.function, i);

    LLVMPositionBuilderAtEnd(self.builder,
                             LLVMAppendBasicBlockInContext(build->context, self.function, ""));
    LLVMSetCurrentDebugLocation2(self.builder, NULL);
    LLVMValueRef *masks = ARENA_NEW(self.arena, LLVMValueRef, parts);
    for (unsigned part = 0; part < parts; part++)
        masks[part] =
            is_tail ? tail_mask(&self, part) : LLVMConstAllOnes(widen_type(&self, build->i1));
    self.masks = masks;
    widen_control_flow(&self);
    ir_run_on_function(self.function, "mem2reg,instsimplify,adce,simplifycfg", build->machine);
    return self.function;
}

static LLVMValueRef make_stacked(struct widener self, const struct cpu_region *region, bool is_tail)
{
    self.is_stacked = true;
    LLVMValueRef function = is_tail
                                ? make_version(self, "stacked_tail", 1, true)
                                : make_version(self, "stacked", region->schedule->row_parts, false);
    if (cpu_jam_rows(self.build, function, region->schedule->rows))
        return function;
    LLVMDeleteFunction(function);
    return NULL;
}

struct widener widen_start(struct cpu_build *build, struct cpu_form *form,
                           const struct ir_shapes *shapes)
{
    struct widener self = {
        .build = build,
        .form = form,
        .arena = build->scratch,
        .builder = build->builder,
        .shapes = shapes,
        .values.arena = build->scratch,
        .lanes = form->kernel->schedule.lanes,
    };
    self.plan = cpu_linearise(build->target->costs, self.shapes);
    struct map *may_wrap = ARENA_NEW(build->scratch, struct map, 1);
    *may_wrap = widen_find_wrapping(build->scratch, self.shapes, self.plan);
    self.may_wrap = may_wrap;
    struct map *elementwise = ARENA_NEW(build->scratch, struct map, 1);
    *elementwise = widen_find_elementwise(build->scratch, self.shapes, self.plan);
    self.elementwise = elementwise;
    return self;
}

/* A sub-group is never cut up, so a short one may need every part. Rows of half the largest size
 * are common where the kernel requires none. */
static void make_for_sub_groups(struct widener self, struct cpu_region *region)
{
    unsigned parts = region->schedule->parts;
    self.is_large = region->schedule->is_large;
    if (!self.is_large && parts == 1)
        region->narrow = make_version(self, "narrow", 1, false);
    if (!self.is_large && parts > 1)
        region->wide = make_version(self, "wide", parts, false);
    if (parts > 1)
        region->wide_tail = make_version(self, "wide_tail", parts, true);
    if (parts == 1 || (!self.is_large && !self.form->kernel->required_sub_group_size))
        region->tail = make_version(self, "tail", 1, true);
}

static void make_versions(struct cpu_build *build, struct cpu_form *form, struct cpu_region *region)
{
    struct widener self =
        widen_start(build, form, ir_shapes_of(&build->facts, region->scalar, IR_ALONG_X));
    if (form->schedule->holds_sub_groups) {
        make_for_sub_groups(self, region);
        return;
    }
    if (region->schedule->rows > 1)
        region->stacked = make_stacked(self, region, false);
    if (region->stacked && cpu_has_bands(form->schedule))
        region->stacked_tail = make_stacked(self, region, true);
    if (form->kind == CPU_BUNDLE) {
        region->narrow = region->stacked ? NULL : make_version(self, "narrow", 1, false);
        return;
    }
    if (region->schedule->parts > 1 && (!region->stacked || cpu_has_bands(form->schedule)))
        region->wide = make_version(self, "wide", region->schedule->parts, false);
    /* Where masks cost little, the tail is as quick for the few vectors that the others leave. */
    bool tail_serves =
        region->schedule->has_cheap_masks && !region->border && (region->stacked || region->wide);
    if (!tail_serves && (!region->schedule->is_large || region->border))
        region->narrow = make_version(self, "narrow", 1, false);
    if (region->border)
        self = widen_start(build, form, ir_shapes_of(&build->facts, region->border, IR_ALONG_X));
    self.is_never_full = region->narrow && !region->border;
    self.is_large = region->schedule->is_large;
    region->tail = make_version(self, "tail", 1, true);
}

void cpu_widen(struct cpu_build *build, struct cpu_form *form)
{
    for (unsigned r = 0; r < form->regions.count; r++) {
        /* Sub-groups run apart, even in a region that has nothing for a work-item to do. */
        if (!form->regions.items[r].is_idle || form->kernel->has_sub_groups)
            make_versions(build, form, &form->regions.items[r]);
        cpu_clear_scratch(build);
    }
}
