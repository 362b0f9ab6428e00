/* Seeded random numbers (SplitMix64). Independent streams make results the same on any threads. */
#pragma once

#include <math.h>
#include <stdint.h>

typedef struct Random {
    uint64_t state;
} Random;

/* SplitMix64's output function: a one-to-one map in which each bit affects all the others. */
static inline uint64_t eh_scramble(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

/* The next 64 random bits. */
static inline uint64_t eh_random_bits(Random *random) {
    random->state += 0x9e3779b97f4a7c15; /* 2^64 over the golden ratio */
    return eh_scramble(random->state);
}

/* A generator that depends only on the seed and the stream's number. */
static inline Random eh_random_stream(uint64_t seed, uint64_t stream) {
    Random from_seed = {.state = seed};
    return (Random){.state = eh_scramble(eh_random_bits(&from_seed) + stream)};
}

/* Uniform, strictly between 0 and 1. */
static inline double eh_random_unit(Random *random) {
    int64_t top_52_bits = (int64_t)(eh_random_bits(random) >> 12);
    return ((double)top_52_bits + 0.5) * 0x1p-52;
}

/* A whole number from 0 to bound - 1. Each one's chance is within 2^-64 of 1 / bound. */
static inline uint64_t eh_random_below(Random *random, uint64_t bound) {
    return (uint64_t)((__uint128_t)eh_random_bits(random) * bound >> 64);
}

/* Two independent standard normal values, by Marsaglia's polar method. */
static inline void eh_random_normals(Random *random, double pair[2]) {
    double squared_radius;
    do {
        pair[0] = 2 * eh_random_unit(random) - 1;
        pair[1] = 2 * eh_random_unit(random) - 1;
        squared_radius = pair[0] * pair[0] + pair[1] * pair[1];
    } while (squared_radius >= 1);

    double scale = sqrt(-2 * log(squared_radius) / squared_radius);
    pair[0] *= scale;
    pair[1] *= scale;
}
