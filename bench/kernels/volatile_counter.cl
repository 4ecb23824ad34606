/* A private volatile counter bounds a loop. */
kernel void volatile_counter(global float *out, int draws)
{
    float x = 0.125f + get_global_id(0) / 1024.0f, sum = 0;
    for (int d = 0; d < draws; d++) {
        volatile int found = 0;
        while (found < 8) {
            for (int i = 0; i < 4; i++)
                x = x * 4.0f + 0.37f, x -= (int)x;
            sum += x;
            found = found + 1;
        }
    }
    out[get_global_id(0)] = sum;
}
