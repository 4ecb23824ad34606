/* Extensions of C that Clang takes, and that devices may not. */
#ifndef IOC_IOC_ODDITIES_H
#define IOC_IOC_ODDITIES_H

#include "support/diag.h"

#include <llvm-c/Types.h>

/* Reports those that no device has, on which a back end would crash. Returns whether it found none.
 */
bool oddities_check(LLVMModuleRef module, struct diag *diag);

/* For a build that has failed: unless an error in `diag` has a place, reports the first line that
 * has what only some devices do. LLVM and vendors' tools name no line. */
void oddities_suggest(LLVMModuleRef module, struct diag *diag);

#endif
