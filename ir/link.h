/* Joining separately compiled modules of portable IR. */
#ifndef IOC_IR_LINK_H
#define IOC_IR_LINK_H

#include "support/diag.h"

#include <llvm-c/Types.h>

struct ir_unit {
    const char *name; /* for messages */
    LLVMModuleRef module;
};

/* Takes the modules, of which there is at least one, all in one context. Returns the linked module,
 * or NULL after naming each symbol that is defined twice or with conflicting types. Undefined
 * symbols are left to ir/check.h. */
LLVMModuleRef ir_link(const struct ir_unit *units, unsigned count, struct diag *diag);

#endif
