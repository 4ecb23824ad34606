kernel void global_counts(global int *bins, global const int *keys)
{
    atomic_inc(&bins[keys[get_global_id(0)]]);
}
