/* LLVM IR for people to read beside its source. */
#ifndef IOC_IR_LISTING_H
#define IOC_IR_LISTING_H

#include "support/listing.h"

#include <llvm-c/Types.h>

/* Appends the module as text, with quoted source lines in place of its debug information. */
void ir_write_listing(LLVMModuleRef module, const struct sources *sources, struct text *result);

/* The same in two steps, for a listing that says more. */

struct ir_line {
    const char *text;
    LLVMValueRef function, instruction; /* whose definition starts on it, or NULL */
};

typedef LIST(struct ir_line) ir_lines;

ir_lines ir_print_lines(LLVMModuleRef module, bool debug_info, struct arena *arena);
void ir_list_line(struct listing *listing, const struct ir_line *line);

#endif
