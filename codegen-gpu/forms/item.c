/* A form runs only with no global offset and with fewer than 2^31 work-items along each axis, so
 * its ids have 32 bits and cannot wrap. */
#include "codegen-gpu/forms/steps.h"
#include "ir/clone.h"
#include "ir/inline.h"

#include <string.h>

static LLVMValueRef answer(const struct gpu_shaper *self, const struct gpu_item *item,
                           enum gpu_query query, unsigned dimension)
{
    LLVMValueRef extent = gpu_item_param(item, GPU_ITEM_EXTENT + dimension);
    switch (query) {
    case GPU_GLOBAL_ID:
        return dimension < 2 ? gpu_item_param(item, GPU_ITEM_ID + dimension) : NULL;
    case GPU_GROUP_ID:
        return dimension < 2 ? gpu_item_param(item, GPU_ITEM_GROUP + dimension) : NULL;
    case GPU_GLOBAL_OFFSET:
        return ir_int(self->i32, 0);
    case GPU_GROUP_COUNT:
        return extent;
    case GPU_GLOBAL_SIZE:
        return item->has_any_group ? extent
                                   : LLVMBuildNSWMul(self->builder, extent,
                                                     gpu_ask(self, GPU_LOCAL_SIZE, dimension), "");
    default:
        return NULL;
    }
}

static void answer_queries(const struct gpu_shaper *self, const struct gpu_item *item)
{
    ir_values all = ir_instructions(self->arena, item->function);
    for (unsigned i = 0; i < all.count; i++) {
        unsigned dimension;
        enum gpu_query query = gpu_query_of(all.items[i], &dimension);
        if (query == GPU_NO_QUERY)
            continue;
        ir_position_before(self->builder, all.items[i]);
        LLVMValueRef value = answer(self, item, query, dimension);
        if (!value)
            continue;
        value = LLVMBuildZExt(self->builder, value, self->i64, "");
        if (LLVMIsAInstruction(value))
            LLVMSetNNeg(value, true);
        ir_replace(all.items[i], value);
    }
}

/* The launch is rounded up, so there are work-items beyond the application's. */
static void guard(const struct gpu_shaper *self, const struct gpu_item *item)
{
    LLVMBuilderRef builder = self->builder;
    LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(item->function);
    LLVMBasicBlockRef start = LLVMInsertBasicBlockInContext(self->context, body, ""),
                      end = LLVMAppendBasicBlockInContext(self->context, item->function, "");
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMPositionBuilderAtEnd(builder, end);
    LLVMBuildRetVoid(builder);
    LLVMPositionBuilderAtEnd(builder, start);
    ir_values all = ir_instructions(self->arena, item->function);
    for (unsigned i = 0; i < all.count; i++) {
        if (LLVMIsAAllocaInst(all.items[i])) {
            LLVMInstructionRemoveFromParent(all.items[i]);
            LLVMInsertIntoBuilder(builder, all.items[i]);
        }
    }
    LLVMValueRef inside[2];
    for (unsigned d = 0; d < 2; d++)
        inside[d] = LLVMBuildICmp(
            builder, LLVMIntSLT,
            gpu_item_param(item, (item->has_any_group ? GPU_ITEM_ID : GPU_ITEM_GROUP) + d),
            gpu_item_param(item, GPU_ITEM_EXTENT + d), "");
    LLVMBuildCondBr(builder, LLVMBuildAnd(builder, inside[0], inside[1], ""), body, end);
}

static void find_areas(const struct gpu_shaper *self, struct gpu_item *item)
{
    LLVMValueRef kernel = item->survey->kernel;
    unsigned variables = item->first + GPU_ITEM_VARIABLES, count = item->survey->variables.count;
    for (unsigned i = 0; i < count; i++)
        LIST_PUSH(self->arena, item->areas, (struct gpu_area){.pointer = variables + i});
    for (unsigned i = 0; i < item->first; i++)
        if (ir_describe_arg(kernel, i, self->arena).kind == CONTAINER_ARG_LOCAL)
            LIST_PUSH(self->arena, item->areas, (struct gpu_area){.pointer = i});
    for (unsigned i = 0; i < item->areas.count; i++) {
        item->areas.items[i].stride = variables + count + i;
        item->areas.items[i].copies = 1;
    }
}

struct gpu_item gpu_make_item(const struct gpu_shaper *self, const struct gpu_survey *survey,
                              bool has_any_group)
{
    LLVMValueRef kernel = survey->kernel;
    struct gpu_item item = {
        .survey = survey, .has_any_group = has_any_group, .first = LLVMCountParams(kernel)};
    find_areas(self, &item);
    unsigned count = GPU_ITEM_VARIABLES + survey->variables.count + item.areas.count;
    LLVMTypeRef *more = ARENA_NEW(self->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        more[i] = self->i32;
    more[GPU_ITEM_PARTED] = LLVMPointerTypeInContext(self->context, IR_PRIVATE);
    for (unsigned i = 0; i < survey->variables.count; i++)
        more[GPU_ITEM_VARIABLES + i] = LLVMTypeOf(survey->variables.items[i]);
    item.function =
        ir_add_function_with(kernel, "ioc.item", LLVMVoidTypeInContext(self->context), more, count);

    struct ir_cloner cloner = ir_cloner_start(self->arena, self->builder, kernel, item.function);
    for (unsigned i = 0; i < survey->variables.count; i++)
        map_put(&cloner.values, survey->variables.items[i],
                gpu_item_param(&item, GPU_ITEM_VARIABLES + i));
    IR_EACH_BLOCK (block, kernel)
        ir_clone_block(&cloner, block);
    ir_cloner_finish(&cloner);
    answer_queries(self, &item);
    guard(self, &item);
    ir_mark_for_inlining(item.function, false);
    return item;
}

struct gpu_item gpu_copy_item(const struct gpu_shaper *self, const struct gpu_item *item)
{
    struct gpu_item copy = *item;
    copy.function = ir_clone_function(self->arena, self->builder, item->function, "ioc.item");
    memset(&copy.areas, 0, sizeof copy.areas);
    for (unsigned i = 0; i < item->areas.count; i++)
        LIST_PUSH(self->arena, copy.areas, item->areas.items[i]);
    return copy;
}
