/* One random price path to a work-item, and the payoff of an Asian option on it. */
static float uniform(uint *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return ((*state >> 8) + 1) * (1.0f / 16777216.0f);
}

kernel void monte_carlo(global float *payoff, global const uint *seeds, int steps, float drift,
                        float volatility)
{
    uint id = get_global_id(0);
    uint state = seeds[id] | 1;
    float price = 1.0f, total = 0.0f;
    for (int step = 0; step < steps; step++) {
        float radius = sqrt(-2.0f * log(uniform(&state)));
        float gauss = radius * cos(2.0f * M_PI_F * uniform(&state));
        price *= exp(drift + volatility * gauss);
        total += price;
    }
    payoff[id] = max(total / steps - 1.0f, 0.0f);
}
