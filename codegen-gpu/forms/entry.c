/* What a form's work-item does:
 *
 *   coarse_item(first ids, &parted);
 *   if (parted)
 *       for (each neighbour)
 *           item(its ids);
 */
#include "codegen-gpu/forms/steps.h"
#include "ir/metadata.h"

#include <string.h>

enum {
    MOST_LOCAL_BYTES = 32 * 1024 /* that every GPU has */
};

struct entry {
    const struct gpu_shaper *shaper;
    const struct container_form *form;
    bool are_adjacent[2];
    LLVMValueRef *values; /* for all of the item's parameters */
    LLVMValueRef *own;    /* those that follow the kernel's */
};

static unsigned alignment_of(LLVMValueRef variable)
{
    unsigned alignment = LLVMGetAlignment(variable);
    return alignment > CONTAINER_FORM_ALIGNMENT ? alignment : CONTAINER_FORM_ALIGNMENT;
}

static uint64_t stride_of(LLVMValueRef variable)
{
    uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable)),
                                      LLVMGlobalGetValueType(variable));
    return size + -size % alignment_of(variable);
}

static bool fits(const struct gpu_item *item)
{
    uint64_t plain = 0, coarse = 0;
    for (unsigned i = 0; i < item->survey->variables.count; i++) {
        plain += stride_of(item->survey->variables.items[i]);
        coarse += stride_of(item->survey->variables.items[i]) * item->areas.items[i].copies;
    }
    return coarse == plain || coarse + plain <= MOST_LOCAL_BYTES;
}

/* Returns the most copies that an argument has. */
static unsigned place_areas(const struct entry *entry, const struct gpu_item *coarse,
                            const LLVMValueRef *sizes)
{
    const struct gpu_shaper *self = entry->shaper;
    ir_values variables = coarse->survey->variables;
    unsigned most = 1;
    for (unsigned i = 0; i < coarse->areas.count; i++) {
        const struct gpu_area *area = &coarse->areas.items[i];
        if (i >= variables.count) {
            entry->values[area->stride] = sizes[i - variables.count];
            most = area->copies > most ? area->copies : most;
            continue;
        }
        uint64_t stride = stride_of(variables.items[i]);
        LLVMTypeRef type =
            LLVMArrayType2(LLVMInt8TypeInContext(self->context), stride * area->copies);
        /* In SPIR, a local variable's name says whose it is. */
        const char *name =
            arena_format(self->arena, "%s.copies",
                         ir_name(LLVMGetBasicBlockParent(LLVMGetInsertBlock(self->builder))));
        LLVMValueRef copies = LLVMAddGlobalInAddressSpace(self->module, type, name, IR_LOCAL);
        LLVMSetLinkage(copies, LLVMInternalLinkage);
        LLVMSetInitializer(copies, LLVMGetUndef(type));
        LLVMSetAlignment(copies, alignment_of(variables.items[i]));
        entry->values[area->pointer] = copies;
        entry->values[area->stride] = ir_int(self->i32, (int64_t)stride);
    }
    return most;
}

static LLVMValueRef unwrapped(LLVMValueRef value)
{
    if (LLVMIsAInstruction(value))
        LLVMSetNUW(value, true);
    return value;
}

static LLVMValueRef multiply_add(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b,
                                 LLVMValueRef c)
{
    return unwrapped(
        LLVMBuildNSWAdd(builder, unwrapped(LLVMBuildNSWMul(builder, a, b, "")), c, ""));
}

/* Calls the item for the neighbour that is so many `steps` from the first. */
static void call(const struct entry *entry, const struct gpu_item *item,
                 const LLVMValueRef steps[2])
{
    const struct gpu_shaper *self = entry->shaper;
    LLVMBuilderRef builder = self->builder;
    for (unsigned d = 0; d < 2; d++) {
        LLVMValueRef factor = ir_int(self->i32, entry->form->factors[d]),
                     group = gpu_ask(self, GPU_GROUP_ID, d),
                     size = gpu_ask(self, GPU_LOCAL_SIZE, d), id = gpu_ask(self, GPU_LOCAL_ID, d);
        entry->own[GPU_ITEM_GROUP + d] = multiply_add(builder, group, factor, steps[d]);
        entry->own[GPU_ITEM_ID + d] =
            entry->are_adjacent[d]
                ? multiply_add(builder, multiply_add(builder, group, size, id), factor, steps[d])
                : multiply_add(builder, entry->own[GPU_ITEM_GROUP + d], size, id);
    }
    ir_call(builder, item->function, entry->values, LLVMCountParams(item->function));
}

/* The neighbours take turns with the same local memory. */
static void wait_for_group(const struct gpu_shaper *self, const struct gpu_item *item)
{
    IR_EACH_BLOCK (block, item->function) {
        IR_EACH_INSTRUCTION (each, block) {
            if (!gpu_is_barrier(each))
                continue;
            LLVMValueRef barrier = LLVMInstructionClone(each);
            LLVMSetOperand(barrier, 0, ir_int(self->i32, 1)); /* CLK_LOCAL_MEM_FENCE */
            LLVMInsertIntoBuilder(self->builder, barrier);
            return;
        }
    }
}

static void take_turns(const struct entry *entry, const struct gpu_item *item)
{
    const struct gpu_shaper *self = entry->shaper;
    LLVMBuilderRef builder = self->builder;
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder);
    LLVMValueRef function = LLVMGetBasicBlockParent(before), zero = ir_int(self->i32, 0);
    LLVMBasicBlockRef loop = LLVMAppendBasicBlockInContext(self->context, function, "parted"),
                      after = LLVMAppendBasicBlockInContext(self->context, function, "");
    LLVMValueRef parted = LLVMBuildLoad2(builder, self->i32, entry->own[GPU_ITEM_PARTED], "");
    ir_set_likely(LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, parted, ""), loop, after),
                  false);

    LLVMPositionBuilderAtEnd(builder, loop);
    const uint32_t *factors = entry->form->factors;
    LLVMValueRef turn = LLVMBuildPhi(builder, self->i32, ""), width = ir_int(self->i32, factors[0]);
    call(entry, item,
         (LLVMValueRef[]){LLVMBuildURem(builder, turn, width, ""),
                          LLVMBuildUDiv(builder, turn, width, "")});
    wait_for_group(self, item);
    LLVMValueRef next = LLVMBuildNUWAdd(builder, turn, ir_int(self->i32, 1), "");
    LLVMAddIncoming(turn, (LLVMValueRef[]){zero, next}, (LLVMBasicBlockRef[]){before, loop}, 2);
    LLVMValueRef goes_on = LLVMBuildICmp(builder, LLVMIntULT, next,
                                         ir_int(self->i32, (int64_t)factors[0] * factors[1]), "");
    ir_ask_to_unroll(LLVMBuildCondBr(builder, goes_on, loop, after), 1);
    LLVMPositionBuilderAtEnd(builder, after);
}

/* In place, most groups have no work. */
static void leave_if_surplus(const struct entry *entry)
{
    const struct gpu_shaper *self = entry->shaper;
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)),
                 is_surplus = ir_int(self->i1, 0);
    for (unsigned d = 0; d < 2; d++) {
        LLVMValueRef group = gpu_ask(self, GPU_GROUP_ID, d),
                     factor = ir_int(self->i32, entry->form->factors[d]);
        LLVMValueRef test =
            LLVMBuildICmp(builder, LLVMIntUGE, LLVMBuildMul(builder, group, factor, ""),
                          entry->own[GPU_ITEM_EXTENT + d], "");
        is_surplus = LLVMBuildOr(builder, is_surplus, test, "");
    }
    LLVMBasicBlockRef leave = LLVMAppendBasicBlockInContext(self->context, function, "surplus"),
                      work = LLVMAppendBasicBlockInContext(self->context, function, "coarse");
    LLVMBuildCondBr(builder, is_surplus, leave, work);
    LLVMPositionBuilderAtEnd(builder, leave);
    LLVMBuildRetVoid(builder);
    LLVMPositionBuilderAtEnd(builder, work);
}

bool gpu_build_entry(const struct gpu_shaper *self, const struct gpu_item *item,
                     struct container_form *form, bool in_place, const LLVMValueRef *arguments)
{
    LLVMBasicBlockRef block = LLVMGetInsertBlock(self->builder);
    /* Rows of a stencil have loads in common, but the lanes of a warp must stay side by side. */
    struct entry entry = {
        self,
        form,
        {false, item->has_any_group && form->warp_width > 8},
        .values = ARENA_NEW(self->arena, LLVMValueRef, LLVMCountParams(item->function))};
    struct gpu_item coarse = gpu_copy_item(self, item);
    for (unsigned d = 0; d < 2; d++)
        if (form->factors[d] > 1 &&
            !gpu_coarsen(self, &coarse, d, form->factors[d], entry.are_adjacent[d]))
            return false;
    if (!fits(&coarse))
        return false;

    LLVMPositionBuilderAtEnd(self->builder, block);
    LLVMSetCurrentDebugLocation2(self->builder, NULL);
    entry.own = entry.values + item->first;
    memcpy((void *)entry.values, (const void *)arguments, item->first * sizeof(LLVMValueRef));
    memcpy((void *)(entry.own + GPU_ITEM_EXTENT), (const void *)(arguments + item->first),
           3 * sizeof(LLVMValueRef));
    form->local_copies = place_areas(&entry, &coarse, arguments + item->first + 3);
    if (in_place)
        leave_if_surplus(&entry);
    LLVMValueRef zero = ir_int(self->i32, 0);
    entry.own[GPU_ITEM_PARTED] = ir_variable(self->builder, self->i32, "");
    LLVMBuildStore(self->builder, zero, entry.own[GPU_ITEM_PARTED]);
    call(&entry, &coarse, (LLVMValueRef[]){zero, zero});
    if (form->factors[0] * form->factors[1] > 1)
        take_turns(&entry, item);
    LLVMBuildRetVoid(self->builder);
    return true;
}
