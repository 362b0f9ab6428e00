#include "options/options.h"

#include "base/words.h"

eh_options *eh_options_create(Arena *arena) {
    eh_options *options = EH_NEW(arena, eh_options, 1);
    options->arena = arena;
    options->entries = EH_NEW(arena, OptionValues, eh_option_count());
    return options;
}

static OptionValues *entry_of(const eh_options *options, const Option *option) {
    return &options->entries[option - eh_option(0)];
}

void eh_options_put(eh_options *options, const Option *option, const char *value,
                    bool from_config) {
    Arena *arena = options->arena;
    if (!value && option->kind != SWITCH)
        eh_fail(EH_ERROR_USAGE, "--%s needs a value: %s", option->info.name, option->info.argument);
    value = eh_copy(arena, value ? value : "true");
    eh_option_store(arena, option, value, &(Settings){0}); /* only to check it */

    OptionValues *entry = entry_of(options, option);
    Strings values = entry->values;
    if (values.count && from_config && !entry->from_config)
        return;
    if (entry->from_config && !from_config)
        values.count = 0;

    if (values.count && option->kind != LIST) {
        if (eh_same(values.items[0], value))
            return;
        eh_fail(EH_ERROR_USAGE, "--%s is given twice, as %s and %s; it takes one value",
                option->info.name, eh_say_value(arena, values.items[0]),
                eh_say_value(arena, value));
    }

    eh_strings_add(arena, &values, value);
    *entry = (OptionValues){.values = values, .from_config = from_config};
}

typedef struct ConfigAssignment {
    eh_options *options;
    const char *source;
} ConfigAssignment;

static void put_config(void *context) {
    const ConfigAssignment *to = context;
    eh_options_put(to->options, eh_option_named("config"), to->source, false);
    eh_options_read_config(to->options, to->source);
}

/* A config only adds values, so restoring each option's count of them undoes it. */
static void assign_config(eh_options *options, const char *source) {
    size_t *counts = EH_NEW(options->arena, size_t, eh_option_count());
    for (size_t i = 0; i < eh_option_count(); i++)
        counts[i] = options->entries[i].values.count;

    eh_error error;
    if (eh_try(put_config, &(ConfigAssignment){.options = options, .source = source}, &error))
        return;

    for (size_t i = 0; i < eh_option_count(); i++)
        options->entries[i].values.count = counts[i];
    eh_rethrow(&error);
}

void eh_options_assign(eh_options *options, const char *name, const char *value) {
    const Option *option = eh_require_option(options->arena, name);
    if (eh_same(option->info.name, "config"))
        assign_config(options, value);
    else
        eh_options_put(options, option, value, false);
}

const char *eh_options_get(const eh_options *options, const char *name) {
    const Option *option = eh_option_named(name);
    if (!option)
        return NULL;

    Strings values = entry_of(options, option)->values;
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
