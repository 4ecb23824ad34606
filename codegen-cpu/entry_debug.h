#ifndef IOC_CODEGEN_CPU_ENTRY_DEBUG_H
#define IOC_CODEGEN_CPU_ENTRY_DEBUG_H

#include "codegen-cpu/build.h"

/* Gives the entry point debug information, and returns the position of the kernel's heading for
 * its loops. Returns NULL if the kernel has none. */
LLVMMetadataRef cpu_describe_entry(struct cpu_build *build, const struct cpu_path *path);

#endif
