/* Comparing, measuring and safely showing users' text. */
#pragma once

#include "base/text.h"

/* Whether the span is well-formed UTF-8 without NUL bytes. */
bool eh_is_text(Span span);

/* The text trimmed, in NFKC and case-folded. What is not UTF-8 is only trimmed. */
char *eh_fold(Arena *arena, const char *text);

/* Copies as much as fits, writing control characters, direction overrides and stray bytes as
 * escapes such as \x1b. */
void eh_escape_controls(char *out, size_t capacity, const char *text);
const char *eh_printable(Arena *arena, const char *text);

/* If such a character starts at `at`, sets it and returns its size; else 0. */
size_t eh_control_at(Span text, size_t at, int32_t *character);

/* Terminal columns that the text takes. */
size_t eh_width(Span text);
/* The bytes of the longest prefix that takes at most `width` columns. */
size_t eh_prefix_within(Span text, size_t width);
/* The text, cut with an ellipsis if it takes more than `width` columns. */
const char *eh_shorten(Arena *arena, const char *text, size_t width);
