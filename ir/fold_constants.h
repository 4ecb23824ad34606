/* Constant expressions that Clang leaves for the optimiser, such as as_uchar4(1u).s3. */
#ifndef IOC_IR_FOLD_CONSTANTS_H
#define IOC_IR_FOLD_CONSTANTS_H

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>

LLVM_C_EXTERN_C_BEGIN

/* Works out those that need only the data layout. Any others that work on the lanes of a vector
 * become instructions. */
void ir_fold_constants(LLVMModuleRef module);

LLVM_C_EXTERN_C_END

#endif
