/* Decimal text to doubles and back. Parsing always gives what an exact strtod would. */
#pragma once

#include "base/text.h"

#include <math.h>

/* Fast readers may look this many bytes past the end of a span. */
enum { EH_PADDING = 80, EH_NUMBER_SIZE = 96, EH_EXACT_POWERS = 22 };

extern const double EH_POWERS_OF_TEN[EH_EXACT_POWERS + 1];
extern const uint64_t EH_WHOLE_POWERS[19];

static inline uint64_t eh_load64(const void *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* digits / power, correctly rounded, or NaN when it is too near a tie to be sure. `digits` is under
 * 10^18, and `power` is one of those powers of ten, with either sign. */
static inline double eh_scale_down(uint64_t digits, double power) {
    double high = (double)(int64_t)digits, quotient = high / power;
    double low = (double)((int64_t)digits - (int64_t)high);
    double correction = (fma(-quotient, power, high) + low) / power;
    double result = quotient + correction * (1 + 0x1p-40);
    return result == quotient + correction * (1 - 0x1p-40) ? result : NAN;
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
