/* A GPU's peak: eight chains of fused multiply-adds that never touch memory. */
kernel void limit_fma(global float *out, float factor, float term, int trips)
{
    float8 x = (float8)(0, 1, 2, 3, 4, 5, 6, 7);
    for (int i = 0; i < trips; i += 16) {
#pragma unroll
        for (int k = 0; k < 16; k++)
            x = fma(x, (float8)factor, (float8)term);
    }
    out[get_global_id(0)] = x.s0 + x.s1 + x.s2 + x.s3 + x.s4 + x.s5 + x.s6 + x.s7;
}
