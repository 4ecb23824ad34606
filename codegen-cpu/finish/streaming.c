/* Write a launch's output around the cache, when its data would not fit there anyway.
 *
 *   before:  *p = v;       after:  if (launch->outgrows_cache && is_aligned(p)) stream(p, v);
 *                                  else *p = v;
 *
 * An ordinary store first reads its cache line from memory, which is a third of a copy's traffic.
 * Widening marks the stores that fill whole lines of a buffer which the kernel does not read.
 */
#include "codegen-cpu/finish/streaming.h"

#include "container/cpu_abi.h"
#include "ir/address.h"
#include "ir/clone.h"

#include <string.h>

static unsigned mark_kind(const struct cpu_build *build)
{
    return LLVMGetMDKindIDInContext(build->context, "nontemporal", strlen("nontemporal"));
}

static bool is_only_written(struct arena *arena, LLVMValueRef buffer)
{
    ir_values pointers = ir_derived_pointers(arena, buffer);
    for (unsigned i = 0; i < pointers.count; i++)
        IR_EACH_USE (use, pointers.items[i])
            if (ir_address_of(LLVMGetUser(use)) && !LLVMIsAStoreInst(LLVMGetUser(use)))
                return false;
    return true;
}

bool cpu_may_stream(struct cpu_build *build, const struct cpu_path *path,
                    const struct cpu_shapes *shapes, LLVMValueRef access)
{
    /* Only groups that run as one are sure to have long rows. */
    if (!build->target->system->family->streaming_fence || !path->kernel->fuses_groups ||
        !LLVMIsAStoreInst(access))
        return false;
    /* A release does not wait for stores that go around the cache. */
    if (path->kernel->synchronises)
        return false;
    const struct ir_block *block = ir_cfg_block_of(shapes->cfg, access);
    struct cpu_shape shape = cpu_shape_of(shapes, ir_address_of(access));
    LLVMTypeRef type = ir_accessed_type(access);
    if (block->loop || shapes->blocks[block->number].partial || shape.kind != CPU_STRIDED ||
        shape.stride != (int64_t)LLVMStoreSizeOfType(build->layout, type))
        return false;
    LLVMValueRef buffer = ir_underlying_pointer(build->scratch, ir_address_of(access));
    return LLVMIsAArgument(buffer) && LLVMGetPointerAddressSpace(LLVMTypeOf(buffer)) == IR_GLOBAL &&
           is_only_written(build->scratch, buffer);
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
    LLVMValueRef field =
        ir_byte_offset(builder, LLVMGetParam(entry, CPU_ENTRY_LAUNCH),
                       ir_int(build->i64, offsetof(struct cpu_launch, outgrows_cache)));
    LLVMValueRef none = LLVMBuildSub(builder, LLVMBuildLoad2(builder, build->i64, field, ""),
                                     ir_int(build->i64, 1), "");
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

void cpu_stream_stores(struct cpu_build *build, const struct cpu_path *path, LLVMValueRef function)
{
    (void)path;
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
