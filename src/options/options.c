#include "options/options.h"

#include "base/words.h"

eh_options *eh_options_create(Arena *arena) {
    eh_options *options = EH_NEW(arena, eh_options, 1);
    options->arena = arena;
    options->entries = EH_NEW(arena, OptionValues, eh_option_count());
    return options;
}

void eh_options_put(eh_options *options, const Option *option, const char *value,
                    bool from_config) {
    Arena *arena = options->arena;
    if (!value && option->kind != SWITCH)
        eh_fail(EH_ERROR_USAGE, "--%s needs a value: %s", option->info.name, option->info.argument);
    value = eh_copy(arena, value ? value : "true");
    eh_option_store(arena, option, value, &(Settings){0});

    OptionValues *entry = &options->entries[option - eh_option(0)];
    if (entry->values.count && entry->from_config != from_config) {
        if (from_config)
            return;
        entry->values.count = 0;
    }
    if (entry->values.count && option->kind != LIST) {
        if (eh_same(entry->values.items[0], value))
            return;
        eh_fail(EH_ERROR_USAGE, "--%s is given twice, as %s and %s; it takes one value",
                option->info.name, eh_say_value(arena, entry->values.items[0]),
                eh_say_value(arena, value));
    }
    entry->from_config = from_config;
    eh_strings_add(arena, &entry->values, value);
}

const char *eh_options_get(const eh_options *options, const char *name) {
    const Option *option = eh_option_named(name);
    Strings values = option ? options->entries[option - eh_option(0)].values : (Strings){0};
    return values.count ? values.items[values.count - 1] : NULL;
}

void eh_options_watch(eh_options *options, eh_progress progress, void *context) {
    options->progress = progress;
    options->progress_context = context;
}

void eh_options_free(eh_options *options) {
    if (options)
        eh_free(options->arena);
}
