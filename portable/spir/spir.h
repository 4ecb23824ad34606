/* Writing SPIR 1.2: LLVM 3.2's IR and bitcode, as drivers with cl_khr_spir read it. */
#ifndef IOC_PORTABLE_SPIR_SPIR_H
#define IOC_PORTABLE_SPIR_SPIR_H

#include "support/diag.h"

#include <llvm-c/Types.h>

struct spir_options {
    bool optimise;
    bool arg_names;            /* -cl-kernel-arg-info */
    const char *build_options; /* those that SPIR records are picked out; may be NULL */
};

/* Appends the SPIR form of `module`, which is portable spir or spir64 IR with no built-ins linked
 * in, to `bitcode` and as text to `listing`. Either may be NULL. `module` is not changed. Returns
 * false, with nothing appended, after reporting what SPIR 1.2 cannot express. */
bool spir_write(LLVMModuleRef module, const struct spir_options *options, struct text *bitcode,
                struct text *listing, struct diag *diag);

#endif
