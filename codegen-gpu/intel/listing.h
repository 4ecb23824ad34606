/* A kernel's machine code as Gen assembly, by iga64. */
#ifndef IOC_CODEGEN_GPU_INTEL_LISTING_H
#define IOC_CODEGEN_GPU_INTEL_LISTING_H

#include "codegen-gpu/intel/zebin.h"
#include "portable/spirv/spirv.h"

/* The source position of each instruction, in order. */
typedef LIST(struct location) intel_lines;

/* Reads them from a dump of code that was built with `files` numbered. */
intel_lines intel_read_lines(const char *assembly, const struct ir_spirv_files *files,
                             struct arena *arena);

/* Fills in the kernel's listing, with source lines if there is one in `lines` for each
 * instruction. Returns false after reporting. */
bool intel_list(const struct gpu_job *job, const struct gpu_arch *arch, const intel_lines *lines,
                struct intel_kernel *kernel);

#endif
