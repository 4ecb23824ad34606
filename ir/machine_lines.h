/* Assembly whose source positions are fit for reading. */
#ifndef IOC_IR_MACHINE_LINES_H
#define IOC_IR_MACHINE_LINES_H

#include <llvm-c/TargetMachine.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A branch that is taken less than once in so many times was marked as rare. */
#define IR_RARE_ODDS 500
/* The assembly ends with a line for each block that only such branches lead to: this, and then the
 * numbers of the block's label, as in `0_12`. */
#define IR_RARE_BLOCK "# rare: "

/* Generates the same instructions as ir_emit_object(). One that is moved
 * keeps its position, and one with none is at line 0. The caller owns the result. */
LLVMMemoryBufferRef ir_emit_assembly_with_lines(LLVMModuleRef module, LLVMTargetMachineRef machine);

#ifdef __cplusplus
}
#endif

#endif
