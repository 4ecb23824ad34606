/* LLVM IR for people to read beside its source. */
#ifndef IOC_IR_LISTING_H
#define IOC_IR_LISTING_H

#include "support/sources.h"
#include "support/text.h"

#include <llvm-c/Types.h>

/* Appends the module as text, with quoted source lines in place of its debug information. */
void ir_write_listing(LLVMModuleRef module, const struct sources *sources, struct text *result);

#endif
