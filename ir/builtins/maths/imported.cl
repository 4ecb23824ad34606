/* Maths functions that are taken from libclc as they are. */
#include "ir/builtins/maths/real.h"

#define UNARY(name)                                                                                \
    IMPORTED real libclc_##name(real x);                                                           \
    BUILTIN real name(real x) { return libclc_##name(x); }
#define BINARY(name, SECOND)                                                                       \
    IMPORTED real libclc_##name(real x, SECOND y);                                                 \
    BUILTIN real name(real x, SECOND y) { return libclc_##name(x, y); }

UNARY(acosh)
UNARY(asinh)
UNARY(atanh)
UNARY(cbrt)
UNARY(cosh)
UNARY(erfc)
UNARY(lgamma)
UNARY(sinh)
UNARY(tgamma)
BINARY(lgamma_r, private int *)
BINARY(rootn, int)
#if IS_DOUBLE
UNARY(erf)
#endif
