/* What the scanner needs of an instruction set: 64 bytes to bitmasks, and bitmasks to positions.
 * The functions that write positions may write up to 64 entries past those that count. */
#pragma once

#include "base/cpu.h"

#include <stdint.h>
#include <string.h>

#if defined(EH_ISA_AVX512) || defined(EH_ISA_AVX2)
#include <immintrin.h>
#endif

/* How many bits are set. */
static inline unsigned eh_bit_count(uint64_t mask) {
    return (unsigned)__builtin_popcountll(mask);
}

/* The position of the lowest set bit, or any value for an empty mask. */
static inline unsigned eh_lowest_bit(uint64_t mask) {
#if defined(EH_ISA_AVX512) || defined(EH_ISA_AVX2)
    return (unsigned)_tzcnt_u64(mask);
#else
    return (unsigned)__builtin_ctzll(mask | 1ULL << 63);
#endif
}

/* A Block is 64 bytes of text. eh_block loads one from any address, and eh_block_find returns a
 * mask whose bit i is set if byte i is the given one. */

#if defined(EH_ISA_AVX512)

typedef __m512i Block;

static inline Block eh_block(const char *at) {
    return _mm512_loadu_si512(at);
}

static inline uint64_t eh_block_find(Block block, char byte) {
    return _mm512_cmpeq_epi8_mask(block, _mm512_set1_epi8(byte));
}

#elif defined(EH_ISA_AVX2)

typedef struct Block {
    __m256i low;
    __m256i high;
} Block;

static inline Block eh_block(const char *at) {
    return (Block){.low = _mm256_loadu_si256((const void *)at),
                   .high = _mm256_loadu_si256((const void *)(at + 32))};
}

static inline uint64_t eh_block_find(Block block, char byte) {
    __m256i wanted = _mm256_set1_epi8(byte);
    uint64_t low = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(block.low, wanted));
    uint64_t high = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(block.high, wanted));
    return low | high << 32;
}

#elif defined(EH_ISA_NEON)
#include <arm_neon.h>

typedef uint8x16x4_t Block;

static inline Block eh_block(const char *at) {
    return vld1q_u8_x4((const uint8_t *)at);
}

static inline uint64_t eh_block_find(Block block, char byte) {
    /* Each match keeps the bit for its place among eight, and neighbours are added three times. */
    uint8x16_t bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    uint8x16_t found[4];
    for (int i = 0; i < 4; i++)
        found[i] = vandq_u8(vceqq_u8(block.val[i], vdupq_n_u8((uint8_t)byte)), bits);
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(found[0], found[1]), vpaddq_u8(found[2], found[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

#else

typedef struct Block {
    uint64_t words[8];
} Block;

static inline Block eh_block(const char *at) {
    Block block;
    memcpy(&block, at, sizeof block);
    return block;
}

static inline uint64_t eh_block_find(Block block, char byte) {
    const uint64_t low_bits = 0x7f7f7f7f7f7f7f7f;
    uint64_t mask = 0;
    for (int i = 0; i < 8; i++) {
        /* `zeros` has the top bit of each byte that matched. The product gathers those bits. */
        uint64_t difference = block.words[i] ^ (uint8_t)byte * 0x0101010101010101U;
        uint64_t zeros = ~(((difference & low_bits) + low_bits) | difference | low_bits);
        uint64_t gathered = zeros * 0x0002040810204081 >> 56;
        mask |= gathered << 8 * i;
    }
    return mask;
}

#endif

/* Bit i becomes the parity of bits 0 to i. */
static inline uint64_t eh_prefix_xor(uint64_t mask) {
#if defined(EH_ISA_AVX512) || defined(EH_ISA_AVX2)
    /* Multiplying by all ones, without carries, XORs every shift of the mask. */
    __m128i product =
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((long long)mask), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
#else
    for (int shift = 1; shift < 64; shift *= 2)
        mask ^= mask << shift;
    return mask;
#endif
}

#if defined(EH_ISA_AVX512)
/* Writes base + each of 16 bytes. */
EH_INLINE void eh_write_sixteen(uint32_t *out, __m128i bytes, __m512i bases) {
    _mm512_storeu_si512(out, _mm512_add_epi32(_mm512_cvtepu8_epi32(bytes), bases));
}
#endif

/* Writes base + the position of each set bit. */
EH_INLINE void eh_write_positions(uint32_t *out, uint64_t mask, uint32_t base) {
    unsigned count = eh_bit_count(mask);
#if defined(EH_ISA_AVX512)
    __m512i order = _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928,
                                     0x2726252423222120, 0x1f1e1d1c1b1a1918, 0x1716151413121110,
                                     0x0f0e0d0c0b0a0908, 0x0706050403020100);
    __m512i packed = _mm512_mask_compress_epi8(order, mask, order);
    __m512i bases = _mm512_set1_epi32((int)base);

    eh_write_sixteen(out, _mm512_castsi512_si128(packed), bases);
    if (__builtin_expect(count <= 16, 1))
        return;
    eh_write_sixteen(out + 16, _mm512_extracti32x4_epi32(packed, 1), bases);
    if (count <= 32)
        return;
    eh_write_sixteen(out + 32, _mm512_extracti32x4_epi32(packed, 2), bases);
    eh_write_sixteen(out + 48, _mm512_extracti32x4_epi32(packed, 3), bases);
#else
    /* Fixed runs, whatever the count, keep the branches predictable. */
    enum { RUN = 12 };
    for (unsigned done = 0;; done += RUN) {
#pragma GCC unroll 12
        for (unsigned i = 0; i < RUN; i++) {
            uint32_t position = base + eh_lowest_bit(mask);
            __asm__("" : "+r"(position)); /* gathering these into vectors is slower */
            out[done + i] = position;
            mask &= mask - 1;
        }
        if (count <= done + RUN)
            break;
    }
#endif
}

/* For each bit of `chosen`, writes base + how many bits of `all` lie below it. `many` says that
 * there is often more than one. */
EH_INLINE void eh_write_ranks(uint32_t *out, uint64_t chosen, uint64_t all, uint32_t base,
                              bool many) {
#if defined(EH_ISA_AVX512)
    if (many) {
        eh_write_positions(out, _pext_u64(chosen, all), base);
        return;
    }
#endif
    int run = many ? 4 : 1;
    do {
        for (int i = 0; i < run; i++) {
            uint64_t below_lowest = ~chosen & (chosen - 1);
            *out++ = base + eh_bit_count(all & below_lowest);
            chosen &= chosen - 1;
        }
    } while (__builtin_expect(chosen != 0, 0));
}

/* Whether any byte of the block is `a` or `b`. */
static inline bool eh_block_has_either(Block block, char a, char b) {
#if defined(EH_ISA_AVX2)
    __m256i first = _mm256_set1_epi8(a);
    __m256i second = _mm256_set1_epi8(b);
    return _mm256_movemask_epi8(
        _mm256_cmpeq_epi8(block.low, first) | _mm256_cmpeq_epi8(block.low, second) |
        _mm256_cmpeq_epi8(block.high, first) | _mm256_cmpeq_epi8(block.high, second));
#elif defined(EH_ISA_AVX512)
    return !_kortestz_mask64_u8(eh_block_find(block, a), eh_block_find(block, b));
#else
    return eh_block_find(block, a) | eh_block_find(block, b);
#endif
}
