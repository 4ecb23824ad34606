/* A batch of 256-point FFTs in local memory: a work-group to each, a work-item to a butterfly. */
#define BITS 8
#define POINTS (1 << BITS)

static uint reverse_bits(uint x)
{
    uint reversed = 0;
    for (int bit = 0; bit < BITS; bit++, x >>= 1)
        reversed = reversed << 1 | (x & 1);
    return reversed;
}

kernel void fft_local(global float2 *out, global const float2 *in)
{
    local float2 data[POINTS];
    uint lid = get_local_id(0), base = get_group_id(0) * POINTS;
    data[reverse_bits(lid)] = in[base + lid];
    data[reverse_bits(lid + POINTS / 2)] = in[base + lid + POINTS / 2];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint span = 1; span < POINTS; span *= 2) {
        uint k = lid % span, i = lid / span * 2 * span + k;
        float angle = -M_PI_F * k / span;
        float c = cos(angle), s = sin(angle);
        float2 a = data[i], b = data[i + span];
        float2 turned = (float2)(b.x * c - b.y * s, b.x * s + b.y * c);
        data[i] = a + turned;
        data[i + span] = a - turned;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[base + lid] = data[lid];
    out[base + lid + POINTS / 2] = data[lid + POINTS / 2];
}
