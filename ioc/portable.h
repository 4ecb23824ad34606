/* SPIR-V and SPIR 1.2 behind one call. */
#ifndef IOC_IOC_PORTABLE_H
#define IOC_IOC_PORTABLE_H

#include "ioc/request.h"

/* Appends to `binary` and `text`, of which either may be NULL, and leaves `module` as it is.
 * Returns false after reporting to `diag`. */
bool portable_write(enum target_kind form, LLVMModuleRef module, const struct request *request,
                    const struct build_options *options, struct text *binary, struct text *text,
                    struct diag *diag);

#endif
