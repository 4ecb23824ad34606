/* Enciphers 64-bit blocks with XTEA. */
kernel void xtea(global uint2 *out, global const uint2 *in, constant uint *key, uint rounds)
{
    size_t i = get_global_id(0);
    uint2 v = in[i];
    uint sum = 0;
    for (uint round = 0; round < rounds; round++) {
        v.x += (((v.y << 4) ^ (v.y >> 5)) + v.y) ^ (sum + key[sum & 3]);
        sum += 0x9E3779B9u;
        v.y += (((v.x << 4) ^ (v.x >> 5)) + v.x) ^ (sum + key[(sum >> 11) & 3]);
    }
    out[i] = v;
}
