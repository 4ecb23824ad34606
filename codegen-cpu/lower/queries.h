#ifndef IOC_CODEGEN_CPU_LOWER_QUERIES_H
#define IOC_CODEGEN_CPU_LOWER_QUERIES_H

#include "codegen-cpu/build.h"

/* Builds the work-item's number in its work-group or sub-group, in the path's item function. */
LLVMValueRef cpu_own_number(struct cpu_build *build, const struct cpu_path *path,
                            bool in_sub_group);

#endif
