#include "codegen-cpu/advice/advice.h"
#include "codegen-cpu/listing/listing.h"
#include "ir/address.h"

#include <inttypes.h>
#include <limits.h>
#include <llvm-c/DebugInfo.h>

/* What is saved at one barrier. */
struct saving {
    LLVMValueRef store, value;
    uint64_t bytes;
};

void advise(const struct adviser *self, enum advice_kind kind, LLVMValueRef instruction,
            const char *finding, const char *remedy)
{
    struct arena *arena = self->build->arena;
    if (LLVMGetDebugLocLine(instruction))
        LIST_PUSH(arena, self->report->advice,
                  (struct advice){kind, ir_location(arena, instruction),
                                  .words = {arena_strdup(arena, finding), .remedy = remedy}});
}

const char *advice_builtin(const struct adviser *self, LLVMValueRef instruction, const char *part)
{
    return ir_builtin_at(&self->build->options->sites,
                         ir_location(self->build->scratch, instruction), part);
}

unsigned advice_base(const struct adviser *self, LLVMValueRef access)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(access));
    LLVMValueRef object = ir_underlying_pointer(self->build->scratch, ir_address_of(access));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (LLVMGetParam(function, i) == object)
            return i;
    return UINT_MAX;
}

/* A kernel that has a form on columns is usually launched for it. A bundle would
 * only repeat what its rows say. */
static const struct cpu_form *usual_form(const struct cpu_kernel_state *kernel)
{
    if (kernel->schedule.forms[CPU_COLUMNS].is_used)
        return &kernel->forms[CPU_COLUMNS];
    return kernel->schedule.forms[CPU_ROWS].is_used ? &kernel->forms[CPU_ROWS]
                                                    : &kernel->forms[CPU_ONE_LANE];
}

static void advise_on_barrier(const struct adviser *self, struct saving saving)
{
    struct arena *arena = self->build->scratch;
    const char *example = saving.value ? arena_format(arena, ", such as the value from line %u",
                                                      LLVMGetDebugLocLine(saving.value))
                                       : "";
    advise(self, ADVICE_BARRIER, saving.store,
           arena_format(arena,
                        "each work-item holds %" PRIu64
                        " bytes across this barrier%s, which are stored to memory and loaded again",
                        saving.bytes, example),
           "where you can, compute or load values after the barrier");
}

/* A region saves values as it reaches a barrier, with the barrier's source position. Constants are
 * left out, as one of them is only the number of the next region. */
static void advise_on_barriers(const struct adviser *self, LLVMValueRef region)
{
    struct arena *arena = self->build->scratch;
    LIST(struct saving *) savings = {0};
    struct map by_place = {.arena = arena};
    ir_values all = ir_instructions(arena, region);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef store = all.items[i];
        if (!LLVMIsAStoreInst(store) || LLVMIsAConstant(LLVMGetOperand(store, 0)) ||
            advice_base(self, store) != CPU_CONTEXT || !LLVMGetDebugLocLine(store) ||
            !advice_builtin(self, store, "barrier"))
            continue;
        struct saving *saving = map_get(&by_place, LLVMInstructionGetDebugLoc(store));
        if (!saving) {
            saving = ARENA_NEW(arena, struct saving, 1);
            saving->store = store;
            map_put(&by_place, LLVMInstructionGetDebugLoc(store), saving);
            LIST_PUSH(arena, savings, saving);
        }
        LLVMValueRef value = LLVMGetOperand(store, 0);
        saving->bytes += LLVMABISizeOfType(self->build->layout, LLVMTypeOf(value));
        if (LLVMIsAInstruction(value) && LLVMGetDebugLocLine(value))
            saving->value = value;
    }
    for (unsigned i = 0; i < savings.count; i++)
        advise_on_barrier(self, *savings.items[i]);
}

static void advise_on_region(struct cpu_build *build, const struct cpu_form *form,
                             const struct cpu_region *region)
{
    struct adviser self = {build, form->kernel->report, .fastest = cpu_main_version(form, region)};
    advise_on_barriers(&self, region->scalar);
    if (cpu_is_vector(form)) {
        self.shapes = ir_shapes_of(&build->facts, region->scalar, IR_ALONG_X);
        advise_on_gathers(&self);
        advise_on_lanes(&self);
        advise_on_divergent_loops(&self);
    }
    cpu_clear_scratch(build);
}

void cpu_advise(struct cpu_build *build)
{
    for (unsigned i = 0; i < build->kernels.count; i++) {
        const struct cpu_form *form = usual_form(build->kernels.items[i]);
        for (unsigned r = 0; !form->kernel->is_seldom_run && r < form->regions.count; r++)
            if (!form->regions.items[r].is_idle)
                advise_on_region(build, form, &form->regions.items[r]);
    }
}
