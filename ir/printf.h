/* OpenCL C's printf in terms of C's, for targets that have one. */
#ifndef IOC_IR_PRINTF_H
#define IOC_IR_PRINTF_H

#include "ir/llvm_helpers.h"

/* Plain text, or one conversion of a scalar. */
struct ir_printf_piece {
    const char *format;    /* in C's syntax */
    LLVMValueRef argument; /* an i32, i64 or double, a pointer for %s, or NULL for plain text */
};

typedef LIST(struct ir_printf_piece) ir_printf_pieces;

/* Returns NULL unless `pointer` is to the start of a string constant. */
const char *ir_string_literal(struct arena *arena, LLVMValueRef pointer);

/* Returns the format of `call`, or NULL unless that is one string literal. */
const char *ir_printf_format(struct arena *arena, LLVMValueRef call);

/* Cuts `format` into pieces, spelling out vector conversions, and builds their arguments before
 * `call`. Returns NULL, or a clause that says what is wrong with the call. */
const char *ir_expand_printf(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef call,
                             const char *format, ir_printf_pieces *pieces);

#endif
