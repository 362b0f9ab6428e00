#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

bool eh_starts_with(Span span, const char *prefix) {
    size_t size = strlen(prefix);
    return span.size >= size && memcmp(span.data, prefix, size) == 0;
}

bool eh_matches(Span span, const char *word) {
    for (size_t i = 0; i < span.size; i++)
        if (!word[i] || eh_lower(span.data[i]) != eh_lower(word[i]))
            return false;
    return !word[span.size];
}

bool eh_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && eh_matches(eh_span(dot + 1), extension);
}

/* Whether these `width` bytes are one space: ASCII, no-break or ideographic. */
static bool is_space(const char *at, size_t width) {
    if (width == 1)
        return *at == ' ' || (*at >= '\t' && *at <= '\r');
    return memcmp(at, width == 2 ? "\u00a0" : "\u3000", width) == 0;
}

/* The width in bytes of the space at one end of the span, or 0. */
static size_t space_width(Span span, bool at_end) {
    if (!span.size)
        return 0;
    signed char outermost = (signed char)span.data[at_end ? span.size - 1 : 0];
    if (outermost > ' ') /* visible ASCII, since the bytes of wider characters are negative */
        return 0;

    for (size_t width = 1; width <= 3 && width <= span.size; width++) {
        size_t start = at_end ? span.size - width : 0;
        if (is_space(span.data + start, width))
            return width;
    }
    return 0;
}

Span eh_trim(Span span) {
    for (size_t width = space_width(span, false); width; width = space_width(span, false)) {
        span.data += width;
        span.size -= width;
    }
    for (size_t width = space_width(span, true); width; width = space_width(span, true))
        span.size -= width;
    return span;
}

char *eh_text_extend(Text *text, size_t size) {
    if (text->size + size >= text->room) {
        text->room = EH_MAX(text->size + size + 1, text->room + text->room / 2);
        EH_RESERVE(text->arena, text->data, text->room);
    }

    text->size += size;
    text->data[text->size] = '\0';
    return text->data + text->size - size;
}

void eh_text_bytes(Text *text, const void *bytes, size_t size) {
    char *room = eh_text_extend(text, size);
    if (size)
        memcpy(room, bytes, size);
}

void eh_text_add(Text *text, const char *string) {
    eh_text_bytes(text, string, strlen(string));
}

void eh_text_repeat(Text *text, const char *string, size_t times) {
    while (times--)
        eh_text_add(text, string);
}

const char *eh_text_string(const Text *text) {
    return text->size ? text->data : "";
}

enum { SHORT_TEXT = 512 };

/* Formats into `buffer` if the result fits, else onto the end of `spill`. */
EH_PRINTF(3, 0)
static Span print(Text *spill, char buffer[SHORT_TEXT], const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(buffer, SHORT_TEXT, format, again);
    va_end(again);

    if (size >= SHORT_TEXT) {
        buffer = eh_text_extend(spill, (size_t)size);
        size = vsnprintf(buffer, (size_t)size + 1, format, arguments);
    }
    if (size < 0)
        eh_fail_memory();
    return (Span){.data = buffer, .size = (size_t)size};
}

void eh_text_format(Text *text, const char *format, ...) {
    char buffer[SHORT_TEXT];
    va_list arguments;
    va_start(arguments, format);
    Span printed = print(text, buffer, format, arguments);
    va_end(arguments);

    if (printed.data == buffer)
        eh_text_bytes(text, printed.data, printed.size);
}

const char *eh_format_list(Arena *arena, const char *format, va_list arguments) {
    char buffer[SHORT_TEXT];
    Text spill = {.arena = arena};
    Span printed = print(&spill, buffer, format, arguments);
    return eh_copy_bytes(arena, printed.data, printed.size);
}

const char *eh_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = eh_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

void eh_strings_add(Arena *arena, Strings *strings, const char *string) {
    EH_APPEND(arena, strings->items, strings->count, string);
}

void eh_strings_format(Arena *arena, Strings *strings, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = eh_format_list(arena, format, arguments);
    va_end(arguments);
    eh_strings_add(arena, strings, text);
}

size_t eh_strings_find(Strings strings, const char *string) {
    size_t at = 0;
    while (at < strings.count && !eh_same(strings.items[at], string))
        at++;
    return at;
}

Strings eh_split(Arena *arena, const char *text, char separator) {
    Strings parts = {0};
    for (const char *end = strchr(text, separator); end; end = strchr(text, separator)) {
        eh_strings_add(arena, &parts, eh_copy_bytes(arena, text, (size_t)(end - text)));
        text = end + 1;
    }
    eh_strings_add(arena, &parts, eh_copy(arena, text));
    return parts;
}

const char *eh_join(Arena *arena, Strings strings, const char *separator) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < strings.count; i++) {
        if (i > 0)
            eh_text_add(&text, separator);
        eh_text_add(&text, strings.items[i]);
    }
    return eh_text_string(&text);
}

int eh_order_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void eh_sort(void *items, size_t count, size_t size, int (*order)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, size, order);
}
