/* All-pairs gravity. A body's mass is its w. */
kernel void nbody(global float4 *acceleration, global const float4 *bodies, int n, float softening)
{
    int i = get_global_id(0);
    float4 self = bodies[i];
    float4 sum = 0.0f;
    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float4 d = other - self;
        d.w = 0.0f;
        float inverse = rsqrt(dot(d, d) + softening);
        sum += d * (other.w * inverse * inverse * inverse);
    }
    acceleration[i] = sum;
}
