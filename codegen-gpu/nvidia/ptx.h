/* PTX, NVIDIA's virtual instruction set, as text. */
#ifndef IOC_CODEGEN_GPU_NVIDIA_PTX_H
#define IOC_CODEGEN_GPU_NVIDIA_PTX_H

#include "codegen-gpu/gpu.h"
#include "codegen-gpu/nvidia/lines.h"
#include "ir/describe.h"

enum ptx_positions {
    PTX_NO_POSITIONS,
    PTX_POSITIONS,
    PTX_NUMBERED_POSITIONS /* each file's name is its number */
};

/* Appends the code generator's `lines` to `out` in the form that the driver takes. */
void ptx_write(nvidia_lines lines, ir_kernels kernels, enum ptx_positions positions,
               struct text *out);

bool ptx_recognise(const char *text, size_t size);

/* Adds a report for each kernel to `result`, with its PTX as the listing if the job wants one.
 * Returns false after reporting. */
bool ptx_read(nvidia_lines lines, const struct gpu_job *job, const char **arch,
              struct gpu_result *result);

#endif
