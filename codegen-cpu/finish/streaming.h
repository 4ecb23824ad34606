#ifndef IOC_CODEGEN_CPU_FINISH_STREAMING_H
#define IOC_CODEGEN_CPU_FINISH_STREAMING_H

#include "codegen-cpu/analysis/shape.h"
#include "codegen-cpu/build.h"

/* Whether `access` is a store that fills whole lines of a buffer which the kernel does not read. */
bool cpu_may_stream(struct cpu_build *build, const struct cpu_path *path,
                    const struct cpu_shapes *shapes, LLVMValueRef access);

/* Marks a vector of such a store for cpu_stream_stores(). */
void cpu_mark_for_streaming(const struct cpu_build *build, LLVMValueRef store);

#endif
