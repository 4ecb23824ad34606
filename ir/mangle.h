/* The Itanium-mangled names that Clang gives to overloaded OpenCL C functions. */
#ifndef IOC_IR_MANGLE_H
#define IOC_IR_MANGLE_H

#include "support/arena.h"

/* Returns "max" for "_Z3maxDv4_ff". A name that is not mangled is returned as it is. */
const char *ir_unmangled_name(struct arena *arena, const char *mangled);

/* Mangles `name` with the parameters of `mangled`, each vector replaced by its element. Returns
 * NULL unless the parameters are numbers and vectors, of which the last may be behind a pointer. */
const char *ir_mangle_for_elements(struct arena *arena, const char *name, const char *mangled);

#endif
