/* The parts of LLVM that this back end needs and the C API lacks. */
#ifndef IOC_CODEGEN_GPU_AMD_LLVM_BRIDGE_H
#define IOC_CODEGEN_GPU_AMD_LLVM_BRIDGE_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Calls `on_line` for each row of a linked ELF file's tables, in order of address. */
void llvm_bridge_read_lines(const char *bytes, size_t size,
                            void (*on_line)(void *user, uint64_t address, const char *file,
                                            unsigned line),
                            void *user);

/* Returns the intrinsic that LLVM lists for one of Clang's built-ins, or 0. */
unsigned llvm_bridge_intrinsic_of_builtin(const char *name);

/* Declares the overload of an intrinsic that has the type of `function`, or returns NULL. */
LLVMValueRef llvm_bridge_intrinsic_for(LLVMValueRef function, unsigned id);

/* Calls `work`, and returns false if it crashed. Takes over the process's signals meanwhile. */
bool llvm_bridge_run_guarded(void (*work)(void *user), void *user);

#ifdef __cplusplus
}
#endif

#endif
