/* DWARF line tables, which LLVM's C API cannot read. */
#ifndef IOC_CODEGEN_GPU_AMD_LINES_BRIDGE_H
#define IOC_CODEGEN_GPU_AMD_LINES_BRIDGE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Calls `on_line` for each row of a linked ELF file's tables, in order of address. */
void lines_bridge_read(const char *bytes, size_t size,
                       void (*on_line)(void *user, uint64_t address, const char *file,
                                       unsigned line),
                       void *user);

#ifdef __cplusplus
}
#endif

#endif
