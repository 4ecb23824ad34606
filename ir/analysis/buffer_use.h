/* What a kernel may do with the memory behind a pointer parameter. Qualifiers prove nothing, since
 * `const` can be cast away. */
#ifndef IOC_IR_ANALYSIS_BUFFER_USE_H
#define IOC_IR_ANALYSIS_BUFFER_USE_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/* Unless the address escapes, a false field is a proof. A true one is only a possibility. */
struct ir_buffer_use {
    bool is_read, is_written; /* by an access that the address was followed to */
    bool escapes;             /* the address goes out of sight, so anything may be done with it */
};

/* Expects portable IR, optimised or not, and changes none of it. This speaks of accesses through
 * the one parameter: another may point to the same memory. */
struct ir_buffer_use ir_buffer_use(LLVMValueRef parameter);

#endif
