/* Small passes that tell LLVM what OpenCL promises of a kernel, and what it does not. */
#include "codegen-gpu/language.h"
#include "codegen-gpu/nvidia/passes.h"
#include "codegen-gpu/nvidia/separate.h"
#include "ir/passes.h"

#include <string.h>

#define GROUP_SIZE_REGISTER "llvm.nvvm.read.ptx.sreg.ntid."

void nvidia_use_required_sizes(struct nvidia_build *build)
{
    for (unsigned k = 0; k < build->kernels.count; k++) {
        const uint32_t *size = build->kernels.items[k].required_group_size;
        LLVMValueRef kernel = LLVMGetNamedFunction(build->module, build->kernels.items[k].name);
        if (build->options->most_registers)
            LLVMAddTargetDependentFunctionAttr(
                kernel, "nvvm.maxnreg",
                arena_format(build->arena, "%u", build->options->most_registers));
        if (!size[0])
            continue;
        LLVMAddTargetDependentFunctionAttr(
            kernel, "nvvm.reqntid",
            arena_format(build->arena, "%u,%u,%u", size[0], size[1], size[2]));
        ir_values all = ir_instructions(build->arena, kernel);
        for (unsigned i = 0; i < all.count; i++) {
            if (!ir_calls(all.items[i], GROUP_SIZE_REGISTER))
                continue;
            char axis = ir_callee_name(all.items[i])[strlen(GROUP_SIZE_REGISTER)];
            if (axis >= 'x' && axis <= 'z')
                ir_replace(all.items[i], ir_int(build->i32, size[axis - 'x']));
        }
    }
}

/* Anything stronger costs two fences for each. */
void nvidia_relax_atomics(struct nvidia_build *build)
{
    IR_EACH_FUNCTION (function, build->module) {
        ir_values all = ir_instructions(build->arena, function);
        for (unsigned i = 0; i < all.count; i++) {
            /* Otherwise `atomic_add(p, 0)` may become a load, which a cache can answer. */
            if (gpu_relax_atomic(all.items[i], "device") && !LLVMIsALoadInst(all.items[i]) &&
                !LLVMIsAStoreInst(all.items[i]))
                LLVMSetVolatile(all.items[i], true);
        }
    }
}

bool nvidia_synchronises(LLVMValueRef kernel)
{
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (instruction, block)
            if (ir_calls(instruction, "llvm.nvvm.bar") || ir_calls(instruction, "llvm.nvvm.membar"))
                return true;
    return false;
}

/* LLVM assumes that a barrier leaves `restrict` memory unchanged, although other work-items write
 * it through the same parameter. One that is only read keeps the promise, which is what lets its
 * loads use the read-only cache. */
void nvidia_limit_restrict(struct nvidia_build *build)
{
    ir_run_on_module(build->module, "cgscc(function-attrs)", build->machine);
    IR_EACH_FUNCTION (kernel, build->module) {
        if (!ir_is_kernel(kernel) || !nvidia_synchronises(kernel))
            continue;
        nvidia_separate_arguments(kernel);
        for (unsigned i = 1; i <= LLVMCountParams(kernel); i++)
            if (!ir_get_attribute(kernel, i, "readonly"))
                ir_remove_attribute(kernel, i, "noalias");
    }
}
