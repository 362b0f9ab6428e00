/* Numbers, values and lists as they appear in sentences. Each result lasts as long as the arena,
 * unless it says otherwise. These fail only when memory runs out. */
#pragma once

#include "base/text.h"

/* A count rounded to a whole number, with commas: 12,345. */
const char *eh_say_count(Arena *arena, double count);

/* A count and a noun whose plural adds an s: "1 row" or "2 rows". */
const char *eh_say_amount(Arena *arena, double count, const char *noun);

/* A share as a percentage: 11.4%. One just above 0 or just below 1 is not rounded to it. */
const char *eh_say_percent(Arena *arena, double share);

/* A measure's value, with fewer places as it grows: 0.362, 123.4 or 123,456. NaN is "undefined". */
const char *eh_say_number(Arena *arena, double number);

/* A user's text in quotes, made printable and cut if it is long: 'Female'. */
const char *eh_say_value(Arena *arena, const char *value);

/* "a, b and c", or the first `most` and how many more, or "none". */
const char *eh_say_list(Arena *arena, Strings items, size_t most);

/* The same, with each item as a value. */
const char *eh_say_values(Arena *arena, Strings values, size_t most);

/* "did you mean 'x'?" if one of `known` is close, else "the NOUNS are 'a', 'b' and 'c'". */
const char *eh_say_choices(Arena *arena, const char *typed, Strings known, const char *nouns);

/* The text as one word of a POSIX shell command: the text itself if it needs no quotes. */
const char *eh_shell_word(Arena *arena, const char *text);
