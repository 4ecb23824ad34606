/* The loops of a function in any form. cfg.h says more, of one that is canonical. */
#ifndef IOC_IR_LOOP_NEST_H
#define IOC_IR_LOOP_NEST_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Gets the headers of a block's innermost loop and of the one around that, which may be NULL. */
// NOLINTNEXTLINE(modernize-use-using): C reads this header too
typedef void ir_loop_visitor(void *user, LLVMBasicBlockRef block, LLVMBasicBlockRef header,
                             LLVMBasicBlockRef outer_header);

/* Visits the blocks that are in loops, in the function's order. */
void ir_visit_blocks_in_loops(LLVMValueRef function, ir_loop_visitor *visit, void *user);

#ifdef __cplusplus
}
#endif

#endif
