#include "input/arrow/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LARGEST_SCALE = 100 };

static ArrowType decimal_type(const char *format) {
    const char *scale = strchr(format, ','), *bits = scale ? strchr(scale + 1, ',') : NULL;
    long places = scale ? strtol(scale + 1, NULL, 10) : 0;
    long width = bits ? strtol(bits + 1, NULL, 10) / 8 : 16;
    if (labs(places) > LARGEST_SCALE || (width != 4 && width != 8 && width != 16 && width != 32))
        return (ArrowType){ARROW_OTHER, 0, 0};
    return (ArrowType){ARROW_DECIMAL, (size_t)width, (int)places};
}

ArrowType eh_arrow_type(const char *format) {
    static const struct {
        const char *format;
        ArrowKind kind;
        size_t width;
    } TYPES[] = {
        {"n", ARROW_NULL, 0},
        {"b", ARROW_BOOLEAN, 0},
        {"c", ARROW_SIGNED, 1},
        {"s", ARROW_SIGNED, 2},
        {"i", ARROW_SIGNED, 4},
        {"l", ARROW_SIGNED, 8},
        {"C", ARROW_UNSIGNED, 1},
        {"S", ARROW_UNSIGNED, 2},
        {"I", ARROW_UNSIGNED, 4},
        {"L", ARROW_UNSIGNED, 8},
        {"e", ARROW_FLOAT, 2},
        {"f", ARROW_FLOAT, 4},
        {"g", ARROW_FLOAT, 8},
        {"u", ARROW_STRING, 4},
        {"U", ARROW_STRING, 8},
        {"vu", ARROW_VIEW, 16},
        {"tdD", ARROW_DATE, 4},
        {"tdm", ARROW_DATE, 8},
        /* Older Parquet writers leave text marked as binary. */
        {"z", ARROW_STRING, 4},
        {"Z", ARROW_STRING, 8},
        {"vz", ARROW_VIEW, 16},
    };
    for (size_t i = 0; i < EH_LENGTH(TYPES); i++)
        if (eh_same(format, TYPES[i].format))
            return (ArrowType){TYPES[i].kind, TYPES[i].width, 0};
    return *format == 'd' ? decimal_type(format) : (ArrowType){ARROW_OTHER, 0, 0};
}

const char *eh_arrow_type_name(const char *format) {
    static const char *const NAMES[][2] = {
        {"ts", "timestamp"},
        {"tt", "time"},
        {"tD", "duration"},
        {"ti", "interval"},
        {"+s", "struct"},
        {"+m", "map"},
        {"+u", "union"},
        {"+r", "run-end encoded"},
        {"+", "list"},
        {"d", "decimal"},
        {"w", "fixed-size binary"},
    };
    for (size_t i = 0; i < EH_LENGTH(NAMES); i++)
        if (eh_starts_with(eh_span(format), NAMES[i][0]))
            return NAMES[i][1];
    return format;
}

Span eh_arrow_string(ArrowType type, const struct ArrowArray *array, size_t at) {
    if (type.kind == ARROW_STRING) {
        size_t start = eh_arrow_word(array->buffers[1], type.width, at);
        size_t size = eh_arrow_word(array->buffers[1], type.width, at + 1) - start;
        return (Span){size ? (const char *)array->buffers[2] + start : "", size};
    }
    const char *view = (const char *)array->buffers[1] + at * type.width;
    size_t size = eh_arrow_word(view, 4, 0);
    if (size <= EH_INLINE_VIEW)
        return (Span){view + 4, size};
    const char *data = array->buffers[2 + eh_arrow_word(view, 4, 2)];
    return (Span){data + eh_arrow_word(view, 4, 3), size};
}

/* The decimal with the fewest digits within half a step of a narrow float, so that 0.7f falls on
 * the same side of a cut as the 0.7 that it prints as. */
static double shortest_near(double exact, int significand_bits, int first_digits) {
    int exponent;
    frexp(exact, &exponent);
    double half_step = ldexp(0.5, exponent - significand_bits);
    int magnitude = (int)floor(exponent * M_LN2 / M_LN10);
    for (int places = first_digits - 1 - magnitude; places >= 0 && places <= EH_EXACT_POWERS;
         places++) {
        double rounded = rint(exact * EH_POWERS_OF_TEN[places]) / EH_POWERS_OF_TEN[places];
        if (fabs(rounded - exact) < half_step)
            return rounded;
    }
    return exact;
}

static double half_float(uint64_t word) {
    int exponent = (int)(word >> 10 & 31);
    double fraction = (double)(word & 1023);
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return word >> 15 ? -size : size;
}

double eh_arrow_number(ArrowType type, uint64_t word) {
    if (type.kind != ARROW_FLOAT)
        return type.kind == ARROW_SIGNED ? (double)eh_arrow_signed(word, type.width) : (double)word;
    double wide;
    float narrow;
    memcpy(&wide, &word, sizeof wide);
    memcpy(&narrow, &word, sizeof narrow);
    if (type.width == 8)
        return wide;
    wide = type.width == 4 ? narrow : half_float(word);
    if (!isfinite(wide))
        return wide;
    return type.width == 4 ? shortest_near(wide, 24, 6) : shortest_near(wide, 11, 3);
}

static void print_float(char *buffer, double number) {
    if (isnan(number))
        *buffer = '\0';
    else if (!strpbrk(eh_print_shortest(buffer, number), ".ei"))
        memcpy(buffer + strlen(buffer), ".0", 3);
}

static Span print_decimal(char *buffer, ArrowType type, const char *value) {
    uint32_t limbs[8];
    size_t count = type.width / 4;
    memcpy(limbs, value, type.width);
    bool negative = limbs[count - 1] >> 31;
    for (size_t i = 0, carry = 1; negative && i < count; i++) {
        limbs[i] = ~limbs[i] + (uint32_t)carry;
        carry &= !limbs[i];
    }
    char *end = buffer + EH_ARROW_TEXT_SIZE, *at = end;
    for (int zeros = -type.scale; zeros > 0; zeros--)
        *--at = '0';
    for (int place = 0; count || place <= type.scale; place++) {
        uint64_t rest = 0;
        for (size_t i = count; i--; rest %= 10) {
            rest = rest << 32 | limbs[i];
            limbs[i] = (uint32_t)(rest / 10);
        }
        while (count && !limbs[count - 1])
            count--;
        if (place && place == type.scale)
            *--at = '.';
        *--at = (char)('0' + rest);
    }
    if (negative)
        *--at = '-';
    return (Span){at, (size_t)(end - at)};
}

static void print_date(char *buffer, ArrowType type, int64_t value) {
    time_t seconds = type.width == 4 ? value * 86400 : value / 1000;
    struct tm date = {0};
    gmtime_r(&seconds, &date);
    snprintf(buffer, EH_ARROW_TEXT_SIZE, "%04d-%02d-%02d", date.tm_year + 1900, date.tm_mon + 1,
             date.tm_mday);
}

Span eh_arrow_text(ArrowType type, const struct ArrowArray *array, size_t at,
                   char buffer[EH_ARROW_TEXT_SIZE]) {
    const void *validity = type.kind == ARROW_NULL ? NULL : eh_arrow_validity(array);
    if (type.kind == ARROW_NULL || (validity && !eh_arrow_bit(validity, at)))
        return eh_span("");
    if (type.kind == ARROW_OTHER)
        return eh_span("(a value)");
    if (type.kind == ARROW_STRING || type.kind == ARROW_VIEW)
        return eh_arrow_string(type, array, at);
    if (type.kind == ARROW_BOOLEAN)
        return eh_span(eh_arrow_bit(array->buffers[1], at) ? "true" : "false");
    if (type.kind == ARROW_DECIMAL)
        return print_decimal(buffer, type, (const char *)array->buffers[1] + at * type.width);
    uint64_t word = eh_arrow_word(array->buffers[1], type.width, at);
    if (type.kind == ARROW_FLOAT)
        print_float(buffer, eh_arrow_number(type, word));
    else if (type.kind == ARROW_DATE)
        print_date(buffer, type, eh_arrow_signed(word, type.width));
    else if (type.kind == ARROW_SIGNED)
        eh_print_fixed(buffer, eh_arrow_signed(word, type.width), 0, '.');
    else
        snprintf(buffer, EH_ARROW_TEXT_SIZE, "%" PRIu64, word);
    return eh_span(buffer);
}
