/* Reading a CPU slice's code back. */
#ifndef IOC_CODEGEN_CPU_EMIT_DISASSEMBLE_H
#define IOC_CODEGEN_CPU_EMIT_DISASSEMBLE_H

#include "support/diag.h"

/* Appends the functions of a shared object to `result`. Returns false after reporting. */
bool cpu_disassemble(const void *bytes, size_t size, struct text *result, struct diag *diag);

#endif
