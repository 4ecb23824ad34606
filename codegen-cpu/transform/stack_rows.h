#ifndef IOC_CODEGEN_CPU_TRANSFORM_STACK_ROWS_H
#define IOC_CODEGEN_CPU_TRANSFORM_STACK_ROWS_H

#include "codegen-cpu/build.h"

/* Makes a widened region also run the `rows` - 1 rows after its own. Returns false, with the
 * function unchanged, if it cannot. */
bool cpu_stack_rows(struct cpu_build *build, LLVMValueRef function, unsigned rows);

#endif
