#include "base/unicode.h"

#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

enum { LAST_ASCII = 0x7f, MOST_ESCAPE_PER_BYTE = 4, ESCAPE_SIZE = 16 };

/* Decodes the character at `at` and returns its size. A stray byte gives -1 and a size of 1. */
static size_t decode(Span text, size_t at, int32_t *character) {
    *character = (unsigned char)text.data[at];
    if (*character <= LAST_ASCII)
        return 1;

    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text.data + at,
                                             (utf8proc_ssize_t)(text.size - at), character);
    return size > 0 ? (size_t)size : 1;
}

bool eh_is_text(Span span) {
    int32_t character = 1;
    for (size_t at = 0; at < span.size && character > 0;)
        at += decode(span, at, &character);
    return character > 0;
}

static bool is_ascii(Span span) {
    unsigned char seen = 0;
    for (size_t i = 0; i < span.size; i++)
        seen |= (unsigned char)span.data[i];
    return seen <= LAST_ASCII;
}

static void free_mapped(void *holder) {
    free(*(uint8_t **)holder);
}

char *eh_fold(Arena *arena, const char *text) {
    Span span = eh_span(text);
    uint8_t **mapped = NULL;
    if (!is_ascii(span) && eh_is_text(span)) {
        mapped = eh_alloc_resource(arena, sizeof *mapped, free_mapped);
        *mapped = utf8proc_NFKC_Casefold((const uint8_t *)text);
        if (!*mapped)
            eh_fail_memory();
        span = eh_span((const char *)*mapped);
    }

    span = eh_trim(span);
    char *folded = eh_copy_bytes(arena, span.data, span.size);
    eh_free(mapped);
    for (char *at = folded; *at; at++)
        *at = eh_lower(*at);
    return folded;
}

/* Whether showing it could disturb a terminal or reorder a line. A stray byte, -1, counts. */
static bool is_control(int32_t c) {
    bool is_c0_or_c1 = c < ' ' || (c >= 0x7f && c < 0xa0);
    bool is_separator_or_override = c >= 0x2028 && c <= 0x202e;
    bool is_isolate = c >= 0x2066 && c <= 0x2069;
    return is_c0_or_c1 || is_separator_or_override || is_isolate;
}

size_t eh_control_at(Span text, size_t at, int32_t *character) {
    size_t size = decode(text, at, character);
    return is_control(*character) ? size : 0;
}

/* The escape for a control character, or for the stray `byte` if the character is negative. */
static Span escape(char buffer[ESCAPE_SIZE], int32_t character, unsigned char byte) {
    if (character == '\n')
        return eh_span("\\n");
    if (character == '\t')
        return eh_span("\\t");

    if (character > LAST_ASCII)
        snprintf(buffer, ESCAPE_SIZE, "\\u%04x", (unsigned)character);
    else
        snprintf(buffer, ESCAPE_SIZE, "\\x%02x", byte);
    return eh_span(buffer);
}

void eh_escape_controls(char *out, size_t capacity, const char *text) {
    Span span = eh_span(text);
    size_t used = 0;
    for (size_t at = 0; at < span.size;) {
        int32_t character;
        size_t size = decode(span, at, &character);

        char buffer[ESCAPE_SIZE];
        Span piece = {.data = text + at, .size = size};
        if (is_control(character))
            piece = escape(buffer, character, (unsigned char)text[at]);
        if (used + piece.size >= capacity)
            break;

        memcpy(out + used, piece.data, piece.size);
        used += piece.size;
        at += size;
    }
    out[used] = '\0';
}

const char *eh_printable(Arena *arena, const char *text) {
    Span span = eh_span(text);
    int32_t character = ' ';
    for (size_t at = 0; at < span.size && !is_control(character);)
        at += decode(span, at, &character);
    if (!is_control(character))
        return text;

    size_t capacity = MOST_ESCAPE_PER_BYTE * span.size + 1;
    char *escaped = EH_NEW(arena, char, capacity);
    eh_escape_controls(escaped, capacity, text);
    return escaped;
}

/* Walks the text while it fits in `limit` columns. Returns the bytes, and sets the columns. */
static size_t measure(Span text, size_t limit, size_t *width) {
    size_t at = 0;
    *width = 0;
    while (at < text.size) {
        int32_t character;
        size_t size = decode(text, at, &character);
        size_t columns = character <= LAST_ASCII ? 1 : (size_t)utf8proc_charwidth(character);
        if (*width + columns > limit)
            break;
        *width += columns;
        at += size;
    }
    return at;
}

size_t eh_width(Span text) {
    size_t width;
    measure(text, SIZE_MAX, &width);
    return width;
}

size_t eh_prefix_within(Span text, size_t width) {
    size_t taken;
    return measure(text, width, &taken);
}

const char *eh_shorten(Arena *arena, const char *text, size_t width) {
    Span span = eh_span(text);
    if (eh_prefix_within(span, width) == span.size)
        return text;
    return eh_format(arena, "%.*s…", (int)eh_prefix_within(span, width - 1), text);
}

const char *eh_category_key(Arena *arena, const char *text) {
    char *key = eh_fold(arena, text);
    size_t size = strlen(key);
    if (size > 1 && key[size - 1] == '.')
        key[eh_trim((Span){key, size - 1}).size] = '\0';
    return key;
}
