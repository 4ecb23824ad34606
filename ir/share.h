/* Generating a module's code in several shares, each in a context and on a thread of its own. */
#ifndef IOC_IR_SHARE_H
#define IOC_IR_SHARE_H

#include <llvm-c/Types.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reads bitcode that this process wrote. `shares` has a number for each function that it defines,
 * in order, and those of other shares become declarations. So do the variables, but in share 0,
 * though constants keep their values. The caller owns the module. */
LLVMModuleRef ir_read_share(const char *bitcode, size_t size, LLVMContextRef context,
                            const unsigned *shares, unsigned share);

/* Sorts the functions by `ranks`, which has a number for each, and otherwise keeps their order. */
void ir_order_functions(LLVMModuleRef module, const unsigned *ranks);

#ifdef __cplusplus
}
#endif

#endif
