/* Comparing, measuring and safely showing users' text. */
#pragma once

#include "base/text.h"

/* Whether the span is well-formed UTF-8 without NUL bytes. */
bool eh_is_text(Span span);

/* A copy in the arena that is trimmed, in NFKC and case-folded. Text that is not UTF-8 is only
 * trimmed, and its ASCII capitals lowered. */
char *eh_fold(Arena *arena, const char *text);

/* Copies as much as fits, writing control characters, direction overrides and stray bytes as
 * escapes such as \x1b. The copy always ends in a NUL. */
void eh_escape_controls(char *out, size_t capacity, const char *text);

/* The text itself if it needs no such escapes, and otherwise an escaped copy in the arena. */
const char *eh_printable(Arena *arena, const char *text);

/* If such a character starts at `at`, sets it and returns its size; else 0. */
size_t eh_control_at(Span text, size_t at, int32_t *character);

/* Terminal columns that the text takes. */
size_t eh_width(Span text);

/* The bytes of the longest prefix that takes at most `width` columns. */
size_t eh_prefix_within(Span text, size_t width);

/* The text itself if it fits in `width` columns, and otherwise a copy in the arena that is cut with
 * an ellipsis. */
const char *eh_shorten(Arena *arena, const char *text, size_t width);

/* What spellings of one category share: eh_fold, less one final period. */
const char *eh_category_key(Arena *arena, const char *text);
