/* Make a region's `to_line`: how many work-items come before a store is at the start of a cache
 * line.
 *
 *   out[y * width + x + 1] = ...;
 *
 * The loop over work-items runs those by themselves. The other stores then fill whole lines.
 */
#include "codegen-cpu/transform/transform.h"
#include "ir/analysis/evaluate.h"
#include "ir/clone.h"

/* Returns NULL if the address takes a load or a branch to work out. */
static LLVMValueRef make_to_line(struct cpu_build *build, LLVMValueRef region, LLVMValueRef store)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef function = ir_add_function_like(
        region, arena_format(build->scratch, "%s.to_line", ir_name(region)), build->i64);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(build->context, function, ""));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    struct ir_evaluator evaluator = {.builder = builder, .values.arena = build->scratch};
    for (unsigned i = 0; i < LLVMCountParams(region); i++)
        map_put(&evaluator.values, LLVMGetParam(region, i), LLVMGetParam(function, i));
    LLVMValueRef address = ir_evaluate(&evaluator, ir_address_of(store));
    if (!address) {
        LLVMDeleteFunction(function);
        return NULL;
    }
    address = LLVMBuildFreeze(builder, LLVMBuildPtrToInt(builder, address, build->i64, ""), "");
    LLVMValueRef bytes = LLVMBuildAnd(builder, LLVMBuildNeg(builder, address, ""),
                                      ir_int(build->i64, CPU_CACHE_LINE - 1), "");
    LLVMBuildRet(builder,
                 LLVMBuildUDiv(builder, bytes, ir_int(build->i64, ir_access_size(store)), ""));
    return function;
}

void cpu_find_line_starts(struct cpu_build *build, struct cpu_form *form)
{
    for (unsigned r = 0; r < form->regions.count; r++) {
        struct cpu_region *region = &form->regions.items[r];
        if (region->schedule->aligned_store)
            region->to_line = make_to_line(build, region->scalar, region->schedule->aligned_store);
    }
}
