#include "base/digits.h"

#include <stdio.h>
#include <stdlib.h>

const double EH_POWERS_OF_TEN[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

const uint64_t EH_WHOLE_POWERS[] = {1,
                                    10,
                                    100,
                                    1000,
                                    10000,
                                    100000,
                                    1000000,
                                    10000000,
                                    100000000,
                                    1000000000,
                                    10000000000,
                                    100000000000,
                                    1000000000000,
                                    10000000000000,
                                    100000000000000,
                                    1000000000000000,
                                    10000000000000000,
                                    100000000000000000,
                                    1000000000000000000};

/* A tie between two doubles has at most 768 significant digits. */
enum { MOST_DIGITS = 800, LARGEST_EXPONENT = 1 << 27 };

/* A double keeps any decimal of 15 digits, and 17 digits tell any two doubles apart. */
enum { SAFE_DIGITS = 15, ROUND_TRIP_DIGITS = 17 };

/* digits * 10^exponent, without zeros at either end of the digits. */
typedef struct Decimal {
    char digits[MOST_DIGITS + EH_PADDING];
    size_t count;
    long exponent;
    bool negative;
} Decimal;

static void add_digit(Decimal *number, char digit) {
    if (number->count == MOST_DIGITS) {
        number->exponent++;
        if (digit != '0') /* all that matters this far out is that something follows */
            number->digits[MOST_DIGITS - 1] = '1';
    } else if (number->count || digit != '0') {
        number->digits[number->count++] = digit;
    }
}

/* Whether exactly three digits follow the separator at `at`. */
static bool is_thousands_group(const char *at, const char *end) {
    return end - at >= 4 && eh_is_digit(at[1]) && eh_is_digit(at[2]) && eh_is_digit(at[3]) &&
           (end - at == 4 || !eh_is_digit(at[4]));
}

/* Returns where the digits end, or NULL if there are none. */
static const char *read_digits(const char *at, const char *end, NumberStyle style, Decimal *out) {
    size_t seen = 0;
    size_t in_group = 0;
    for (; at < end; at++) {
        if (eh_is_digit(*at)) {
            add_digit(out, *at);
            seen++;
            in_group++;
            continue;
        }
        bool is_separator = *at && *at == style.thousands;
        if (!is_separator || !out->count || in_group > 3 || !is_thousands_group(at, end))
            break;
        in_group = 0;
    }

    if (at < end && *at == style.point) {
        for (at++; at < end && eh_is_digit(*at); at++) {
            add_digit(out, *at);
            seen++;
            out->exponent--;
        }
    }
    return seen ? at : NULL;
}

/* Returns where the sign ends, which is `at` if there is none. */
static const char *read_sign(const char *at, const char *end, bool *negative) {
    static const char TYPESET_MINUS[] = "\u2212";
    if (eh_starts_with((Span){.data = at, .size = (size_t)(end - at)}, TYPESET_MINUS)) {
        *negative = true;
        return at + strlen(TYPESET_MINUS);
    }

    *negative = at < end && *at == '-';
    bool has_sign = *negative || (at < end && *at == '+');
    return at + has_sign;
}

/* Reads what follows the "e". Returns where it ends, or NULL if it has no digits. */
static const char *read_exponent(const char *at, const char *end, Decimal *out) {
    bool negative;
    const char *first = read_sign(at, end, &negative);

    long power = 0;
    for (at = first; at < end && eh_is_digit(*at); at++)
        power = EH_MIN(power * 10 + (*at - '0'), (long)LARGEST_EXPONENT);
    if (at == first)
        return NULL;

    out->exponent += negative ? -power : power;
    return at;
}

/* Returns whether the whole text is a decimal. */
static bool read_decimal(Span text, NumberStyle style, Decimal *out) {
    const char *end = text.data + text.size;
    out->count = 0;
    out->exponent = 0;

    const char *at = read_sign(text.data, end, &out->negative);
    at = read_digits(at, end, style, out);
    if (at && at < end && eh_lower(*at) == 'e')
        at = read_exponent(at + 1, end, out);

    while (out->count && out->digits[out->count - 1] == '0') {
        out->count--;
        out->exponent++;
    }
    return at == end;
}

/* The number without its sign. This may write after its digits. */
static double magnitude(Decimal *number) {
    long zeros = EH_MAX(number->exponent, 0L);
    long places = zeros - number->exponent;
    if ((long)number->count + zeros <= EH_WHOLE_DIGITS && places <= EH_EXACT_POWERS) {
        uint64_t digits = 0;
        for (size_t i = 0; i < number->count; i++)
            digits = 10 * digits + (uint64_t)(number->digits[i] - '0');
        double quick = eh_scale_down(digits * EH_WHOLE_POWERS[zeros], EH_POWERS_OF_TEN[places]);
        if (!isnan(quick))
            return quick;
    }

    /* The added zero gives strtod a digit even when the number has none. */
    snprintf(number->digits + number->count, EH_PADDING, "0e%ld", number->exponent - 1);
    return strtod(number->digits, NULL);
}

double eh_parse_number(Span text, NumberStyle style) {
    Decimal number;
    text = eh_trim(text);
    if (read_decimal(text, style, &number))
        return number.negative ? -magnitude(&number) : magnitude(&number);

    const char *end = text.data + text.size;
    const char *start = read_sign(text.data, end, &number.negative);
    Span word = {.data = start, .size = (size_t)(end - start)};
    if (eh_matches(word, "inf") || eh_matches(word, "infinity"))
        return number.negative ? -INFINITY : INFINITY;
    return NAN;
}

bool eh_has_leading_zero(const char *text) {
    if (*text == '-' || *text == '+')
        text++;
    return text[0] == '0' && eh_is_digit(text[1]);
}

const char *eh_canonical_number(Arena *arena, const char *text, NumberStyle style, bool *whole) {
    Decimal number;
    if (eh_has_leading_zero(text) || !read_decimal(eh_span(text), style, &number))
        return NULL;

    *whole = !number.count || number.exponent >= 0;
    if (!number.count)
        return "0";

    /* The key is the digits, a letter for the sign, the exponent and a capital, which no folded
     * text holds. So -1.50 is "15n-1N". */
    char exponent[EH_NUMBER_SIZE];
    size_t exponent_size = eh_print_fixed(exponent, number.exponent, 0, '.');
    size_t size = number.count;
    number.digits[size++] = number.negative ? 'n' : 'e';
    memcpy(number.digits + size, exponent, exponent_size);
    size += exponent_size;
    number.digits[size++] = 'N';
    return eh_copy_bytes(arena, number.digits, size);
}

char *eh_print_shortest(char buffer[EH_NUMBER_SIZE], double number) {
    if (number == rint(number) && fabs(number) < 1e15) {
        eh_print_fixed(buffer, (int64_t)number, 0, '.');
        return buffer;
    }

    for (int digits = SAFE_DIGITS; digits <= ROUND_TRIP_DIGITS; digits++) {
        snprintf(buffer, EH_NUMBER_SIZE, "%.*g", digits, number);
        if (digits == ROUND_TRIP_DIGITS ||
            eh_parse_number(eh_span(buffer), EH_PLAIN_NUMBERS) == number)
            break;
    }
    return buffer;
}

/* Eight digits, the first in the lowest byte. The value is split into fours, pairs and single
 * digits within one word. At these sizes x * 10486 >> 20 is x / 100, and x * 103 >> 10 is x / 10.
 */
static inline uint64_t eight_digits(uint64_t value) {
    uint64_t halves = value / 10000 | (value % 10000) << 32;
    uint64_t hundreds = (halves * 10486 >> 20) & 0x0000007f0000007f;
    uint64_t pairs = hundreds | (halves - 100 * hundreds) << 16;
    uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000f;
    return (tens | (pairs - 10 * tens) << 8) + EH_ZEROS;
}

/* Writes the last `count` digits, at least one, and returns their end. It may change up to 7 bytes
 * after them. */
static inline char *put_digits(char *out, uint64_t value, int count) {
    if (count > 8) {
        out = put_digits(out, value / 100000000, count - 8);
        count = 8;
    }

    uint64_t digits = eight_digits(value % 100000000) >> 8 * (8 - count);
    memcpy(out, &digits, sizeof digits);
    return out + count;
}

/* How many digits a value has. Zero has one. */
static inline int count_digits(uint64_t value) {
    value |= 1;
    int bits = 64 - __builtin_clzll(value);
    int count = bits * 1233 >> 12; /* log10(2) is about 1233 / 4096 */
    bool has_one_more = count <= EH_WHOLE_DIGITS && value >= EH_WHOLE_POWERS[count];
    return count + has_one_more;
}

size_t eh_print_fixed(char buffer[EH_NUMBER_SIZE], int64_t units, int places, char point) {
    bool negative = units < 0;
    uint64_t digits = negative ? -(uint64_t)units : (uint64_t)units;
    uint64_t whole = places <= EH_WHOLE_DIGITS ? digits / EH_WHOLE_POWERS[places] : 0;

    *buffer = '-'; /* the digits overwrite it unless the number is negative */
    char *out = put_digits(buffer + negative, whole, count_digits(whole));
    if (places) {
        *out = point;
        out = put_digits(out + 1, digits, places);
    }
    *out = '\0';
    return (size_t)(out - buffer);
}
