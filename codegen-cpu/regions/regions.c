/* Split an item function at its barriers.
 *
 * Region 0 is all that can be reached from the start before a barrier; region n, the same from
 * the nth barrier. A block may be copied into several. Running one region for every work-item,
 * then the next, gives the barriers their meaning, and leaves the vectoriser functions that have
 * none. This is the continuation-based scheme of Karrenberg and Hack.
 *
 * On reaching a barrier, a region saves what it has changed and the number of the next region.
 */
#include "codegen-cpu/regions/regions.h"
#include "codegen-cpu/regions/context.h"
#include "ir/address.h"
#include "ir/clone.h"
#include "ir/passes.h"

struct splitter {
    struct cpu_build *build;
    const struct cpu_form *form;
    const struct cpu_context *context;
    cpu_block_list barriers;
    unsigned number;
    struct cpu_region *region;
    struct ir_cloner cloner;
    struct map blocks;    /* the original blocks in this region */
    struct map variables; /* a kept value, and its copy here, to the alloca that tracks it */
};

static bool is_defined_here(const struct splitter *self, const struct cpu_kept_value *kept)
{
    return map_get(&self->blocks, LLVMGetInstructionParent(kept->value));
}

/* Most values are restored where they are used, which keeps them out of registers until then.
 * These go through a variable: one that the region defines again, and one with a known shape,
 * which LLVM would forget on merging two loads. */
static void add_variables(struct splitter *self)
{
    struct cpu_build *build = self->build;
    for (unsigned i = 0; i < self->context->values.count; i++) {
        const struct cpu_kept_value *kept = self->context->values.items[i];
        bool live_in = self->number && kept->live_at[self->number - 1];
        if (!is_defined_here(self, kept) && !(live_in && kept->shape.kind != IR_VARYING))
            continue;
        LLVMValueRef variable = ir_variable(build->builder, LLVMTypeOf(kept->value), "");
        map_put(&self->variables, kept->value, variable);
        if (live_in)
            LLVMBuildStore(build->builder, cpu_restore(build, self->region->scalar, kept),
                           variable);
    }
}

static LLVMValueRef read_variable(const struct splitter *self, LLVMValueRef variable)
{
    return LLVMBuildLoad2(self->build->builder, LLVMGetAllocatedType(variable), variable, "");
}

static void set_waiting(const struct splitter *self, unsigned number)
{
    if (self->context->waiting_for)
        cpu_save(self->build, self->region->scalar, self->context->waiting_for,
                 ir_int(self->build->i32, number));
}

/* Replaces the edge into a barrier. */
static void add_exit(struct splitter *self, unsigned barrier)
{
    struct cpu_build *build = self->build;
    LLVMValueRef function = self->region->scalar;
    LLVMBasicBlockRef exit = LLVMAppendBasicBlockInContext(build->context, function, "barrier");
    map_put(&self->cloner.values, LLVMBasicBlockAsValue(self->barriers.items[barrier]),
            LLVMBasicBlockAsValue(exit));
    LIST_PUSH(build->arena, self->region->successors, barrier + 1);

    ir_position_before(build->builder, LLVMGetFirstInstruction(self->barriers.items[barrier]));
    LLVMPositionBuilderAtEnd(build->builder, exit);
    for (unsigned i = 0; i < self->context->values.count; i++) {
        const struct cpu_kept_value *kept = self->context->values.items[i];
        if (kept->live_at[barrier] && is_defined_here(self, kept))
            cpu_save(build, function, kept,
                     read_variable(self, map_get(&self->variables, kept->value)));
    }
    set_waiting(self, barrier + 1);
    cpu_announce(build, self->form, function, ir_int(build->i32, barrier + 1));
    LLVMBuildRetVoid(build->builder);
}

static void enter(const struct splitter *self, LLVMBasicBlockRef prelude, LLVMBasicBlockRef first)
{
    struct cpu_build *build = self->build;
    LLVMValueRef function = self->region->scalar;
    LLVMPositionBuilderAtEnd(build->builder, prelude);
    if (!self->context->waiting_for || !self->number) {
        LLVMBuildBr(build->builder, first);
        return;
    }
    LLVMBasicBlockRef elsewhere = LLVMAppendBasicBlockInContext(build->context, function, "");
    LLVMValueRef wanted = cpu_restore(build, function, self->context->waiting_for);
    LLVMValueRef is_here =
        LLVMBuildICmp(build->builder, LLVMIntEQ, wanted, ir_int(build->i32, self->number), "");
    LLVMBuildCondBr(build->builder, is_here, first, elsewhere);
    LLVMPositionBuilderAtEnd(build->builder, elsewhere);
    if (cpu_may_part(self->form))
        cpu_announce(build, self->form, function, wanted);
    LLVMBuildRetVoid(build->builder);
}

static void rewrite_operands(const struct splitter *self, LLVMValueRef copy)
{
    for (int k = 0; k < LLVMGetNumOperands(copy); k++) {
        LLVMValueRef operand = LLVMGetOperand(copy, k);
        LLVMValueRef variable = map_get(&self->variables, operand);
        const struct cpu_kept_value *kept = map_get(&self->context->by_value, operand);
        if (!variable && !kept)
            continue;
        ir_position_at_use(self->build->builder, copy, (unsigned)k);
        LLVMSetOperand(copy, k,
                       variable ? read_variable(self, variable)
                                : cpu_restore(self->build, self->region->scalar, kept));
    }
}

static void connect_kept_values(struct splitter *self)
{
    const ir_values *originals = &self->cloner.originals;
    for (unsigned i = 0; i < originals->count; i++) {
        LLVMValueRef variable = map_get(&self->variables, originals->items[i]);
        if (variable)
            map_put(&self->variables, ir_cloned(&self->cloner, originals->items[i]), variable);
    }
    for (unsigned i = 0; i < originals->count; i++)
        rewrite_operands(self, ir_cloned(&self->cloner, originals->items[i]));

    for (unsigned i = 0; i < originals->count; i++) {
        LLVMValueRef copy = ir_cloned(&self->cloner, originals->items[i]);
        LLVMValueRef variable = map_get(&self->variables, copy);
        if (variable) {
            ir_position_before(self->build->builder,
                               LLVMIsAPHINode(copy)
                                   ? ir_first_non_phi(LLVMGetInstructionParent(copy))
                                   : LLVMGetNextInstruction(copy));
            LLVMBuildStore(self->build->builder, copy, variable);
        } else if (LLVMIsAReturnInst(copy)) {
            ir_position_before(self->build->builder, copy);
            set_waiting(self, 0);
            LIST_PUSH(self->build->arena, self->region->successors, 0);
        }
    }
}

static void extract(struct splitter *self, LLVMValueRef item)
{
    struct cpu_build *build = self->build;
    LLVMValueRef function = self->region->scalar;
    LLVMBasicBlockRef start =
        self->number ? self->barriers.items[self->number - 1] : LLVMGetEntryBasicBlock(item);
    cpu_block_list blocks = {0};
    LIST_PUSH(build->scratch, blocks, start);
    map_put(&self->blocks, start, start);
    cpu_add_reachable(&self->blocks, &blocks, false);

    LLVMBasicBlockRef prelude = LLVMAppendBasicBlockInContext(build->context, function, "");
    self->cloner = ir_cloner_start(build->scratch, build->builder, item, function);
    for (unsigned i = 0; i < blocks.count; i++)
        ir_clone_block(&self->cloner, blocks.items[i]);
    LLVMPositionBuilderAtEnd(build->builder, prelude);
    add_variables(self);
    enter(self, prelude, map_get(&self->cloner.blocks, start));
    for (unsigned b = 0; b < self->barriers.count; b++) {
        LLVMUseRef edge = LLVMGetFirstUse(LLVMBasicBlockAsValue(self->barriers.items[b]));
        /* The copied branches still point at the original blocks. */
        while (edge && LLVMGetBasicBlockParent(LLVMGetInstructionParent(LLVMGetUser(edge))) == item)
            edge = LLVMGetNextUse(edge);
        if (edge)
            add_exit(self, b);
    }
    ir_cloner_finish(&self->cloner);
    connect_kept_values(self);
    if (self->number)
        LLVMInstructionEraseFromParent(ir_cloned(&self->cloner, LLVMGetFirstInstruction(start)));
}

/* Whether a region could get a pointer into the same memory as `param`, other than from it. */
static bool is_handed_on(struct arena *arena, const struct cpu_context *context, LLVMValueRef param)
{
    ir_values pointers = ir_derived_pointers(arena, param);
    for (unsigned i = 0; i < pointers.count; i++)
        if (map_get(&context->by_value, pointers.items[i]) || ir_escapes(pointers.items[i]))
            return true;
    return false;
}

/* `restrict` speaks for one work-item, so it holds only where no other can signal it: within a
 * region, if the kernel does not synchronise. `context` is NULL if there is one region. */
static void mark_restricted(struct cpu_build *build, const struct cpu_form *form,
                            const struct cpu_context *context)
{
    const struct cpu_kernel_state *kernel = form->kernel;
    for (unsigned i = 0; !kernel->synchronises && i < kernel->arguments.count; i++) {
        unsigned param = CPU_FIRST_ARGUMENT + i;
        if (!kernel->arguments.items[i].restricted ||
            (context && is_handed_on(build->scratch, context, LLVMGetParam(form->item, param))))
            continue;
        for (unsigned r = 0; r < form->regions.count; r++)
            ir_add_attribute(form->regions.items[r].scalar, param + 1, "noalias", 0);
    }
}

static void split(struct cpu_build *build, struct cpu_form *form)
{
    ir_canonicalise(form->item, build->machine);
    cpu_block_list barriers = cpu_isolate_barriers(build, form->item);
    if (form->kernel->rejoins && cpu_may_part(form))
        cpu_order_for_rejoining(build, form->item, barriers);
    struct cpu_context context = cpu_plan_context(build, form, barriers);
    for (unsigned number = 0; number <= barriers.count; number++) {
        struct cpu_region region = {
            .scalar = ir_add_function_like(
                form->item, arena_format(build->scratch, "%s.region%u", form->name, number),
                LLVMVoidTypeInContext(build->context)),
        };
        if (number) {
            LLVMValueRef barrier = LLVMGetFirstInstruction(barriers.items[number - 1]);
            region.follows = cpu_barrier_kind(barrier);
            region.repeats = cpu_is_in_loop(build->scratch, barrier);
        }
        struct splitter self = {.build = build,
                                .form = form,
                                .context = &context,
                                .barriers = barriers,
                                .number = number,
                                .region = &region,
                                .blocks.arena = build->scratch,
                                .variables.arena = build->scratch};
        extract(&self, form->item);
        LIST_PUSH(build->arena, form->regions, region);
    }
    mark_restricted(build, form, &context);
    LLVMDeleteFunction(form->item);
}

static void tidy(const struct cpu_build *build, LLVMValueRef region)
{
    /* This lets LLVM drop the saving of a value that was only restored. Left on, it would keep
     * loads inside the loops that the region is inlined into. */
    ir_add_attribute(region, CPU_CONTEXT + 1, "noalias", 0);
    ir_run_on_function(region,
                       "sroa,simplifycfg,early-cse<memssa>," IR_INSTCOMBINE ",loop-mssa(licm),adce",
                       build->machine);
    ir_remove_attribute(region, CPU_CONTEXT + 1, "noalias");
}

void cpu_split_regions(struct cpu_build *build, struct cpu_form *form)
{
    form->shared_size = sizeof(int32_t); /* for the number of the next region */
    if (cpu_isolate_barriers(build, form->item).count) {
        split(build, form);
    } else {
        struct cpu_region whole = {.scalar = form->item};
        LIST_PUSH(build->arena, whole.successors, 0);
        LIST_PUSH(build->arena, form->regions, whole);
        mark_restricted(build, form, NULL);
    }
    form->item = NULL;

    for (unsigned r = 0; cpu_is_vector(form) && r < form->regions.count; r++) {
        LLVMValueRef function = form->regions.items[r].scalar;
        if (form->regions.count > 1 || form->lane_memory)
            tidy(build, function);
        ir_canonicalise(function, build->machine);
    }
}
