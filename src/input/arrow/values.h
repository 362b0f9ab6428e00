/* Single values of Arrow arrays, as the text that a CSV of them would hold, or as numbers. */
#pragma once

#include "base/decimal.h"
#include "input/arrow/abi.h"

typedef enum ArrowKind {
    ARROW_OTHER,
    ARROW_NULL,
    ARROW_STRING,
    ARROW_VIEW,
    ARROW_BOOLEAN,
    ARROW_SIGNED,
    ARROW_UNSIGNED,
    ARROW_FLOAT,
    ARROW_DECIMAL,
    ARROW_DATE
} ArrowKind;

enum { EH_INLINE_VIEW = 12 }; /* bytes of a string that its view holds itself */

typedef struct ArrowType {
    ArrowKind kind;
    size_t width; /* bytes of a value, or of a string's offset */
    int scale;    /* of a decimal */
} ArrowType;

/* The type that a format string of the Arrow C data interface names; ARROW_OTHER if we do not read
 * it. */
ArrowType eh_arrow_type(const char *format);

/* What to call a type that is ARROW_OTHER: static text, or the format itself. */
const char *eh_arrow_type_name(const char *format);

/* One bit of a bitmap. Here and below, `at` includes the array's offset. */
static inline bool eh_arrow_bit(const void *bits, size_t at) {
    return ((const uint8_t *)bits)[at / 8] >> at % 8 & 1;
}

/* The validity bitmap, or NULL if no value is null. */
static inline const void *eh_arrow_validity(const struct ArrowArray *array) {
    return array->null_count && array->n_buffers ? array->buffers[0] : NULL;
}

/* A value of up to eight bytes, zero-extended. */
static inline uint64_t eh_arrow_word(const void *values, size_t width, size_t at) {
    uint64_t word = 0;
    const char *value = (const char *)values + at * width;
    switch (width) {
    case 1:
        return (uint8_t)*value;
    case 2:
        memcpy(&word, value, 2);
        return word;
    case 4:
        memcpy(&word, value, 4);
        return word;
    default:
        return eh_load64(value);
    }
}

/* The same value, sign-extended. */
static inline int64_t eh_arrow_signed(uint64_t word, size_t width) {
    return (int64_t)(word << (64 - 8 * width)) >> (64 - 8 * width);
}

/* A string or a view that is not null. It points into the array. */
Span eh_arrow_string(ArrowType type, const struct ArrowArray *array, size_t at);

/* For integers and floats. A narrow float gives the number that its shortest spelling means. */
double eh_arrow_number(ArrowType type, uint64_t word);

/* Any value as text; empty for a null or NaN. The text may lie in `buffer`. */
enum { EH_ARROW_TEXT_SIZE = 320 };
Span eh_arrow_text(ArrowType type, const struct ArrowArray *array, size_t at,
                   char buffer[EH_ARROW_TEXT_SIZE]);
