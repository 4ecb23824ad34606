/* Hashes, a cipher, and a 64-bit escape-time loop. */
#include "bench/benchmark.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    NUMBERS = SIZED(150000, 2400000, 2400000),
    MESSAGES = ON_GPU(160000, 2560000),
    BLOCKS = ON_GPU(1000000, 8000000),
    ROUNDS = SIZED(32, 512, 32),
    RECORDS = ON_GPU(50000, 800000),
    PITCH = 200
};

static void collatz(void *const *data)
{
    uint32_t *steps = data[0];
    for (uint32_t i = 0; i < NUMBERS; i++)
        for (uint64_t x = i + 1; x != 1; x = x % 2 ? 3 * x + 1 : x / 2)
            steps[i]++;
}

static int prime_after(int n)
{
    for (;;) {
        bool prime = true;
        n++;
        for (int divisor = 2; divisor < n; divisor++)
            prime = prime && n % divisor != 0;
        if (prime)
            return n;
    }
}

/* SHA-256's constants are the leading fractional bits of roots of the first primes. */
static void fill_roots(uint32_t *words, int count, double (*root)(double))
{
    for (int i = 0, prime = 2; i < count; i++, prime = prime_after(prime))
        words[i] = (uint32_t)(fmod(root(prime), 1) * ANY_U32);
}

static uint32_t rotr(uint32_t x, int n)
{
    return x >> n | x << (32 - n);
}

static void compress(uint32_t *state, const uint32_t *block, const uint32_t *k)
{
    uint32_t w[64], v[8];
    memcpy(w, block, 16 * sizeof *w);
    for (int t = 16; t < 64; t++)
        w[t] = w[t - 16] + (rotr(w[t - 15], 7) ^ rotr(w[t - 15], 18) ^ w[t - 15] >> 3) + w[t - 7] +
               (rotr(w[t - 2], 17) ^ rotr(w[t - 2], 19) ^ w[t - 2] >> 10);
    memcpy(v, state, sizeof v);
    for (int t = 0; t < 64; t++) {
        uint32_t a = v[0], e = v[4];
        uint32_t t1 = v[7] + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & v[5]) ^ (~e & v[6])) +
                      k[t] + w[t];
        uint32_t t2 = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & v[1]) | (v[2] & (a | v[1])));
        memmove(v + 1, v, 7 * sizeof *v);
        v[4] += t1;
        v[0] = t1 + t2;
    }
    for (int i = 0; i < 8; i++)
        state[i] += v[i];
}

static void sha256(void *const *data)
{
    uint32_t *digests = data[0], initial[8], k[64];
    const uint32_t *blocks = data[1];
    fill_roots(initial, 8, sqrt);
    fill_roots(k, 64, cbrt);
    for (size_t i = 0; i < MESSAGES; i++) {
        memcpy(digests + 8 * i, initial, sizeof initial);
        compress(digests + 8 * i, blocks + 16 * i, k);
    }
}

static void xtea(void *const *data)
{
    uint32_t *out = data[0];
    const uint32_t *in = data[1], *key = data[2];
    for (int i = 0; i < 2 * BLOCKS; i += 2) {
        uint32_t x = in[i], y = in[i + 1], sum = 0;
        for (int round = 0; round < ROUNDS; round++) {
            x += ((y << 4 ^ y >> 5) + y) ^ (sum + key[sum & 3]);
            sum += 0x9E3779B9U;
            y += ((x << 4 ^ x >> 5) + x) ^ (sum + key[sum >> 11 & 3]);
        }
        out[i] = x;
        out[i + 1] = y;
    }
}

static void fill_crc_table(void *data, size_t count)
{
    uint32_t *table = data;
    for (uint32_t byte = 0; byte < count; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xEDB88320U : 0);
    }
}

static void crc32(void *const *data)
{
    uint32_t *out = data[0];
    const uint8_t *records = data[1];
    const int32_t *lengths = data[2];
    const uint32_t *table = data[3];
    for (int i = 0; i < RECORDS; i++) {
        uint32_t crc = UINT32_MAX;
        for (int k = 0; k < lengths[i]; k++)
            crc = table[(crc ^ records[i * PITCH + k]) & 0xFF] ^ crc >> 8;
        out[i] = ~crc;
    }
}

const struct benchmark integer_benchmarks[] = {
    {.name = "collatz",
     .scales = true,
     .global = {ROUND_UP(NUMBERS, 64)},
     .local = {64},
     .arguments = {OUT(U32, NUMBERS), SCALAR(U32, NUMBERS)},
     .reference = collatz},
    {.name = "sha256",
     .global = {MESSAGES},
     .local = {64},
     .arguments = {OUT(U32, 8 * MESSAGES), IN(U32, 16 * MESSAGES, 0, ANY_U32)},
     .reference = sha256},
    {.name = "xtea",
     .scales = true,
     .global = {BLOCKS},
     .arguments = {OUT(U32, 2 * BLOCKS), IN(U32, 2 * BLOCKS, 0, ANY_U32), IN(U32, 4, 0, ANY_U32),
                   SCALAR(U32, ROUNDS)},
     .reference = xtea},
    {.name = "crc32",
     .global = {RECORDS},
     .arguments = {OUT(U32, RECORDS), IN(U8, RECORDS *PITCH, 0, 256), IN(I32, RECORDS, 40, PITCH),
                   FILLED(U32, 256, fill_crc_table), SCALAR(I32, PITCH), SCALAR(I32, RECORDS)},
     .reference = crc32},
    {0},
};
