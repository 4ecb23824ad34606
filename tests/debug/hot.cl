/* test_perf.py finds lines by the words in the comments at their ends. */
kernel void churn(global float *out)
{
    float x = get_global_id(0) + 2;
    for (int i = 0; i < 4000; i++)
        x = 3.0f / x + 7.0f / (x + i); // hot
    out[get_global_id(0) % 8] = x;
}

kernel void idle(global float *out)
{
    out[0] = 0;
}
