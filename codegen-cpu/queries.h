#ifndef IOC_CODEGEN_CPU_QUERIES_H
#define IOC_CODEGEN_CPU_QUERIES_H

#include "codegen-cpu/build.h"

/* Builds get_local_linear_id() at the builder's position in the path's item function. */
LLVMValueRef cpu_local_linear_id(struct cpu_build *build, const struct cpu_path *path);

#endif
