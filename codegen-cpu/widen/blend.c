/* Masked stores to local memory, as a load, a blend and a store.
 *
 * Without mask registers a masked store is slow, and a later load must wait for it. No other thread
 * sees local memory, so the lanes that are off can be written back as they were. They may lie
 * outside it, though, which takes a test.
 */
#include "codegen-cpu/widen/access.h"

static bool is_local(LLVMValueRef pointer)
{
    return LLVMTypeOf(pointer) == LLVMPointerTypeInContext(ir_context(pointer), IR_LOCAL);
}

bool widen_can_blend(const struct widener *self, const struct access *access)
{
    /* Stacked rows would all load before any stores. A bundle's local memory has no known end. */
    if (!access->stores || self->build->target->has_mask_registers || self->is_stacked ||
        self->form->kind == CPU_BUNDLE || !is_local(ir_address_of(access->original)))
        return false;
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

void widen_blend(const struct widener *self, const struct access *access, LLVMValueRef address,
                 LLVMValueRef mask, LLVMValueRef value)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef type = LLVMTypeOf(value);
    struct fork fork = widen_fork(self, lies_in_local_memory(self, address, type), true);
    LLVMValueRef old = LLVMBuildLoad2(builder, type, address, "");
    LLVMSetAlignment(old, 1);
    LLVMValueRef blend =
        LLVMBuildSelect(builder, mask, value, LLVMBuildFreeze(builder, old, ""), "");
    LLVMSetAlignment(LLVMBuildStore(builder, blend, address), 1);
    widen_otherwise(self, &fork, access);
    widen_masked_store(self, "llvm.masked.store", value, address, access->alignment, mask);
    widen_join(self, &fork, NULL);
}
