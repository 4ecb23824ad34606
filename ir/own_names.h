/* Keeping a program's functions and variables apart from others that have their names. */
#ifndef IOC_IR_OWN_NAMES_H
#define IOC_IR_OWN_NAMES_H

#include <llvm-c/Types.h>

/* No name in source can start so. */
#define IR_OWN_PREFIX "own."

/* Stops LLVM from taking a function such as `expf` or `malloc` for the C library's. */
void ir_disown_c_library(LLVMModuleRef module);

/* Gives the prefix to each definition, other than a kernel, whose name could be taken for that of
 * a built-in, of a compiler's routine or of one of LLVM's own. Expects a whole program, before any
 * library is linked into it. */
void ir_hide_reserved_names(LLVMModuleRef module);

/* The same for kernels, whose names must be shown again once libraries have been linked. */
void ir_hide_kernel_names(LLVMModuleRef module);
void ir_show_kernel_names(LLVMModuleRef module);

/* Gives the prefix to whatever function or variable has `name`. */
void ir_free_name(LLVMModuleRef module, const char *name);

/* Gives the prefix to one function or variable. */
void ir_hide_name(LLVMValueRef global);

/* Returns `name` without the prefix. */
const char *ir_shown_name(const char *name);

#endif
