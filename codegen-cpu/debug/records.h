/* Edits to debug information, most of which LLVM's C API can only read. */
#ifndef IOC_CODEGEN_CPU_DEBUG_RECORDS_H
#define IOC_CODEGEN_CPU_DEBUG_RECORDS_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Drops what gdb cannot read or would show for a function's name: the address spaces in the
 * variables' locations, and the names of symbols. */
void cpu_make_records_plain(LLVMModuleRef module);

/* Keeps every variable of program scope, even if nothing reads it. */
void cpu_keep_variables(LLVMModuleRef module);

/* Describes each `local` variable in its kernel's frame. */
void cpu_describe_local_variables(LLVMModuleRef module);

/* Clang makes a kernel a stub that calls its body. This leaves one function, and so one frame. */
void cpu_merge_kernel_bodies(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif

#endif
