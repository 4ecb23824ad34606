/* Works out the address that an access will have later, for a prefetch. */
#ifndef IOC_CODEGEN_CPU_ANALYSIS_FORECAST_H
#define IOC_CODEGEN_CPU_ANALYSIS_FORECAST_H

#include "codegen-cpu/build.h"

/* Returns what a value will be, or NULL if that must follow from its operands. */
typedef LLVMValueRef cpu_known_future(const void *data, LLVMValueRef value);

/* Builds what `value` will be. Returns NULL, and may leave dead code, unless it is simple
 * arithmetic on what is known. The result may be poison, which a prefetch tolerates. */
LLVMValueRef cpu_forecast(LLVMBuilderRef builder, LLVMValueRef value, cpu_known_future *known,
                          const void *data);

/* Builds a prefetch of what is `lead` bytes past `address`. */
void cpu_prefetch_ahead(struct cpu_build *build, LLVMValueRef address, int64_t lead);

#endif
