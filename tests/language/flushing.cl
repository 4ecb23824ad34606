/* With -cl-denorms-are-zero, a result is that for the subnormal argument or that for zero. */
#include "check.h"

#define EITHER(value, exact, flushed) CHECK(fabs((value) - (exact)) < 1e-4f || (value) == (flushed))

TEST(subnormal_arguments)
{
    START;
    float x = as_float(0x200 + (id >> 20)); /* 2^-140 */
    int exponent;
    EITHER(log2(x), -140, -INFINITY);
    EITHER(log2(as_double(0x400L + (id >> 20))), -1064, -INFINITY);
    EITHER(logb(x), -140, -INFINITY);
    EITHER(pow(x, -0.05f), 128, INFINITY);
    EITHER(ldexp(x, 141), 2, 0);
    EITHER((frexp(x, &exponent), (float)exponent), -139, 0);
}
