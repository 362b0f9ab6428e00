/* Seeded random numbers (SplitMix64). Independent streams make results the same on any threads. */
#pragma once

#include <math.h>
#include <stdint.h>

typedef struct Random {
    uint64_t state;
} Random;

static inline uint64_t eh_scramble(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

static inline uint64_t eh_random_bits(Random *random) {
    return eh_scramble(random->state += 0x9e3779b97f4a7c15);
}

static inline Random eh_random_stream(uint64_t seed, uint64_t stream) {
    Random from_seed = {seed};
    return (Random){eh_scramble(eh_random_bits(&from_seed) + stream)};
}

/* Uniform, strictly between 0 and 1. */
static inline double eh_random_unit(Random *random) {
    return ((double)(int64_t)(eh_random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

static inline uint64_t eh_random_below(Random *random, uint64_t bound) {
    return (uint64_t)((__uint128_t)eh_random_bits(random) * bound >> 64);
}

/* Two independent standard normal values, by Marsaglia's polar method. */
static inline void eh_random_normals(Random *random, double pair[2]) {
    double radius;
    do {
        pair[0] = 2 * eh_random_unit(random) - 1;
        pair[1] = 2 * eh_random_unit(random) - 1;
        radius = pair[0] * pair[0] + pair[1] * pair[1];
    } while (radius >= 1);
    double scale = sqrt(-2 * log(radius) / radius);
    pair[0] *= scale;
    pair[1] *= scale;
}
