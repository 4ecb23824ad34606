/* One radix-2 pass of a Stockham FFT, merging transforms of length `span`. */
kernel void fft_pass(global float2 *out, global const float2 *in, int span)
{
    int i = get_global_id(0), k = i & (span - 1);
    float2 a = in[i], b = in[i + get_global_size(0)];
    float c, s = sincos(-M_PI_F * k / span, &c);
    float2 turned = (float2)(b.x * c - b.y * s, b.x * s + b.y * c);
    int j = 2 * i - k;
    out[j] = a + turned;
    out[j + span] = a - turned;
}
