/* Iterations until a point escapes from the Mandelbrot set. */
kernel void mandelbrot(global int *out, int width, float step, int limit)
{
    int px = get_global_id(0), py = get_global_id(1);
    float cr = -2.0f + px * step, ci = -1.125f + py * step;
    float x = 0, y = 0;
    int n = 0;
    while (x * x + y * y <= 4.0f && n < limit) {
        float t = x * x - y * y + cr;
        y = 2.0f * x * y + ci;
        x = t;
        n++;
    }
    out[py * width + px] = n;
}
