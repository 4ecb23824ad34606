/* One long work-item for each group, as code for CPUs is written. */
kernel void few_heavy_items(global float *out, global const float *table, int n)
{
    uint state = 77 + get_global_id(0) * 1013;
    float sum = 0;
    for (int i = 0; i < n; i++) {
        state = state * 1664525u + 1013904223u;
        sum += table[state >> 20] * table[state >> 8 & 4095];
    }
    out[get_global_id(0)] = sum;
}
