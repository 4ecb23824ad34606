/* Let each instruction of the final code say which version of a region it came from.
 *
 * The calls of the versions have no column of their own, so a struct code_mark goes there. Inlining
 * passes it on to all of a version's instructions, as the place that they were inlined at, and the
 * code generator prints that in a comment. None of this changes the code.
 */
#include "codegen-cpu/listing/listing.h"

#include <llvm-c/DebugInfo.h>

enum {
    REPEATS = 8, /* the roles of versions are below this */
    ONE_ITEM = 16
};

static unsigned column_of(struct code_mark mark)
{
    return mark.role + (mark.repeats ? REPEATS : 0) + mark.items * ONE_ITEM;
}

struct code_mark code_mark_of_column(unsigned column)
{
    return (struct code_mark){column % REPEATS, column & REPEATS, column / ONE_ITEM};
}

LLVMValueRef cpu_main_version(const struct cpu_form *form, const struct cpu_region *region)
{
    const LLVMValueRef widest_first[] = {region->stacked, region->wide, region->narrow,
                                         region->wide_tail, region->tail};
    for (unsigned i = 0; cpu_is_vector(form) && i < COUNT_OF(widest_first); i++)
        if (widest_first[i])
            return widest_first[i];
    return region->scalar;
}

unsigned cpu_items_of_version(const struct cpu_form *form, const struct cpu_region *region,
                              LLVMValueRef version)
{
    const struct cpu_schedule *schedule = &form->kernel->schedule;
    if (version == region->scalar || version == region->bounds || version == region->room ||
        version == region->to_line || version == form->strip_bounds)
        return 1;
    unsigned items = schedule->lanes * (form->kind == CPU_BUNDLE ? schedule->groups : 1);
    if (version == region->stacked)
        return items * region->schedule->rows * region->schedule->row_parts;
    if (version == region->stacked_tail)
        return items * region->schedule->rows;
    return items *
           (version == region->wide || version == region->wide_tail ? region->schedule->parts : 1);
}

/* Inlining would give an instruction with no position that of the call: the kernel's heading. */
static void place_nowhere(const struct cpu_form *form, LLVMValueRef version)
{
    LLVMMetadataRef nowhere =
        LLVMDIBuilderCreateDebugLocation(ir_context(version), 0, 0, form->kernel->subprogram, NULL);
    IR_EACH_BLOCK (block, version)
        IR_EACH_INSTRUCTION (instruction, block)
            if (!LLVMInstructionGetDebugLoc(instruction) && !LLVMIsAAllocaInst(instruction))
                LLVMInstructionSetDebugLoc(instruction, nowhere);
}

static void mark_calls(const struct cpu_form *form, const struct cpu_region *region,
                       LLVMValueRef version, enum code_role role)
{
    if (!version)
        return;
    bool is_main = role != CODE_FALLBACK && version == cpu_main_version(form, region);
    unsigned items = cpu_items_of_version(form, region, version);
    unsigned column =
        column_of((struct code_mark){is_main ? CODE_MAIN : role, region->repeats, items});
    IR_EACH_USE (use, version) {
        LLVMMetadataRef place = LLVMInstructionGetDebugLoc(LLVMGetUser(use));
        if (place)
            LLVMInstructionSetDebugLoc(
                LLVMGetUser(use),
                LLVMDIBuilderCreateDebugLocation(ir_context(version), LLVMDILocationGetLine(place),
                                                 column, LLVMDILocationGetScope(place), NULL));
    }
    place_nowhere(form, version);
}

static void mark_vector_versions(const struct cpu_form *form, const struct cpu_region *region)
{
    mark_calls(form, region, region->stacked, CODE_MAIN);
    mark_calls(form, region, region->stacked_tail, CODE_TAIL);
    mark_calls(form, region, region->wide, CODE_REST);
    mark_calls(form, region, region->wide_tail, CODE_TAIL);
    mark_calls(form, region, region->narrow, CODE_REST);
    mark_calls(form, region, region->tail, region->border ? CODE_EDGE : CODE_TAIL);
    mark_calls(form, region, region->bounds, CODE_BOUNDS);
    mark_calls(form, region, region->room, CODE_BOUNDS);
    mark_calls(form, region, region->to_line, CODE_BOUNDS);
}

void cpu_mark_versions(struct cpu_build *build, struct cpu_form *form)
{
    (void)build;
    bool is_fallback =
        form->kernel->is_seldom_run || form->kernel->schedule.forms[CPU_ROWS].is_used;
    for (unsigned r = 0; form->kernel->subprogram && r < form->regions.count; r++) {
        const struct cpu_region *region = &form->regions.items[r];
        if (cpu_is_vector(form))
            mark_vector_versions(form, region);
        else
            mark_calls(form, region, region->scalar, is_fallback ? CODE_FALLBACK : CODE_MAIN);
    }
    if (form->kernel->subprogram)
        mark_calls(form, form->regions.items, form->strip_bounds, CODE_BOUNDS);
}
