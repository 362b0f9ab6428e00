/* The digits of a plain decimal such as 12.5, read many at a time. */
#pragma once

#include "base/decimal.h"

/* A word of text XORed with this has each digit's value in its byte. */
#define EH_ZEROS 0x3030303030303030

/* The top bit of each byte that is not a digit; right up to the first such byte. */
static inline uint64_t eh_non_digits(uint64_t word) {
    return ((word + 0x7676767676767676) | word) & 0x8080808080808080;
}

static inline uint64_t eh_eight_digits(uint64_t word) {
    word = (word * 2561 >> 8) & 0x00ff00ff00ff00ff;
    word = (word * 6553601 >> 16) & 0x0000ffff0000ffff;
    return word * 42949672960001 >> 32;
}

/* Sets the value of a run of digits, read eight at a time, and returns where the run ends. */
static inline const char *eh_take_digits(const char *at, uint64_t *value) {
    for (*value = 0;; at += 8) {
        uint64_t word = eh_load64(at) ^ EH_ZEROS, others = eh_non_digits(word);
        if (__builtin_expect(others != 0, 1)) {
            unsigned count = (unsigned)__builtin_ctzll(others) / 8;
            *value =
                *value * EH_WHOLE_POWERS[count] + eh_eight_digits(word << 8 << (56 - 8 * count));
            return at + count;
        }
        *value = *value * 100000000 + eh_eight_digits(word);
    }
}

/* The value of the last `count` bytes before `end`, or of the last eight. Notes any non-digits. */
static inline uint64_t eh_last_digits(const char *end, size_t count, uint64_t *others) {
    static const uint8_t KEPT[32] = {0,   0,   0,   0,   0,   0,   0,   0,   255, 255, 255,
                                     255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
                                     255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t word = (eh_load64(end - 8) ^ EH_ZEROS) & eh_load64(KEPT + count);
    *others |= eh_non_digits(word);
    return eh_eight_digits(word);
}

/* eh_read_digits returns the number of decimal places, or more than EH_EXACT_POWERS if the text is
 * not plain. It needs 24 readable bytes before `end`, and padding after it. eh_digits_value gives
 * the digits as one number, or EH_TOO_MANY_DIGITS. Calling it in a later loop keeps both loops
 * quick. */
#define EH_TOO_MANY_DIGITS UINT64_MAX

#if defined(EH_ISA_AVX512)
#include <immintrin.h>

typedef struct Digits {
    uint32_t eights[4];
} Digits;

static inline size_t eh_read_digits(const char *start, const char *end, char point, Digits *out) {
    size_t size = (size_t)(end - start);
    __m256i text = _mm256_loadu_si256((const void *)start),
            values = _mm256_sub_epi8(text, _mm256_set1_epi8('0'));
    uint32_t all = _bzhi_u32(~0U, (unsigned)size),
             digits = all & _mm256_cmple_epu8_mask(values, _mm256_set1_epi8(9));
    uint32_t other = all ^ digits, points = _mm256_cmpeq_epi8_mask(text, _mm256_set1_epi8(point));
    /* Close up the digits at the right, then join them in twos, fours and eights. */
    values = _mm256_mask_compress_epi8(values, digits, values);
    values = _mm256_maskz_expand_epi8(~(~0U >> (__builtin_popcount(digits) & 31)), values);
    values = _mm256_madd_epi16(_mm256_maddubs_epi16(values, _mm256_set1_epi16(0x010a)),
                               _mm256_set1_epi32(0x00010064));
    _mm_storeu_si128((void *)out,
                     _mm_madd_epi16(_mm256_cvtepi32_epi16(values), _mm_set1_epi32(0x00012710)));
    if (__builtin_expect(size >= 32 || !digits || other & ~(points & -other), 0))
        return SIZE_MAX;
    return (size_t)__builtin_popcount(digits & -other);
}

static inline uint64_t eh_digits_value(const Digits *digits) {
    const uint32_t *eights = digits->eights;
    uint64_t value = (eights[1] * 100000000ULL + eights[2]) * 100000000 + eights[3];
    return ((eights[0] != 0) | (eights[1] >= 100)) ? EH_TOO_MANY_DIGITS : value;
}

#else

typedef uint64_t Digits;

static inline size_t eh_read_digits(const char *start, const char *end, char point, Digits *out) {
    uint64_t others = 0;
    const char *stop = eh_take_digits(start, out);
    size_t before = (size_t)(stop - start),
           places = (size_t)(end - stop) - (*stop == point && stop < end);
    if (before - 1 >= 18 || places > EH_EXACT_POWERS || (*stop != point && stop != end))
        return SIZE_MAX;
    uint64_t fraction = eh_last_digits(end, places, &others), top = 0;
    if (places > 8) {
        top = eh_last_digits(end - 16, EH_MAX(places, 16U) - 16, &others);
        fraction += (top * 100000000 + eh_last_digits(end - 8, places - 8, &others)) * 100000000;
    }
    bool fits = *out ? before + places <= 18 : top < 100;
    *out = fits ? *out * EH_WHOLE_POWERS[EH_MIN(places, 18U)] + fraction : EH_TOO_MANY_DIGITS;
    return others ? SIZE_MAX : places;
}

static inline uint64_t eh_digits_value(const Digits *digits) {
    return *digits;
}

#endif
