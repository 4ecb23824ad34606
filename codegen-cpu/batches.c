/* Divide a program's kernels into batches, which compile on separate threads.
 *
 * The division depends on the program alone, so the bytes do not depend on the number of threads.
 * Each batch has its own copy of the constants and functions that it uses. Variables cannot be
 * copied, so a program that has any stays whole. So does one that is dumped, to be printed in
 * order.
 */
#include "codegen-cpu/batches.h"

#include "codegen-cpu/state.h"
#include "ir/describe.h"
#include "ir/extent.h"
#include "ir/unreached.h"

#include <stdlib.h>

enum {
    MAX_BATCHES = 16,     /* each reads the whole program */
    SMALLEST_BATCH = 100, /* instructions, before optimisation */
    BUILTIN_SIZE = 10,
    LARGEST_COUNTED = 1 << 24
};

static uint64_t inlined_size(struct map *sizes, LLVMValueRef function)
{
    const struct ir_extent *extent = ir_measure(sizes, function);
    double size = extent->instructions - extent->calls + (BUILTIN_SIZE - 1) * extent->outside_calls;
    return size < LARGEST_COUNTED ? (uint64_t)size : LARGEST_COUNTED;
}

cpu_batches cpu_plan_batches(LLVMModuleRef module, struct arena *arena)
{
    ir_drop_unused_functions(module);
    struct map sizes = {.arena = arena};
    uint64_t total = 0;
    IR_EACH_FUNCTION (function, module)
        total += ir_is_kernel(function) ? inlined_size(&sizes, function) : 0;
    uint64_t share = total / MAX_BATCHES < SMALLEST_BATCH ? SMALLEST_BATCH : total / MAX_BATCHES;
    if (ir_variable_size(module) || LLVMGetNamedGlobal(module, "llvm.global_ctors") ||
        getenv("IOC_DUMP"))
        share = UINT64_MAX;

    cpu_batches batches = {0};
    LIST_PUSH(arena, batches, (struct cpu_batch){0});
    IR_EACH_FUNCTION (function, module) {
        if (!ir_is_kernel(function))
            continue;
        struct cpu_batch last = batches.items[batches.count - 1];
        uint64_t size = inlined_size(&sizes, function);
        if (last.size >= share || (last.size && size >= share)) {
            struct cpu_batch next = {batches.count, last.end_kernel, last.end_kernel, 0};
            LIST_PUSH(arena, batches, next);
        }
        batches.items[batches.count - 1].end_kernel++;
        batches.items[batches.count - 1].size += size;
    }
    return batches;
}

void cpu_keep_batch(struct cpu_build *build)
{
    const struct cpu_batch *batch = build->batch;
    unsigned number = 0;
    IR_EACH_FUNCTION (function, build->module) {
        if (!ir_is_kernel(function))
            continue;
        if (number < batch->first_kernel || number >= batch->end_kernel)
            LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
        number++;
    }
    if (number > batch->end_kernel - batch->first_kernel)
        ir_drop_unused_functions(build->module);
}
