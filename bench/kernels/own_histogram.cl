/* Each work-item counts its own run of keys into its own table. */
kernel void own_histogram(global int *tables, global const int *keys, int run)
{
    global int *mine = tables + get_global_id(0) * 1024;
    for (int b = 0; b < 1024; b++)
        mine[b] = 0;
    int from = get_global_id(0) * run;
    for (int i = from; i < from + run; i++)
        mine[keys[i]]++;
}
