#ifndef IOC_FRONTEND_HANDLES_H
#define IOC_FRONTEND_HANDLES_H

#include <llvm-c/Types.h>

/* Makes the null handles of dialects/handles.cl constants. */
void frontend_fold_null_handles(LLVMModuleRef module);

#endif
