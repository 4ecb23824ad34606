/* `long long`, `long double` and wide `_BitInt`s, which no device has. */
#ifndef IOC_FRONTEND_WIDE_NUMBERS_H
#define IOC_FRONTEND_WIDE_NUMBERS_H

#include "support/diag.h"

#include <llvm-c/Types.h>

/* The text of wide_numbers.cl. */
extern const char frontend_wide_source[];

bool frontend_has_wide_numbers(LLVMModuleRef module);

/* Consumes `library`, which is that text compiled. Returns false after reporting to `diag`. */
bool frontend_lower_wide_numbers(LLVMModuleRef module, LLVMModuleRef library, struct diag *diag);

#endif
