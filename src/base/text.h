/* Byte spans, growing text and lists of strings. These fail only when memory runs out. */
#pragma once

#include "base/arena.h"

#include <stdarg.h>
#include <string.h>

/* Bytes that something else owns. They need not end in a NUL. */
typedef struct Span {
    const char *data;
    size_t size;
} Span;

/* Start one as {.arena = arena}. Once anything is added, a NUL follows the data. */
typedef struct Text {
    Arena *arena;
    char *data;
    size_t size;
    size_t room;
} Text;

/* A list of strings that it does not own. Start one as {0}. */
typedef struct Strings {
    const char **items;
    size_t count;
} Strings;

/* The bytes of a string, without its NUL. */
static inline Span eh_span(const char *text) {
    return (Span){.data = text, .size = strlen(text)};
}

/* Whether two strings, neither of them NULL, have the same bytes. */
static inline bool eh_same(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

/* Whether it is an ASCII digit, in any locale. */
static inline bool eh_is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* An ASCII capital in lower case, and any other byte as it is. */
static inline char eh_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

/* Whether the span starts with exactly these bytes. */
bool eh_starts_with(Span span, const char *prefix);

/* Whether the span is the word, ignoring the case of ASCII letters. */
bool eh_matches(Span span, const char *word);

/* Whether what follows the path's last dot matches `extension` in that way. */
bool eh_has_extension(const char *path, const char *extension);

/* The part of the span inside any white space, no-break and ideographic spaces included. */
Span eh_trim(Span span);

/* Makes room for `size` more bytes, counts them as added, and returns where they go. Like every
 * addition, it may move the text's data. */
char *eh_text_extend(Text *text, size_t size);

/* Appends bytes, which must lie outside the text. */
void eh_text_bytes(Text *text, const void *bytes, size_t size);

/* Appends a string. */
void eh_text_add(Text *text, const char *string);

/* Appends a string so many times. */
void eh_text_repeat(Text *text, const char *string, size_t times);

/* Appends what printf would print. */
EH_PRINTF(2, 3) void eh_text_format(Text *text, const char *format, ...);

/* The text as a string, even if it is empty. It is valid until the next addition. */
const char *eh_text_string(const Text *text);

/* What printf would print, as a string that the arena owns. */
EH_PRINTF(2, 3) const char *eh_format(Arena *arena, const char *format, ...);

/* The same for vprintf. */
EH_PRINTF(2, 0) const char *eh_format_list(Arena *arena, const char *format, va_list arguments);

/* Appends the string without copying it, so it must outlast the list. */
void eh_strings_add(Arena *arena, Strings *strings, const char *string);

/* Appends what printf would print. The arena owns it. */
EH_PRINTF(3, 4) void eh_strings_format(Arena *arena, Strings *strings, const char *format, ...);

/* The position of `string`, or the count if it is absent. */
size_t eh_strings_find(Strings strings, const char *string);

/* Copies of the parts between separators, in the arena. Empty parts count, so there is always at
 * least one. */
Strings eh_split(Arena *arena, const char *text, char separator);

/* The strings with the separator between them, in the arena. */
const char *eh_join(Arena *arena, Strings strings, const char *separator);

/* A qsort comparison of `const char *` items, by their bytes. */
int eh_order_strings(const void *a, const void *b);

/* qsort, but `items` may be NULL when there are none. */
void eh_sort(void *items, size_t count, size_t size, int (*order)(const void *, const void *));
#define EH_SORT(array, count, order) eh_sort(array, count, sizeof *(array), order)

/* -1, 0 or 1 as the number `a` is less than, equal to or greater than `b`. */
#define EH_ORDER(a, b) (((a) > (b)) - ((a) < (b)))
