/* Write a launch's output around the cache, when its data would not fit there anyway.
 *
 *   before:  *p = v;       after:  if (outgrows_cache && is_aligned(p)) stream(p, v);
 *                                  else *p = v;
 *
 * An ordinary store first reads its cache line from memory, which is a third of a copy's traffic.
 * Widening marks the stores that the schedule lists.
 */
#include "codegen-cpu/finish/finish.h"
#include "container/cpu_abi.h"
#include "ir/clone.h"

#include <string.h>

static unsigned mark_kind(const struct cpu_build *build)
{
    return LLVMGetMDKindIDInContext(build->context, "nontemporal", strlen("nontemporal"));
}

void cpu_mark_for_streaming(const struct cpu_build *build, LLVMValueRef store)
{
    uint64_t size = LLVMStoreSizeOfType(build->layout, ir_accessed_type(store));
    if (size < sizeof(float) * build->target->lanes)
        return;
    LLVMMetadataRef one = LLVMValueAsMetadata(ir_int(build->i32, 1));
    LLVMSetMetadata(
        store, mark_kind(build),
        LLVMMetadataAsValue(build->context, LLVMMDNodeInContext2(build->context, &one, 1)));
}

/* The bits of an address that must be zero for it to be streamed to. */
static LLVMValueRef read_forbidden_bits(struct cpu_build *build, LLVMValueRef entry,
                                        unsigned alignment)
{
    LLVMBuilderRef builder = build->builder;
    ir_position_before(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(entry)));
    LLVMValueRef field = ir_byte_offset(builder, LLVMGetParam(entry, CPU_ENTRY_LAUNCH),
                                        ir_int(build->i64, offsetof(struct cpu_launch, facts)));
    LLVMValueRef outgrows = LLVMBuildAnd(builder, LLVMBuildLoad2(builder, build->i64, field, ""),
                                         ir_int(build->i64, CPU_LAUNCH_OUTGROWS_CACHE), "");
    LLVMValueRef none =
        LLVMBuildSExt(builder, LLVMBuildIsNull(builder, outgrows, ""), build->i64, "");
    return LLVMBuildOr(builder, none, ir_int(build->i64, alignment - 1), "");
}

static void fork_store(struct cpu_build *build, LLVMValueRef store, LLVMValueRef forbidden,
                       unsigned alignment)
{
    LLVMBuilderRef builder = build->builder;
    ir_position_before(builder, store);
    LLVMValueRef address = LLVMBuildPtrToInt(builder, ir_address_of(store), build->i64, "");
    LLVMValueRef streams =
        LLVMBuildIsNull(builder, LLVMBuildAnd(builder, address, forbidden, ""), "");
    struct ir_fork fork = ir_fork_before(build->scratch, builder, store, streams);
    LLVMPositionBuilderBefore(builder, fork.if_true);
    LLVMSetAlignment(ir_clone_instruction(builder, store), alignment);
    LLVMPositionBuilderBefore(builder, fork.if_false);
    LLVMSetMetadata(ir_clone_instruction(builder, store), mark_kind(build), NULL);
    LLVMInstructionEraseFromParent(store);
}

void cpu_stream_stores(struct cpu_build *build, const struct cpu_form *form, LLVMValueRef function)
{
    (void)form;
    ir_values all = ir_instructions(build->scratch, function);
    unsigned alignment = sizeof(float) * build->target->lanes;
    LLVMValueRef forbidden = NULL;
    for (unsigned i = 0; i < all.count; i++) {
        if (!LLVMIsAStoreInst(all.items[i]) || !LLVMGetMetadata(all.items[i], mark_kind(build)))
            continue;
        if (!forbidden)
            forbidden = read_forbidden_bits(build, function, alignment);
        fork_store(build, all.items[i], forbidden, alignment);
    }
    IR_EACH_BLOCK (block, function) {
        if (forbidden && LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block))) {
            ir_position_before(build->builder, LLVMGetBasicBlockTerminator(block));
            ir_intrinsic(build->builder, build->target->system->family->streaming_fence, NULL, 0,
                         NULL, 0);
        }
    }
}
