/* The CUDA toolkit's assembler and disassembler. Both are optional. */
#ifndef IOC_CODEGEN_GPU_NVIDIA_TOOLS_H
#define IOC_CODEGEN_GPU_NVIDIA_TOOLS_H

#include "codegen-gpu/gpu.h"
#include "support/listing.h"

enum tool_outcome {
    TOOL_DONE,
    TOOL_UNAVAILABLE, /* the result's notes say why */
    TOOL_FAILED       /* reported */
};

/* Appends the machine code for `ptx` to `cubin`, and sets the spills in the result's reports. */
enum tool_outcome nvidia_assemble(const struct text *ptx, bool positions, const struct gpu_job *job,
                                  struct gpu_result *result, struct text *cubin);

/* Returns whether nvdisasm is installed. If not, the result's notes say so. */
bool nvidia_can_disassemble(const struct gpu_job *job, struct gpu_result *result);

/* Replaces the listings in the result's reports. `listing` gives the source files by the numbers
 * that the cubin has for their names. A cubin that nvdisasm cannot read leaves a note. */
enum tool_outcome nvidia_disassemble(const void *cubin, size_t size, struct listing *listing,
                                     const struct gpu_job *job, struct gpu_result *result);

#endif
