/* Byte spans, growing text and lists of strings. */
#pragma once

#include "base/arena.h"

#include <stdarg.h>
#include <string.h>

typedef struct Span {
    const char *data;
    size_t size;
} Span;

/* Start one as {.arena = arena}. Once anything is added, a NUL follows the data. */
typedef struct Text {
    Arena *arena;
    char *data;
    size_t size, room;
} Text;

typedef struct Strings {
    const char **items;
    size_t count;
} Strings;

static inline Span eh_span(const char *text) {
    return (Span){text, strlen(text)};
}

static inline bool eh_same(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static inline bool eh_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline char eh_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

bool eh_starts_with(Span span, const char *prefix);
/* These two ignore the case of ASCII letters. */
bool eh_matches(Span span, const char *word);
bool eh_has_extension(const char *path, const char *extension);
/* Without surrounding white space, no-break and ideographic spaces included. */
Span eh_trim(Span span);

/* Makes room for `size` more bytes, counts them as added, and returns where they go. */
char *eh_text_extend(Text *text, size_t size);
void eh_text_bytes(Text *text, const void *bytes, size_t size);
void eh_text_add(Text *text, const char *string);
void eh_text_repeat(Text *text, const char *string, size_t times);
EH_PRINTF(2, 3) void eh_text_format(Text *text, const char *format, ...);
const char *eh_text_string(const Text *text);

EH_PRINTF(2, 3) const char *eh_format(Arena *arena, const char *format, ...);
EH_PRINTF(2, 0) const char *eh_format_list(Arena *arena, const char *format, va_list arguments);

void eh_strings_add(Arena *arena, Strings *strings, const char *string);
EH_PRINTF(3, 4) void eh_strings_format(Arena *arena, Strings *strings, const char *format, ...);
/* The position of `string`, or the count if it is absent. */
size_t eh_strings_find(Strings strings, const char *string);
Strings eh_split(Arena *arena, const char *text, char separator);
const char *eh_join(Arena *arena, Strings strings, const char *separator);
/* A qsort comparison of `const char *` items. */
int eh_order_strings(const void *a, const void *b);
/* qsort, but `items` may be NULL when there are none. */
void eh_sort(void *items, size_t count, size_t size, int (*order)(const void *, const void *));
#define EH_SORT(array, count, order) eh_sort(array, count, sizeof *(array), order)
#define EH_ORDER(a, b) (((a) > (b)) - ((a) < (b)))
