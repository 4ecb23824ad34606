/* The table-driven CRC-32 of records of different lengths. */
kernel void crc32(global uint *out, global const uchar *records, global const int *lengths,
                  global const uint *table, int pitch, int n)
{
    int id = get_global_id(0);
    if (id < n) {
        global const uchar *p = records + id * pitch, *end = p + lengths[id];
        uint crc = 0xFFFFFFFFu;
        while (p < end)
            crc = table[(crc ^ *p++) & 0xFF] ^ (crc >> 8);
        out[id] = ~crc;
    }
}
