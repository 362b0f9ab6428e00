/* Config files: a JSON object of options. */
#include "options/options.h"

#include "base/json.h"

typedef struct Config {
    eh_options *options;
    Arena *arena;
    json_t *root;
} Config;

/* A value, or each of a list of them, as text. */
static Strings scalars(Arena *arena, const Option *option, json_t *value) {
    bool is_list = json_is_array(value);
    size_t count = is_list ? json_array_size(value) : 1;

    Strings texts = {0};
    for (size_t i = 0; i < count; i++) {
        const json_t *item = is_list ? json_array_get(value, i) : value;
        const char *text = eh_json_scalar(arena, item);
        if (!text)
            eh_fail(EH_ERROR_INPUT, "\"%s\" takes text, a number, true or false%s",
                    option->info.name, option->info.repeats ? ", or a list of those" : "");
        eh_strings_add(arena, &texts, text);
    }
    return texts;
}

static const char *as_json_text(Arena *arena, const json_t *value) {
    Text text = {.arena = arena};
    eh_json_dump(&text, value, JSON_COMPACT);
    return text.data;
}

/* `prefix` is "COL=" for the options that name a column. */
static void put_all(const Config *config, const Option *option, const char *prefix, json_t *value) {
    Arena *arena = config->arena;
    Strings texts = scalars(arena, option, value);

    /* A list is one value where the flag takes one with commas, as --columns and --bands do. */
    bool takes_commas = option->info.argument && strchr(option->info.argument, ',');
    if (takes_commas && (*prefix || !option->info.repeats)) {
        const char *joined = eh_join(arena, texts, ",");
        texts.count = 0;
        eh_strings_add(arena, &texts, joined);
    }

    /* An empty list still replaces the default spellings. */
    if (!texts.count && eh_same(option->info.name, "missing"))
        eh_strings_add(arena, &texts, "");

    for (size_t i = 0; i < texts.count; i++)
        eh_options_put(config->options, option, eh_format(arena, "%s%s", prefix, texts.items[i]),
                       true);
}

/* As in "reference": {"sex": "Male", "race": "White"}. */
static void put_by_column(const Config *config, const Option *option, json_t *columns) {
    for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at)) {
        const char *prefix = eh_format(config->arena, "%s=", json_object_iter_key(at));
        put_all(config, option, prefix, json_object_iter_value(at));
    }
}

static void put_entry(const Config *config, const Option *option, json_t *value) {
    const char *name = option->info.name;
    if (eh_same(name, "config"))
        eh_fail(EH_ERROR_INPUT, "a config file cannot name another");

    const char *argument = option->info.argument;
    bool takes_json = eh_same(name, "policy") || eh_same(name, "clarify");
    bool names_column = argument && eh_starts_with(eh_span(argument), "COL=");
    if (json_is_object(value) && takes_json)
        eh_options_put(config->options, option, as_json_text(config->arena, value), true);
    else if (json_is_object(value) && names_column)
        put_by_column(config, option, value);
    else if (!json_is_null(value))
        put_all(config, option, "", value);
}

static void put_entries(void *context) {
    const Config *config = context;
    json_t *root = config->root;
    for (void *at = json_object_iter(root); at; at = json_object_iter_next(root, at))
        put_entry(config, eh_require_option(config->arena, json_object_iter_key(at)),
                  json_object_iter_value(at));
}

static bool is_clarify_config(const json_t *root) {
    return json_object_get(root, "methods") || json_object_get(root, "dataset_type") ||
           json_object_get(root, "label_values_or_threshold");
}

void eh_options_read_config(eh_options *options, const char *source) {
    Arena *arena = eh_arena(options->arena);
    Config config = {
        .options = options, .arena = arena, .root = eh_json_load(arena, source, "the config")};

    eh_error error;
    if (is_clarify_config(config.root))
        eh_options_put(options, eh_option_named("clarify"), as_json_text(arena, config.root), true);
    else if (!eh_try(put_entries, &config, &error))
        eh_fail(error.status, "%s: %s", eh_json_name(source, "the config"), error.message);
    eh_free(arena);
}
