/* What the NVIDIA and AMD back ends do alike to give a program its language. */
#ifndef IOC_CODEGEN_GPU_LANGUAGE_H
#define IOC_CODEGEN_GPU_LANGUAGE_H

#include "ir/llvm_helpers.h"

/* Reports each kernel that requires sub-groups of another size, if the program could tell. */
void gpu_check_sub_group_sizes(LLVMModuleRef module, unsigned lanes, struct arena *arena,
                               struct diag *diag);

/* Links the portable built-ins to a spir64 module. Returns false after reporting. */
bool gpu_link_portable_builtins(LLVMModuleRef module, struct arena *arena, struct diag *diag);

/* Gives the calls of `query`, which the module may lack, their answer. */
void gpu_answer_query(LLVMModuleRef module, const char *query, int64_t answer, struct arena *arena);

/* If the instruction is an atomic access, makes it hold within `scope` and order nothing else, and
 * returns true. The library's C11 functions have fences for their orders. */
bool gpu_relax_atomic(LLVMValueRef instruction, const char *scope);

#endif
