/* Whether a launch's global size must be a multiple of its local size. Clang records this on each
 * kernel: it must be in OpenCL C 1.x, and with -cl-uniform-work-group-size. */
#ifndef IOC_IR_UNIFORM_GROUPS_H
#define IOC_IR_UNIFORM_GROUPS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

bool ir_needs_uniform_groups(LLVMValueRef kernel);

/* Makes every kernel of `module` need them. */
void ir_require_uniform_groups(LLVMModuleRef module);

#endif
