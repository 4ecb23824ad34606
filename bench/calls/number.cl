/* calls.c has the same, as source. */
kernel void number(global uint *words)
{
    words[get_global_id(0)] = get_global_id(0);
}
