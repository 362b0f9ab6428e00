#include "input/arrow/values.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LARGEST_SCALE = 100, SECONDS_PER_DAY = 86400, MILLISECONDS_PER_SECOND = 1000 };

/* The format is d:PRECISION,SCALE, and then ,BITS unless those are 128. */
static ArrowType decimal_type(const char *format) {
    const char *scale = strchr(format, ',');
    const char *bits = scale ? strchr(scale + 1, ',') : NULL;
    long places = scale ? strtol(scale + 1, NULL, 10) : 0;
    long width = bits ? strtol(bits + 1, NULL, 10) / 8 : 16;

    bool is_known_width = width == 4 || width == 8 || width == 16 || width == 32;
    if (labs(places) > LARGEST_SCALE || !is_known_width)
        return (ArrowType){.kind = ARROW_OTHER};
    return (ArrowType){.kind = ARROW_DECIMAL, .width = (size_t)width, .scale = (int)places};
}

ArrowType eh_arrow_type(const char *format) {
    static const struct {
        const char *format;
        ArrowKind kind;
        size_t width;
    } TYPES[] = {
        {.format = "n", .kind = ARROW_NULL, .width = 0},
        {.format = "b", .kind = ARROW_BOOLEAN, .width = 0},
        {.format = "c", .kind = ARROW_SIGNED, .width = 1},
        {.format = "s", .kind = ARROW_SIGNED, .width = 2},
        {.format = "i", .kind = ARROW_SIGNED, .width = 4},
        {.format = "l", .kind = ARROW_SIGNED, .width = 8},
        {.format = "C", .kind = ARROW_UNSIGNED, .width = 1},
        {.format = "S", .kind = ARROW_UNSIGNED, .width = 2},
        {.format = "I", .kind = ARROW_UNSIGNED, .width = 4},
        {.format = "L", .kind = ARROW_UNSIGNED, .width = 8},
        {.format = "e", .kind = ARROW_FLOAT, .width = 2},
        {.format = "f", .kind = ARROW_FLOAT, .width = 4},
        {.format = "g", .kind = ARROW_FLOAT, .width = 8},
        {.format = "u", .kind = ARROW_STRING, .width = 4},
        {.format = "U", .kind = ARROW_STRING, .width = 8},
        {.format = "vu", .kind = ARROW_VIEW, .width = 16},
        {.format = "tdD", .kind = ARROW_DATE, .width = 4},
        {.format = "tdm", .kind = ARROW_DATE, .width = 8},
        /* Older Parquet writers leave text marked as binary. */
        {.format = "z", .kind = ARROW_STRING, .width = 4},
        {.format = "Z", .kind = ARROW_STRING, .width = 8},
        {.format = "vz", .kind = ARROW_VIEW, .width = 16},
    };
    for (size_t i = 0; i < EH_LENGTH(TYPES); i++)
        if (eh_same(format, TYPES[i].format))
            return (ArrowType){.kind = TYPES[i].kind, .width = TYPES[i].width};
    return *format == 'd' ? decimal_type(format) : (ArrowType){.kind = ARROW_OTHER};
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

    /* A view is a size, then either the string or its prefix, its buffer and its offset there. */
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

/* IEEE 754 binary16: a sign, 5 bits of exponent with a bias of 15, and 10 bits of fraction. */
static double half_float(uint64_t word) {
    enum { FRACTION_BITS = 10, BIAS = 15, NOT_FINITE = 31, ONE = 1 << FRACTION_BITS };
    int exponent = (int)(word >> FRACTION_BITS & NOT_FINITE);
    double fraction = (double)(word % ONE);

    double size;
    if (exponent == NOT_FINITE)
        size = fraction ? NAN : INFINITY;
    else if (exponent)
        size = ldexp(ONE + fraction, exponent - BIAS - FRACTION_BITS);
    else
        size = ldexp(fraction, 1 - BIAS - FRACTION_BITS);
    return word >> 15 ? -size : size;
}

double eh_arrow_number(ArrowType type, uint64_t word) {
    enum { HALF_MANT_DIG = 11, HALF_DIG = 3 }; /* as float.h has them for wider types */
    if (type.kind != ARROW_FLOAT)
        return type.kind == ARROW_SIGNED ? (double)eh_arrow_signed(word, type.width) : (double)word;

    if (type.width == sizeof(double)) {
        double wide;
        memcpy(&wide, &word, sizeof wide);
        return wide;
    }
    if (type.width == sizeof(float)) {
        float narrow;
        memcpy(&narrow, &word, sizeof narrow);
        return isfinite(narrow) ? shortest_near(narrow, FLT_MANT_DIG, FLT_DIG) : narrow;
    }

    double half = half_float(word);
    return isfinite(half) ? shortest_near(half, HALF_MANT_DIG, HALF_DIG) : half;
}

static void print_float(char *buffer, double number) {
    if (isnan(number))
        *buffer = '\0';
    else if (!strpbrk(eh_print_shortest(buffer, number), ".ei"))
        memcpy(buffer + strlen(buffer), ".0", 3);
}

/* Two's complement, on an integer in limbs of 32 bits with the lowest first. */
static void negate(uint32_t *limbs, size_t count) {
    bool carries = true;
    for (size_t i = 0; i < count; i++) {
        limbs[i] = ~limbs[i] + carries;
        carries = carries && !limbs[i];
    }
}

/* Divides such an integer by ten, and returns the remainder. */
static int take_last_digit(uint32_t *limbs, size_t count) {
    uint64_t rest = 0;
    for (size_t i = count; i > 0; i--) {
        rest = rest << 32 | limbs[i - 1];
        limbs[i - 1] = (uint32_t)(rest / 10);
        rest %= 10;
    }
    return (int)rest;
}

/* Prints backwards from the end of the buffer. */
static Span print_decimal(char *buffer, ArrowType type, const char *value) {
    uint32_t limbs[8];
    size_t count = type.width / sizeof *limbs;
    memcpy(limbs, value, type.width);
    bool negative = limbs[count - 1] >> 31;
    if (negative)
        negate(limbs, count);

    char *end = buffer + EH_ARROW_TEXT_SIZE;
    char *at = end;
    for (int zeros = -type.scale; zeros > 0; zeros--)
        *--at = '0';

    for (int place = 0; count || place <= type.scale; place++) {
        if (place && place == type.scale)
            *--at = '.';
        *--at = (char)('0' + take_last_digit(limbs, count));
        while (count && !limbs[count - 1])
            count--;
    }

    if (negative)
        *--at = '-';
    return (Span){at, (size_t)(end - at)};
}

static void print_date(char *buffer, ArrowType type, int64_t value) {
    time_t seconds = type.width == 4 ? value * SECONDS_PER_DAY : value / MILLISECONDS_PER_SECOND;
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
