#include "clarify/translate.h"

#include "clarify/config.h"
#include "rows/profile/names.h"
#include "rows/profile/profile.h"

static const double CONTINUOUS_SHARE = 0.05; /* of distinct values, from which integers are so */
static const char DEFAULT_THRESHOLD[] = "0.5";
static const char PLACEHOLDER[] = "column_";

typedef struct Translation {
    Arena *arena;
    OptionSink options;
    const ClarifyConfig *config;
    ClarifyRequest *request;
    Dataset *dataset;
    const ColumnProfile **profiles; /* per column; each is made when first needed */
} Translation;

/* What "label_values_or_threshold" or "value_or_threshold" picks from a column. */
typedef struct Selection {
    size_t column;
    Strings values; /* as the data spells them, or the one threshold */
    bool is_threshold;
    const char *rule; /* as Clarify prints it */
} Selection;

static void set(const Translation *t, const char *option, const char *value) {
    t->options.set(t->options.context, option, value);
}

static const char *name_of(const Translation *t, size_t column) {
    return t->dataset->names.items[column];
}

/* A column by name or by position from 0. */
static size_t column_of(const Translation *t, const json_t *value, const char *key) {
    if (json_is_string(value))
        return eh_dataset_column(t->dataset, "config", json_string_value(value));

    json_int_t position = json_is_integer(value) ? json_integer_value(value) : -1;
    eh_clarify_require(t->config, position >= 0 && (size_t)position < t->dataset->names.count, key,
                       "a column's name, or its position from 0");
    return (size_t)position;
}

static const ColumnProfile *profile_of(const Translation *t, size_t column) {
    if (!t->profiles[column])
        t->profiles[column] = eh_profile_column(t->arena, t->dataset, column);
    return t->profiles[column];
}

static double number_in(const char *text) {
    return eh_parse_number(eh_span(text), EH_PLAIN_NUMBERS);
}

/* 1 or 0 for what Python holds equal to True or False; otherwise NaN. */
static double truth_of(const char *text) {
    if (eh_name_is(text, "true false"))
        return eh_name_is(text, "true");
    double number = number_in(text);
    return number == 0 || number == 1 ? number : NAN;
}

static bool holds_booleans(const ColumnProfile *column) {
    for (size_t i = 0; i < column->level_count; i++)
        if (!eh_name_is(column->levels[i].name, "true false"))
            return false;
    return column->level_count > 0;
}

/* The values as the column spells them: 1 is True among booleans, and true is 1 among numbers. */
static Strings respell(const Translation *t, size_t column, Strings values) {
    Strings spelled = {0};
    for (size_t i = 0; i < values.count; i++) {
        double truth = truth_of(values.items[i]);
        const ColumnProfile *profile = isnan(truth) ? NULL : profile_of(t, column);
        size_t before = spelled.count;
        if (profile && (holds_booleans(profile) || eh_is_all_numbers(profile)))
            for (size_t k = 0; k < profile->level_count; k++)
                if (truth_of(profile->levels[k].name) == truth)
                    eh_strings_add(t->arena, &spelled, profile->levels[k].name);
        if (spelled.count == before)
            eh_strings_add(t->arena, &spelled, values.items[i]);
    }
    return spelled;
}

static const char *print_bound(Arena *arena, double number, bool as_float) {
    char text[EH_NUMBER_SIZE];
    eh_print_shortest(text, number);
    return eh_format(arena, "%s%s", text, as_float && !strpbrk(text, ".e") ? ".0" : "");
}

static bool is_continuous(const ColumnProfile *column) {
    bool is_varied = column->distinct >= CONTINUOUS_SHARE * column->summary.numbers;
    return eh_is_all_numbers(column) && (column->writing.has_point || is_varied);
}

/* Clarify reads one number on a continuous column as an exclusive lower bound. The column's maximum
 * is a literal here, where Clarify would match no row and report no bias. */
static Selection read_selection(const Translation *t, size_t column, const json_t *owner,
                                const char *key) {
    Strings values = eh_clarify_list(t->config, owner, key);
    double bound = values.count == 1 ? number_in(values.items[0]) : NAN;
    const ColumnProfile *profile = isfinite(bound) ? profile_of(t, column) : NULL;
    if (!profile || !is_continuous(profile) || bound == profile->summary.most)
        return (Selection){.column = column,
                           .values = respell(t, column, values),
                           .rule = eh_join(t->arena, values, ",")};

    const json_t *given = json_object_get(owner, key);
    if (json_is_array(given))
        given = json_array_get(given, 0);
    bool as_float = profile->writing.has_point || !json_is_integer(given);
    return (Selection){.column = column,
                       .values = values,
                       .is_threshold = true,
                       .rule =
                           eh_format(t->arena, "(%s, %s]", print_bound(t->arena, bound, as_float),
                                     print_bound(t->arena, profile->summary.most, as_float))};
}

static Selection translate_label(const Translation *t) {
    static const char KEY[] = "label_values_or_threshold";
    const json_t *root = t->config->root;
    size_t column = column_of(t, json_object_get(root, "label"), "label");
    Selection label = read_selection(t, column, root, KEY);
    eh_clarify_require(t->config, label.values.count, KEY, "a list of at least one value");

    t->request->label_rule = label.rule;
    set(t, "label", name_of(t, column));
    if (label.is_threshold)
        set(t, "label-cut", eh_format(t->arena, ">%s", label.values.items[0]));
    for (size_t i = 0; !label.is_threshold && i < label.values.count; i++)
        set(t, "positive", label.values.items[i]);
    if (!t->request->wants[MODEL_PERFORMANCE] || t->request->wants[PRE_TRAINING])
        set(t, "collapse-label", "true");
    return label;
}

static void translate_facet(const Translation *t, json_t *entry) {
    eh_clarify_require(t->config, json_is_object(entry), "facet", "a list of objects");
    eh_json_check_keys(t->arena, entry, "name_or_index,value_or_threshold", t->config->name);
    size_t column = column_of(t, json_object_get(entry, "name_or_index"), "name_or_index");
    Selection facet = read_selection(t, column, entry, "value_or_threshold");

    const char *name = name_of(t, column);
    eh_strings_add(t->arena, &t->request->facet_rules, facet.rule);
    set(t, "facet", name);
    if (!facet.values.count)
        return;

    const char *first =
        eh_format(t->arena, "%s=%s%s", name, facet.is_threshold ? ">" : "", facet.values.items[0]);
    if (facet.is_threshold)
        set(t, "bands", first);
    for (size_t i = 0; facet.values.count > 1 && i < facet.values.count; i++)
        set(t, "pool", eh_format(t->arena, "%s=%s", name, facet.values.items[i]));
    set(t, "focus", first);
}

/* Whether the predictions are a binary classifier's scores, rather than the label's classes. */
static bool are_scores(const ColumnProfile *predictions, const ColumnProfile *label,
                       bool has_threshold) {
    if (!eh_is_all_numbers(predictions) || label->summary.places > 0)
        return false;
    if (!has_threshold)
        return predictions->summary.places > 0 && label->distinct <= 2;

    bool are_within = eh_is_all_numbers(label) &&
                      predictions->summary.least >= label->summary.least &&
                      predictions->summary.most <= label->summary.most;
    return predictions->summary.places > 0 || !are_within;
}

/* A score above the threshold is class 1 and any other is class 0, and the positive values then
 * apply to that class. Where they name neither, class 1 is the positive one. */
static void cut_scores(const Translation *t, Strings positives, const char *threshold) {
    bool has_zero = false;
    bool has_one = false;
    for (size_t i = 0; i < positives.count; i++) {
        has_zero |= truth_of(positives.items[i]) == 0;
        has_one |= truth_of(positives.items[i]) == 1;
    }
    eh_clarify_require(t->config, !(has_zero && has_one), "label_values_or_threshold",
                       "without one of 0 and 1, since the scores are cut into those two classes");
    set(t, "prediction-cut", eh_format(t->arena, "%s%s", has_zero ? "<=" : ">", threshold));
}

/* Says how predictions that are not spelled like the label are to be read. */
static void translate_predicted_classes(const Translation *t, Selection label, size_t column) {
    static const char KEY[] = "probability_threshold";
    const json_t *given = eh_clarify_member(t->config->root, KEY);
    const char *threshold = given ? eh_json_scalar(t->arena, given) : DEFAULT_THRESHOLD;
    bool is_off = json_is_false(given); /* as smclarify's functions have none */
    eh_clarify_require(t->config, is_off || (threshold && isfinite(number_in(threshold))), KEY,
                       "a number");
    if (label.is_threshold || is_off)
        return;

    const ColumnProfile *predictions = profile_of(t, column);
    if (!eh_is_all_numbers(predictions) && !holds_booleans(predictions))
        return;
    const ColumnProfile *labels = profile_of(t, label.column);
    if (are_scores(predictions, labels, given != NULL)) {
        cut_scores(t, label.values, threshold);
        return;
    }

    if (!holds_booleans(labels) && !holds_booleans(predictions))
        return;
    Strings positives = respell(t, column, label.values);
    if (eh_same(eh_join(t->arena, positives, ","), eh_join(t->arena, label.values, ",")))
        return;
    for (size_t i = 0; i < positives.count; i++)
        set(t, "prediction-positive", positives.items[i]);
}

static void translate_flip_test(const Translation *t) {
    Strings methods = t->request->methods[POST_TRAINING];
    bool is_named = !methods.count || eh_strings_find(methods, "FT") < methods.count;
    if (t->request->wants[POST_TRAINING] && is_named)
        set(t, "clarify-flip-test", "true");

    static const char EXCLUDED[] = "excluded_columns";
    static const char JOIN_KEY[] = "joinsource_name_or_index";
    const json_t *excluded = eh_clarify_member(t->config->root, EXCLUDED);
    eh_clarify_require(t->config, !excluded || json_is_array(excluded), EXCLUDED, "a list");
    for (size_t i = 0; i < json_array_size(excluded); i++)
        set(t, "keep", name_of(t, column_of(t, json_array_get(excluded, i), EXCLUDED)));

    const json_t *join_key = eh_clarify_member(t->config->root, JOIN_KEY);
    if (join_key)
        set(t, "keep", name_of(t, column_of(t, join_key, JOIN_KEY)));
}

static void translate_predictions(const Translation *t, Selection label) {
    const bool *wants = t->request->wants;
    const json_t *given = eh_clarify_member(t->config->root, "predicted_label");
    if (!wants[POST_TRAINING] && !wants[MODEL_PERFORMANCE] && !(given && wants[BASIC_STATS]))
        return;

    size_t column = column_of(t, given, "predicted_label");
    set(t, "prediction", name_of(t, column));
    translate_predicted_classes(t, label, column);
    translate_flip_test(t);
}

/* Clarify reads files as pandas does: it merges no spellings, ? is a value, and so is na. */
static void translate_reading(const Translation *t) {
    static const char *const MISSING[] = {
        "NA",   "N/A",  "n/a",  "#N/A",     "#NA",    "<NA>",    "NaN",     "nan",     "-NaN",
        "-nan", "NULL", "null", "#N/A N/A", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN"};
    bool has_missing = t->options.reading->missing.count;
    for (size_t i = 0; !has_missing && i < EH_LENGTH(MISSING); i++)
        set(t, "missing", MISSING[i]);
    if (!t->options.reading->exact_values)
        set(t, "exact-values", "true");

    Strings headers = eh_clarify_list(t->config, t->config->root, "headers");
    for (size_t i = 0; i < headers.count; i++)
        eh_clarify_require(t->config, !strchr(headers.items[i], ','), "headers",
                           "names without commas; if the file has a header, remove the key");
    if (headers.count && !t->options.reading->columns)
        set(t, "columns", eh_join(t->arena, headers, ","));
}

static bool is_placeholder(const char *name) {
    if (!name || !eh_starts_with(eh_span(name), PLACEHOLDER))
        return false;
    const char *digits = name + strlen(PLACEHOLDER);
    return *digits && !digits[strspn(digits, "0123456789")];
}

/* Clarify calls the columns of a file without a header column_0, column_1 and so on. A config that
 * uses such a name for the label, where the file has none, says that the first row is data. */
static void name_placeholders(const Translation *t, const char *label) {
    Dataset *dataset = t->dataset;
    bool lacks_label = is_placeholder(label) && eh_dataset_find(dataset, label) == EH_NONE;
    if (!dataset->layout || t->options.reading->columns || !(dataset->headerless || lacks_label))
        return;

    Strings names = {0};
    for (size_t column = 0; column < dataset->names.count; column++)
        eh_strings_format(t->arena, &names, "%s%zu", PLACEHOLDER, column);
    set(t, "columns", eh_join(t->arena, names, ","));

    const Dataset *renamed = eh_dataset_of_names(t->arena, t->options.reading, names);
    dataset->names = renamed->names;
    dataset->index = renamed->index;
    dataset->headerless = false;
    dataset->waiting = NULL; /* so the first pass opens the file again, under these names */
}

ClarifyJob eh_translate_clarify(Arena *arena, const char *source, OptionSink options,
                                const eh_input *inputs, size_t count) {
    ClarifyConfig config = eh_load_clarify_config(arena, source);
    Translation t = {.arena = arena,
                     .options = options,
                     .config = &config,
                     .request = EH_NEW(arena, ClarifyRequest, 1)};
    eh_read_clarify_methods(&config, t.request);
    translate_reading(&t);

    const char *label_name = json_string_value(json_object_get(config.root, "label"));
    Strings sought = {0};
    if (label_name)
        eh_strings_add(arena, &sought, label_name);
    t.dataset = eh_dataset_open(arena, options.reading, inputs, count, sought, true);
    t.profiles = EH_NEW(arena, const ColumnProfile *, t.dataset->names.count);
    name_placeholders(&t, label_name);

    Selection label = translate_label(&t);
    const json_t *facets = json_object_get(config.root, "facet");
    eh_clarify_require(&config, json_array_size(facets) || t.request->wants[MODEL_PERFORMANCE],
                       "facet", "a list of at least one facet");
    for (size_t i = 0; i < json_array_size(facets); i++)
        translate_facet(&t, json_array_get(facets, i));

    const json_t *strata = eh_clarify_member(config.root, "group_variable");
    if (strata)
        set(&t, "strata", name_of(&t, column_of(&t, strata, "group_variable")));
    translate_predictions(&t, label);

    return (ClarifyJob){.dataset = t.dataset, .request = t.request};
}
