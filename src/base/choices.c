#include "base/choices.h"

#include "base/unicode.h"
#include "base/words.h"

const char *eh_choice_name(Arena *arena, const char *choices, int position) {
    return eh_split(arena, choices, '|').items[position];
}

int eh_choose(Arena *arena, const char *option, const char *choices, const char *value) {
    Strings names = eh_split(arena, choices, '|');
    size_t position = eh_strings_find(names, eh_fold(arena, value));
    if (position == names.count)
        eh_fail(EH_ERROR_USAGE, "--%s cannot be %s; %s", option, eh_say_value(arena, value),
                eh_say_choices(arena, value, names, "choices"));
    return (int)position;
}
