/* What a column's name says. Lists of words are in lower case, with a space between words. */
#pragma once

#include "base/text.h"

/* Whether the word is in the list. Letter case is ignored. */
bool eh_word_is(Span word, const char *words);

/* Whether any word of a name such as "zipCode" or "zip_code" is in the list. */
bool eh_name_has(const char *name, const char *words);

/* Whether the last word of the name is in the list. */
bool eh_name_ends_with(const char *name, const char *words);

/* Whether the whole name, digits and all, is in the list. Letter case is ignored. */
bool eh_name_is(const char *name, const char *words);

/* Whether one of the stems occurs anywhere in the name, as "black" does in "racepctblack". */
bool eh_name_contains(const char *name, const char *stems);
