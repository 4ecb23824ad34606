/* `asm` statements with no instructions, which any device can take. */
#ifndef IOC_FRONTEND_EMPTY_ASM_H
#define IOC_FRONTEND_EMPTY_ASM_H

#include "targets/device.h"

#include <llvm-c/Types.h>

void frontend_lower_empty_asm(LLVMModuleRef module, const struct target_device *device);

#endif
