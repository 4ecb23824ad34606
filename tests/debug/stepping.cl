/* test_gdb.py finds lines by the words in the comments at their ends. */
typedef struct {
    int whole;
    float part;
} pair;

constant int primes[4] = {2, 3, 5, 7};
constant int scale = 10;
global long launches = 41;

int twice(int x)
{
    int doubled = 2 * x; // twice
    return doubled;
}

int neighbour(local int *tile, int own)
{
    int l = get_local_id(0); // neighbour
    tile[l] = twice(own);    // fill
    barrier(CLK_LOCAL_MEM_FENCE); // wait
    return tile[(l + 1) % 4];     // after
}

kernel void walk(global int *out, float4 v, pair given, local int *extra)
{
    local int tile[4];
    constant int bias = 3;
    int id = get_global_id(0); // first
    int row[3] = {id, id + 1, id + 2}; // second
    pair own = {id * scale, 0.5f};     // third
    float4 scaled = v * (float)id;
    extra[get_local_id(0)] = -id;
    int next = neighbour(tile, id); // call
    for (int i = 0; i < 2; i++) {
        row[i] += next;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[id] = row[1] + own.whole + primes[id % 4] + bias + given.whole + (int)scaled.y; // last
}
