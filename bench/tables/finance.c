/* Option pricing. */
#include "bench/benchmark.h"

#include <math.h>

enum {
    OPTIONS = ON_GPU(2000000, 16000000),
    LATTICES = SIZED(250, 8000, 24000),
    LEAVES = 255,
    PATHS = SIZED(96000, 1536000, 768000),
    PATH_STEPS = 50
};

static double normal(double d)
{
    return erfc(-d * M_SQRT1_2) / 2;
}

static void black_scholes(void *const *data)
{
    float *call = data[0], *put = data[1];
    const float *spot = data[2], *strike = data[3], *years = data[4];
    double rate = *(float *)data[5], volatility = *(float *)data[6];
    for (int i = 0; i < OPTIONS; i++) {
        double s = spot[i], x = strike[i], t = years[i];
        double spread = volatility * sqrt(t), discounted = x * exp(-rate * t);
        double d1 = log(s / discounted) / spread + spread / 2;
        double price = s * normal(d1) - discounted * normal(d1 - spread);
        call[i] = (float)price;
        put[i] = (float)(price - s + discounted);
    }
}

static void binomial(void *const *data)
{
    float *call = data[0];
    const float *spot = data[1], *strike = data[2], *up = data[3];
    const float *p_up = data[4], *p_down = data[5];
    for (int option = 0; option < LATTICES; option++) {
        double value[LEAVES];
        for (int i = 0; i < LEAVES; i++) {
            double price = spot[option] * exp((double)*up * (2 * i - (LEAVES - 1)));
            value[i] = fmax(price - strike[option], 0);
        }
        for (int level = LEAVES - 1; level > 0; level--)
            for (int i = 0; i < level; i++)
                value[i] = *p_up * value[i + 1] + *p_down * value[i];
        call[option] = (float)value[0];
    }
}

static double xorshift(uint32_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return ((*state >> 8) + 1) / 16777216.0;
}

static void monte_carlo(void *const *data)
{
    float *payoff = data[0];
    const uint32_t *seeds = data[1];
    const float *drift = data[3], *volatility = data[4];
    for (int path = 0; path < PATHS; path++) {
        uint32_t state = seeds[path] | 1;
        double price = 1, total = 0;
        for (int step = 0; step < PATH_STEPS; step++) {
            double radius = sqrt(-2 * log(xorshift(&state)));
            price *= exp(*drift + *volatility * radius * cos(2 * M_PI * xorshift(&state)));
            total += price;
        }
        payoff[path] = (float)fmax(total / PATH_STEPS - 1, 0);
    }
}

const struct benchmark finance_benchmarks[] = {
    {.name = "black_scholes",
     .global = {OPTIONS},
     .arguments = {OUT(F32, OPTIONS), OUT(F32, OPTIONS), IN(F32, OPTIONS, 5, 30),
                   IN(F32, OPTIONS, 1, 100), IN(F32, OPTIONS, 0.25, 10), SCALAR(F32, 0.02),
                   SCALAR(F32, 0.3)},
     .reference = black_scholes,
     .tolerance = 1e-4},
    {.name = "binomial",
     .scales = true,
     .global = {(size_t)LATTICES * LEAVES},
     .local = {LEAVES},
     .arguments = {OUT(F32, LATTICES), IN(F32, LATTICES, 20, 40), IN(F32, LATTICES, 20, 40),
                   SCALAR(F32, 0.0188), SCALAR(F32, 0.4974), SCALAR(F32, 0.5025),
                   LOCAL(F32, LEAVES)},
     .reference = binomial,
     .tolerance = 1e-4},
    {.name = "monte_carlo",
     .scales = true,
     .global = {PATHS},
     .local = {64},
     .arguments = {OUT(F32, PATHS), IN(U32, PATHS, 0, ANY_U32), SCALAR(I32, PATH_STEPS),
                   SCALAR(F32, 0.001), SCALAR(F32, 0.04)},
     .reference = monte_carlo,
     .tolerance = 2e-5},
    {0},
};
