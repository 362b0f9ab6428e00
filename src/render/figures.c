#include "render/figures.h"

#include "base/words.h"

enum { LONGEST_OUTCOME = 60 };

const char *eh_say_measured(Arena *arena, const Measure *measure, double value) {
    return measure->form == SHARE ? eh_say_percent(arena, value) : eh_say_number(arena, value);
}

const char *eh_say_estimate(Arena *arena, const Measure *measure, Value value) {
    const char *number = eh_say_measured(arena, measure, value.value);
    if (isnan(value.low))
        return number;
    return eh_format(arena, "%s (plausibly %s to %s)", number,
                     eh_say_measured(arena, measure, value.low),
                     eh_say_measured(arena, measure, value.high));
}

const char *eh_say_outcome(Arena *arena, const char *label, Strings classes) {
    if (!classes.count)
        return eh_format(arena, "have another %s", label);

    const char *joined = eh_shorten(arena, eh_join(arena, classes, " or "), LONGEST_OUTCOME);
    if (eh_speaks_for_itself(classes.items[0]))
        return eh_format(arena, "are %s", joined);
    return eh_format(arena, "have %s %s", label, joined);
}
