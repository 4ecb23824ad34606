/* The length of each number's Collatz sequence. */
kernel void collatz(global uint *steps, uint n)
{
    size_t id = get_global_id(0);
    if (id >= n)
        return;
    ulong x = id + 1;
    uint count = 0;
    while (x != 1) {
        if (x & 1)
            x = 3 * x + 1;
        else
            x >>= 1;
        count++;
    }
    steps[id] = count;
}
