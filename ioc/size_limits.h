/* The limits on what a program would become, checked before any back end starts on it. */
#ifndef IOC_IOC_SIZE_LIMITS_H
#define IOC_IOC_SIZE_LIMITS_H

#include "support/diag.h"

#include <llvm-c/Types.h>

/* `module` has no recursion. Returns false after reporting. */
bool size_limits_check(LLVMModuleRef module, struct diag *diag);

#endif
