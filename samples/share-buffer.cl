/* Steps of a random-number generator do not commute, so a result tells in which order they ran. */
kernel void advance(global uint *states, uint increment)
{
    size_t i = get_global_id(0);
    states[i] = states[i] * 1664525u + increment;
}
