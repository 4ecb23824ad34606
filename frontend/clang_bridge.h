/* Clang's compiler proper, which has no C API. */
#ifndef IOC_FRONTEND_CLANG_BRIDGE_H
#define IOC_FRONTEND_CLANG_BRIDGE_H

#include <llvm-c/Types.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "support/diag.h"
#include "targets/device.h"

struct clang_job {
    const char *const *args; /* as for `clang -cc1`, with no input */
    unsigned arg_count;
    const char *name; /* of the source, in diagnostics */
    const char *source;
    size_t source_size;
    const char *header_name, *header; /* included before the source; it need not be on disk */
    const struct target_device *device;
    /* Those whose functions are declared with no macro; ends with NULL, or is NULL. */
    const char *const *quiet_extensions;
    const struct frontend_editor *editor; /* or NULL */

    struct diag *diag;
    void *user;
    /* These may both be NULL. Once for each file that was read from disk. */
    void (*on_include)(void *user, const char *path);
    /* For each line of the source and of those files, numbered as #line directives say. */
    void (*on_line)(void *user, const char *file, unsigned line, const char *text, size_t length);
};

/* Returns a module that the caller owns, or NULL if there were errors. */
LLVMModuleRef clang_bridge_compile(const struct clang_job *job, LLVMContextRef context);

#ifdef __cplusplus
}
#endif

#endif
