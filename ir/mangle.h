/* The Itanium-mangled names that Clang gives to overloaded OpenCL C functions. */
#ifndef IOC_IR_MANGLE_H
#define IOC_IR_MANGLE_H

#include "support/arena.h"

/* Returns "max" for "_Z3maxDv4_ff". A name that is not mangled is returned as it is. */
const char *ir_unmangled_name(struct arena *arena, const char *mangled);

#endif
