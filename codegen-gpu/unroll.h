/* Choosing loops to unroll, which needs analyses that LLVM's C API lacks. */
#ifndef IOC_CODEGEN_GPU_UNROLL_H
#define IOC_CODEGEN_GPU_UNROLL_H

#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

/* The passes that follow unrolling. */
#define GPU_TIDY "sroa,early-cse<memssa>," IR_INSTCOMBINE ",simplifycfg"

#ifdef __cplusplus
extern "C" {
#endif

#define GPU_BARRIER_LOOPS (~0U) /* a depth that marks short loops round NVIDIA's barrier */

/* Gives innermost loops a count for the pass `loop-unroll`, as `#pragma unroll` would. A `depth` of
 * 0 marks those to unroll fully, and any other multiplies the counts of those to unroll partly.
 * Loops that have such a pragma are left alone. Returns whether it marked any. */
bool gpu_mark_loops(LLVMValueRef function, unsigned depth);

/* Unrolls the nests that a depth of 0 marks. */
void gpu_unroll_fully(LLVMValueRef function, LLVMTargetMachineRef machine);

#ifdef __cplusplus
}
#endif

#endif
