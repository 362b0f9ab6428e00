/* Decimal text to doubles and back. Parsing always gives what an exact strtod would. */
#pragma once

#include "base/text.h"

#include <math.h>

enum {
    EH_PADDING = 80,      /* fast readers may look this many bytes past the end of a span */
    EH_NUMBER_SIZE = 96,  /* room for any number that this file prints */
    EH_EXACT_POWERS = 22, /* 10^22 is the last power of ten that a double holds exactly */
    EH_WHOLE_DIGITS = 18, /* every number of this many digits fits in an int64_t */
};

/* Item i of each is 10^i. */
extern const double EH_POWERS_OF_TEN[EH_EXACT_POWERS + 1];
extern const uint64_t EH_WHOLE_POWERS[EH_WHOLE_DIGITS + 1];

/* Eight bytes from any address, the first in the lowest bits. */
static inline uint64_t eh_load64(const void *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* digits / power, correctly rounded, or NaN when it is too near a tie to be sure. `digits` is under
 * 10^18, and `power` is one of those powers of ten, with either sign. */
static inline double eh_scale_down(uint64_t digits, double power) {
    /* digits = high + low exactly, and the fused multiply-add gives the exact remainder. */
    double high = (double)(int64_t)digits;
    double quotient = high / power;
    double low = (double)((int64_t)digits - (int64_t)high);
    double correction = (fma(-quotient, power, high) + low) / power;

    /* The correction is itself rounded, so the result must hold for a little more and less. */
    const double margin = 0x1p-40;
    double with_more = quotient + correction * (1 + margin);
    double with_less = quotient + correction * (1 - margin);
    return with_more == with_less ? with_more : NAN;
}

typedef struct NumberStyle {
    char point;     /* '.' or ',' */
    char thousands; /* or 0 */
} NumberStyle;

#define EH_PLAIN_NUMBERS ((NumberStyle){.point = '.'})

/* The number that the whole span spells, which may be infinite, or NaN if it spells none. */
double eh_parse_number(Span text, NumberStyle style);

/* A key that is the same for all spellings of exactly the same number, such as 1.50 and 15e-1, and
 * that equals no folded text. It lasts as long as the arena. Sets whether the number is whole.
 * Returns NULL for text and for codes with leading zeros. */
const char *eh_canonical_number(Arena *arena, const char *text, NumberStyle style, bool *whole);

/* Whether the text starts, after any sign, with a zero and another digit, as 02134 does. */
bool eh_has_leading_zero(const char *text);

/* The shortest spelling that reads back as `number`. Returns the buffer. */
char *eh_print_shortest(char buffer[EH_NUMBER_SIZE], double number);

/* Prints units / 10^places with all of its places, and returns the size. */
size_t eh_print_fixed(char buffer[EH_NUMBER_SIZE], int64_t units, int places, char point);
