/* Numbers, values and lists as they appear in sentences. */
#pragma once

#include "base/text.h"

const char *eh_say_count(Arena *arena, double count);                    /* 12,345 */
const char *eh_say_amount(Arena *arena, double count, const char *noun); /* 1 row; 2 rows */
const char *eh_say_percent(Arena *arena, double share);                  /* 11.4% */
const char *eh_say_number(Arena *arena, double number);                  /* 0.362 */
const char *eh_say_value(Arena *arena, const char *value);               /* 'Female' */
/* "a, b and c", or the first few and how many more. */
const char *eh_say_list(Arena *arena, Strings items, size_t most);
/* The same, with each item as a value. */
const char *eh_say_values(Arena *arena, Strings values, size_t most);
/* "did you mean 'x'?" if one of `known` is close, else "the NOUN are 'a', 'b' and 'c'". */
const char *eh_say_choices(Arena *arena, const char *typed, Strings known, const char *nouns);
/* The text as one word of a POSIX shell command. */
const char *eh_shell_word(Arena *arena, const char *text);
