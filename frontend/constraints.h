/* The constraints of `asm` that name a GPU's registers. Clang refuses them for an output in spir64,
 * so it is given "=rv" for "=v". */
#ifndef IOC_FRONTEND_CONSTRAINTS_H
#define IOC_FRONTEND_CONSTRAINTS_H

#include <llvm-c/Types.h>

/* AMD's, then NVIDIA's. */
#define FRONTEND_VENDOR_REGISTERS "vsabchlqfd"

/* Takes the `r` out again. */
void frontend_restore_constraints(LLVMModuleRef module);

#endif
