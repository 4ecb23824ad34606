#include "factor.h"

kernel void saxpy(global float *y, global const float *x)
{
    size_t i = get_global_id(0);
    y[i] += FACTOR * x[i];
}
