/* Options that take one of a few words, which a list such as "text|json|html" names in order. */
#pragma once

#include "base/text.h"

/* The choice at this position. The arena owns it. */
const char *eh_choice_name(Arena *arena, const char *choices, int position);

/* The position of `value`, in any letter case. Fails, naming the option, if it is absent. */
int eh_choose(Arena *arena, const char *option, const char *choices, const char *value);
