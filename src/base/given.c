#include "base/given.h"

static size_t position_of(GivenOptions options, const char *name) {
    size_t at = 0;
    while (at < options.count && !eh_same(options.items[at].name, name))
        at++;
    return at;
}

void eh_give_option(Arena *arena, GivenOptions *options, const char *name, OptionForm form,
                    const char *value) {
    size_t at = position_of(*options, name);
    if (at == options->count)
        EH_APPEND(arena, options->items, options->count,
                  (GivenOption){.name = eh_copy(arena, name), .form = form});
    eh_strings_add(arena, &options->items[at].values, eh_copy(arena, value));
}

void eh_give_again(Arena *arena, GivenOptions *options, const GivenOption *option) {
    for (size_t i = 0; i < option->values.count; i++)
        eh_give_option(arena, options, option->name, option->form, option->values.items[i]);
}

const GivenOption *eh_given(GivenOptions options, const char *name) {
    size_t at = position_of(options, name);
    return at < options.count ? &options.items[at] : NULL;
}
