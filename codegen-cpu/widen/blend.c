/* Masked stores to local or private memory, as a load, a blend and a store.
 *
 * Without mask registers a masked store is slow, and a later load must wait for it. No other thread
 * sees this memory, so the lanes that are off can be written back as they were. They may lie
 * outside local memory, though, which takes a test.
 */
#include "codegen-cpu/widen/access.h"
#include "ir/address.h"

static bool is_local(LLVMValueRef pointer)
{
    return LLVMTypeOf(pointer) == LLVMPointerTypeInContext(ir_context(pointer), IR_LOCAL);
}

/* Whether lanes differ in nothing but whose copy of a private array they reach. */
static bool is_same_in_each_copy(const struct widener *self, LLVMValueRef pointer)
{
    LLVMValueRef region = self->shapes->cfg->function;
    for (; LLVMIsAGetElementPtrInst(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
            LLVMValueRef index = LLVMGetOperand(pointer, i);
            if (index != LLVMGetParam(region, CPU_LANE) && !ir_is_uniform(self->shapes, index))
                return false;
        }
    }
    return pointer == LLVMGetParam(region, CPU_LANE_MEMORY);
}

enum widen_spare_place widen_spare_place_of(const struct widener *self, LLVMValueRef access)
{
    LLVMValueRef address = ir_address_of(access);
    if (self->is_callee || !ir_shape_of(self->shapes, address).exact)
        return WIDEN_NO_PLACE;
    /* With no lane on, the index could be anything. */
    if (self->has_lane_on && is_same_in_each_copy(self, address))
        return self->first_lane_on ? WIDEN_UNUSED_PLACE : WIDEN_OWN_PLACE;
    return ir_underlying_pointer(self->arena, address) ==
                   LLVMGetParam(self->shapes->cfg->function, CPU_CONTEXT)
               ? WIDEN_OWN_PLACE
               : WIDEN_NO_PLACE;
}

bool widen_can_blend(const struct widener *self, const struct access *access)
{
    /* Stacked rows would all load before any stores. A bundle's local memory has no known end. */
    if (!access->stores || self->build->target->has_mask_registers || self->is_stacked ||
        self->form->kind == CPU_BUNDLE)
        return false;
    if (!is_local(ir_address_of(access->original)))
        return widen_spare_place_of(self, access->original) &&
               ir_shape_of(self->shapes, ir_address_of(access->original)).stride ==
                   (int64_t)access->size * access->count;
    /* LLVM may reorder the accesses to a restricted array with those that stray into it. */
    const struct cpu_kernel_state *kernel = self->form->kernel;
    for (unsigned i = 0; i < kernel->arguments.count; i++)
        if (kernel->arguments.items[i].restricted &&
            is_local(LLVMGetParam(self->function, CPU_FIRST_ARGUMENT + i)))
            return false;
    return true;
}

/* The context comes first in scratch memory, which follows local memory. */
static LLVMValueRef lies_in_local_memory(const struct widener *self, LLVMValueRef address,
                                         LLVMTypeRef type)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i64 = self->build->i64;
    LLVMValueRef start =
        LLVMBuildPtrToInt(builder, LLVMGetParam(self->function, CPU_LOCAL_MEMORY), i64, "");
    LLVMValueRef end =
        LLVMBuildPtrToInt(builder, LLVMGetParam(self->function, CPU_CONTEXT), i64, "");
    LLVMValueRef size = ir_int(i64, (int64_t)LLVMStoreSizeOfType(self->build->layout, type));
    LLVMValueRef last =
        ir_binary_intrinsic(builder, "llvm.usub.sat", LLVMBuildSub(builder, end, start, ""), size);
    LLVMValueRef offset =
        LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, address, i64, ""), start, "");
    return LLVMBuildICmp(builder, LLVMIntULE, LLVMBuildFreeze(builder, offset, ""), last, "");
}

static void blend(LLVMBuilderRef builder, LLVMValueRef address, LLVMValueRef mask,
                  LLVMValueRef value)
{
    LLVMValueRef old = LLVMBuildLoad2(builder, LLVMTypeOf(value), address, "");
    LLVMSetAlignment(old, 1);
    value = LLVMBuildSelect(builder, mask, value, LLVMBuildFreeze(builder, old, ""), "");
    LLVMSetAlignment(LLVMBuildStore(builder, value, address), 1);
}

void widen_blend(const struct widener *self, const struct access *access, LLVMValueRef address,
                 LLVMValueRef mask, LLVMValueRef value)
{
    if (!is_local(address)) {
        blend(self->builder, address, mask, value);
        return;
    }
    struct fork fork =
        widen_fork(self, lies_in_local_memory(self, address, LLVMTypeOf(value)), true);
    blend(self->builder, address, mask, value);
    widen_otherwise(self, &fork, access);
    widen_masked_store(self, "llvm.masked.store", value, address, access->alignment, mask);
    widen_join(self, &fork, NULL);
}
