/* Maths functions that come from libclc.
 *
 * Read a function before adding it: some of libclc's index a table with a NaN converted to an
 * integer, which is harmless on a GPU only.
 */
#include "builtins/library/maths/real.h"

IMPORTED real libclc_acosh(real x);
IMPORTED real libclc_asinh(real x);
IMPORTED real libclc_atanh(real x);
IMPORTED real libclc_lgamma(real x);

BUILTIN real acosh(real x) { return libclc_acosh(x); }
BUILTIN real asinh(real x) { return libclc_asinh(x); }
BUILTIN real atanh(real x) { return libclc_atanh(x); }

/* libclc's is wrong at -infinity and just below zero. */
BUILTIN real lgamma(real x)
{
    bool tiny = fabs(x) < R(0x1p-60);
    real result = libclc_lgamma(pick(tiny | isinf(x), R(0), x));
    return pick(tiny, -log(fabs(x)), result);
}
