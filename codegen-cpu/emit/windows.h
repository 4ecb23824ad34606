/* What a slice for Windows is linked with, in place of a C library. */
#ifndef IOC_CODEGEN_CPU_EMIT_WINDOWS_H
#define IOC_CODEGEN_CPU_EMIT_WINDOWS_H

#include "codegen-cpu/cpu.h"
#include "support/diag.h"

/* A function with a frame of more than a page calls it first. */
#define CPU_STACK_PROBE "___chkstk_ms"

/* A name may be listed more than once. */
struct cpu_symbols {
    LIST(const char *) imports, exports;
};

/* Appends an object that defines the stack probe and each import, and holds the table of
 * container/cpu_windows.h. Returns false after reporting. */
bool cpu_make_windows_glue(const struct cpu_symbols *symbols, const struct cpu_options *options,
                           struct text *object, struct diag *diag);

#endif
