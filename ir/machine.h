/* Settings of a target machine that LLVM's C API lacks. */
#ifndef IOC_IR_MACHINE_H
#define IOC_IR_MACHINE_H

#include <llvm-c/TargetMachine.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Puts constructors in .init_array. The system's loader ignores .ctors, which is the default. */
void ir_use_init_array(LLVMTargetMachineRef machine);

#ifdef __cplusplus
}
#endif

#endif
