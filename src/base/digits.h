/* The digits of a plain decimal such as 12.5, read many at a time. */
#pragma once

#include "base/decimal.h"

/* A word of text XORed with this has each digit's value in its byte. */
#define EH_ZEROS 0x3030303030303030

/* What eight more digits multiply a number by. */
#define EH_TEN_TO_THE_8 100000000ULL

/* Sets the top bit of each byte that is over 9. Bytes after the first such one may be wrong. */
static inline uint64_t eh_non_digits(uint64_t word) {
    return ((word + 0x7676767676767676) | word) & 0x8080808080808080;
}

/* The number whose digits are the word's bytes, the first in the lowest. Each step joins
 * neighbours: digits into pairs, pairs into fours, and the fours into one. */
static inline uint64_t eh_eight_digits(uint64_t word) {
    uint64_t pairs = (word * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ff;
    uint64_t fours = (pairs * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffff;
    return fours * (1 + (10000ULL << 32)) >> 32;
}

/* Sets the value of a run of digits, read eight at a time, and returns where the run ends. */
static inline const char *eh_take_digits(const char *at, uint64_t *value) {
    for (*value = 0;; at += 8) {
        uint64_t word = eh_load64(at) ^ EH_ZEROS;
        uint64_t others = eh_non_digits(word);
        if (__builtin_expect(others != 0, 1)) {
            unsigned count = (unsigned)__builtin_ctzll(others) / 8;
            uint64_t digits = word << 8 << (56 - 8 * count); /* one shift by 64 is undefined */
            *value = *value * EH_WHOLE_POWERS[count] + eh_eight_digits(digits);
            return at + count;
        }
        *value = *value * EH_TEN_TO_THE_8 + eh_eight_digits(word);
    }
}

/* The value of the last `count` bytes before `end`, or of the last eight. Notes any non-digits. */
static inline uint64_t eh_last_digits(const char *end, size_t count, uint64_t *others) {
    /* The word at KEPT + n keeps the last n bytes of another. */
    static const uint8_t KEPT[32] = {0,   0,   0,   0,   0,   0,   0,   0,   255, 255, 255,
                                     255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
                                     255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t word = (eh_load64(end - 8) ^ EH_ZEROS) & eh_load64(KEPT + count);
    *others |= eh_non_digits(word);
    return eh_eight_digits(word);
}

/* Each instruction set has its own Digits, and two functions.
 *
 * eh_read_digits fills them from the text between `start` and `end`, and returns the number of
 * decimal places, or more than EH_EXACT_POWERS if the text is not plain. It needs 24 readable bytes
 * before `end`, and padding after it.
 *
 * eh_digits_value gives the digits as one number, or EH_TOO_MANY_DIGITS if that reaches 10^18.
 * Calling it in a later loop keeps both loops quick. */
#define EH_TOO_MANY_DIGITS UINT64_MAX

#if defined(EH_ISA_AVX512)
#include <immintrin.h>

typedef struct Digits {
    uint32_t eights[4]; /* the values of 32 digits in groups of eight, the highest first */
} Digits;

static inline size_t eh_read_digits(const char *start, const char *end, char point, Digits *out) {
    size_t size = (size_t)(end - start);
    __m256i text = _mm256_loadu_si256((const void *)start);
    __m256i values = _mm256_sub_epi8(text, _mm256_set1_epi8('0'));

    /* Each mask has one bit per byte of the text. */
    uint32_t all = _bzhi_u32(~0U, (unsigned)size);
    uint32_t digits = all & _mm256_cmple_epu8_mask(values, _mm256_set1_epi8(9));
    uint32_t others = all ^ digits;
    uint32_t points = _mm256_cmpeq_epi8_mask(text, _mm256_set1_epi8(point));

    /* Close up the digits at the right, then join them in pairs, fours and eights. */
    uint32_t rightmost = ~(~0U >> (__builtin_popcount(digits) & 31));
    values = _mm256_mask_compress_epi8(values, digits, values);
    values = _mm256_maskz_expand_epi8(rightmost, values);
    __m256i pairs = _mm256_maddubs_epi16(values, _mm256_set1_epi16(10 | 1 << 8));
    __m256i fours = _mm256_madd_epi16(pairs, _mm256_set1_epi32(100 | 1 << 16));
    __m128i eights = _mm_madd_epi16(_mm256_cvtepi32_epi16(fours), _mm_set1_epi32(10000 | 1 << 16));
    _mm_storeu_si128((void *)out, eights);

    /* Negating keeps the lowest bit and flips those above. So only the first of the others is
     * excused for being a point, and only the digits after it count as places. */
    uint32_t strays = others & ~(points & -others);
    if (__builtin_expect(size >= 32 || !digits || strays, 0))
        return SIZE_MAX;
    return (size_t)__builtin_popcount(digits & -others);
}

static inline uint64_t eh_digits_value(const Digits *digits) {
    const uint32_t *eights = digits->eights;
    uint64_t value = (eights[1] * EH_TEN_TO_THE_8 + eights[2]) * EH_TEN_TO_THE_8 + eights[3];
    bool is_too_large = (eights[0] != 0) | (eights[1] >= 100);
    return is_too_large ? EH_TOO_MANY_DIGITS : value;
}

#else

typedef uint64_t Digits;

static inline size_t eh_read_digits(const char *start, const char *end, char point, Digits *out) {
    const char *stop = eh_take_digits(start, out);
    size_t whole_digits = (size_t)(stop - start);
    size_t places = (size_t)(end - stop) - (*stop == point && stop < end);

    /* Subtracting 1 wraps 0 round, so one comparison refuses both no digits and too many. */
    if (whole_digits - 1 >= EH_WHOLE_DIGITS || places > EH_EXACT_POWERS ||
        (*stop != point && stop != end))
        return SIZE_MAX;

    /* The fraction is read backwards, in up to three groups of eight digits. */
    uint64_t others = 0;
    uint64_t fraction = eh_last_digits(end, places, &others);
    uint64_t top = 0;
    if (places > 8) {
        top = eh_last_digits(end - 16, EH_MAX(places, 16U) - 16, &others);
        uint64_t middle = eh_last_digits(end - 8, places - 8, &others);
        fraction += (top * EH_TEN_TO_THE_8 + middle) * EH_TEN_TO_THE_8;
    }

    /* Leading zeros take no room, so a number under 1 may have more places. */
    bool fits = *out ? whole_digits + places <= EH_WHOLE_DIGITS : top < 100;
    if (fits)
        *out = *out * EH_WHOLE_POWERS[EH_MIN(places, (size_t)EH_WHOLE_DIGITS)] + fraction;
    else
        *out = EH_TOO_MANY_DIGITS;
    return others ? SIZE_MAX : places;
}

static inline uint64_t eh_digits_value(const Digits *digits) {
    return *digits;
}

#endif
