/* What attributes ask of a linker, which a program for a device has no use for. */
#ifndef IOC_FRONTEND_SYMBOLS_H
#define IOC_FRONTEND_SYMBOLS_H

#include <llvm-c/Types.h>

/* Makes each alias its target, and drops `used`, `section`, `annotate` and `destructor`. */
void frontend_make_symbols_plain(LLVMModuleRef module);

#endif
