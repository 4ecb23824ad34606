#ifndef IOC_CODEGEN_CPU_STREAMING_H
#define IOC_CODEGEN_CPU_STREAMING_H

#include "codegen-cpu/build.h"

/* `store` is part of the widened form of `original`, which is in no loop, and whose lanes leave no
 * gap. It is marked if it suits streaming. */
void cpu_mark_for_streaming(struct cpu_build *build, const struct cpu_path *path,
                            LLVMValueRef original, LLVMValueRef store);

#endif
