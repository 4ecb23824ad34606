/* A Fourier sum over scattered samples, as in MRI reconstruction. A sample's weight is its w. */
kernel void fourier_sum(global float *real, global float *imaginary, global const float *xyz,
                        global const float4 *samples, int count)
{
    int i = get_global_id(0);
    float x = xyz[3 * i], y = xyz[3 * i + 1], z = xyz[3 * i + 2];
    float re = 0.0f, im = 0.0f;
    for (int k = 0; k < count; k++) {
        float4 s = samples[k];
        float phase = 2.0f * M_PI_F * (s.x * x + s.y * y + s.z * z);
        re += s.w * cos(phase);
        im += s.w * sin(phase);
    }
    real[i] = re;
    imaginary[i] = im;
}
