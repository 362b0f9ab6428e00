/* Decimal text to doubles and back. Parsing always gives what an exact strtod would. */
#pragma once

#include "base/text.h"

#include <math.h>

/* Fast readers may look this many bytes past the end of a span. */
enum { EH_PADDING = 80, EH_NUMBER_SIZE = 96, EH_EXACT_POWERS = 22 };

extern const double EH_POWERS_OF_TEN[EH_EXACT_POWERS + 1];

static inline uint64_t eh_load64(const void *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* Appends a run of digits to `value`, eight at a time, and returns where the run ends. */
static inline const char *eh_take_digits(const char *at, uint64_t *value) {
    static const uint32_t SCALE[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    for (;; at += 8) {
        uint64_t word = eh_load64(at) ^ 0x3030303030303030;
        uint64_t others = ((word + 0x7676767676767676) | word) & 0x8080808080808080;
        unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
        word = word << (32 - 4 * count) << (32 - 4 * count);
        word = (word * 2561 >> 8) & 0x00ff00ff00ff00ff;
        word = (word * 6553601 >> 16) & 0x0000ffff0000ffff;
        *value = *value * SCALE[count] + (word * 42949672960001 >> 32);
        if (others)
            return at + count;
    }
}

/* digits / 10^places, correctly rounded, or NaN when it is too near a tie to be sure. */
static inline double eh_scale_down(uint64_t digits, size_t places) {
    double power = EH_POWERS_OF_TEN[places], high = (double)(int64_t)digits;
    double quotient = high / power;
    double low = (double)(int64_t)(digits - (uint64_t)(int64_t)high);
    double correction = (fma(-quotient, power, high) + low) / power;
    double result = quotient + correction * (1 + 0x1p-40);
    return result == quotient + correction * (1 - 0x1p-40) ? result : NAN;
}

/* Reads a plain decimal such as -12.5 from padded memory, and sets where it ends. Gives NaN for
 * anything that needs eh_parse_number. */
static inline double eh_parse_plain(const char *at, char point, const char **end) {
    bool negative = *at == '-';
    const char *first = at + negative;
    uint64_t digits = 0;
    at = eh_take_digits(first, &digits);
    size_t count = (size_t)(at - first), places = 0;
    if (*at == point) {
        const char *fraction = at + 1;
        at = eh_take_digits(fraction, &digits);
        places = (size_t)(at - fraction);
    }
    *end = at;
    count += places;
    for (size_t i = 0; count > 18 && (first[i] == '0' || first[i] == point); i++)
        count -= first[i] == '0';
    if (count - 1 >= 18 || places > EH_EXACT_POWERS)
        return NAN;
    double size = count <= 15 ? (double)(int64_t)digits / EH_POWERS_OF_TEN[places]
                              : eh_scale_down(digits, places);
    return copysign(size, 0.5 - negative);
}

typedef struct NumberStyle {
    char point;     /* '.' or ',' */
    char thousands; /* or 0 */
} NumberStyle;

#define EH_PLAIN_NUMBERS ((NumberStyle){'.', 0})

/* The number that the whole span spells, which may be infinite, or NaN if it spells none. */
double eh_parse_number(Span text, NumberStyle style);

/* One spelling for all spellings of exactly the same number, and whether it is whole. NULL for
 * text and for codes with leading zeros. */
const char *eh_canonical_number(Arena *arena, const char *text, NumberStyle style, bool *whole);
bool eh_has_leading_zero(const char *text);

/* The shortest spelling that reads back as `number`. Returns the buffer. */
char *eh_print_shortest(char buffer[EH_NUMBER_SIZE], double number);
/* Prints units / 10^places with all of its places, and returns the size. */
size_t eh_print_fixed(char buffer[EH_NUMBER_SIZE], int64_t units, int places, char point);
