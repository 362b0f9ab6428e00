/* A SageMaker Clarify analysis_config.json, as our options. */
#include "run/run.h"

#include "base/json.h"
#include "base/words.h"
#include "render/render.h"

static const double CONTINUOUS_SHARE = 0.05; /* of distinct values, from which integers are so */

typedef struct Translation {
    Arena *arena;
    Settings *settings;
    json_t *root;
    const char *name;
    ClarifyRequest *request;
    Dataset *dataset;
    const Profile *profile; /* made when first needed */
} Translation;

static void set(const Translation *t, const char *option, const char *value) {
    eh_settings_add(t->arena, t->settings, option, value);
}

static void require(const Translation *t, bool condition, const char *key, const char *expected) {
    if (!condition)
        eh_fail(EH_ERROR_INPUT, "%s: \"%s\" must be %s", t->name, key, expected);
}

static void refuse_unsupported(const Translation *t) {
    static const char JOIN[] = "join that file to the data first",
                      EXPLAINS[] = "Evenhand measures bias, and does not explain models";
    static const char *const UNSUPPORTED[][2] = {
        {"predictor", "Evenhand calls no model endpoint; add the predictions as a column and name "
                      "it in \"predicted_label\""},
        {"shap", EXPLAINS},
        {"pdp", EXPLAINS},
        {"asymmetric_shapley_value", EXPLAINS},
        {"facet_dataset_uri", JOIN},
        {"predicted_label_dataset_uri", JOIN},
        {"probability", "name the column of scores in \"predicted_label\""},
        {"features", "give the features as columns"},
        {"time_series_data_config", EXPLAINS}};
    json_t *methods = json_object_get(t->root, "methods");
    for (size_t i = 0; i < EH_LENGTH(UNSUPPORTED); i++)
        if (json_object_get(t->root, UNSUPPORTED[i][0]) ||
            json_object_get(methods, UNSUPPORTED[i][0]))
            eh_fail(EH_ERROR_USAGE, "%s: \"%s\" is not supported: %s", t->name, UNSUPPORTED[i][0],
                    UNSUPPORTED[i][1]);
    eh_json_check_keys(t->arena, t->root,
                       "version,dataset_type,dataset_uri,headers,label,label_headers,label_values_"
                       "or_threshold,facet,"
                       "group_variable,predicted_label,probability_threshold,excluded_columns,"
                       "joinsource_name_or_index,methods",
                       t->name);
    require(t, json_is_object(methods), "methods",
            "an object, such as {\"pre_training_bias\": {\"methods\": \"all\"}}");
    eh_json_check_keys(t->arena, methods,
                       "pre_training_bias,post_training_bias,basic_stats,model_performance,report",
                       t->name);
}

static Strings read_list(const Translation *t, const json_t *list, const char *key) {
    require(t, !list || json_is_array(list), key, "a list");
    Strings items = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        eh_strings_add(t->arena, &items, eh_json_scalar(t->arena, json_array_get(list, i)));
        require(t, items.items[i], key, "a list of texts or numbers");
    }
    return items;
}

static void read_methods(const Translation *t) {
    static const char *const KEYS[] = {"pre_training_bias", "post_training_bias", "basic_stats",
                                       "model_performance"};
    bool any = false;
    for (int part = 0; part < CLARIFY_PARTS; part++) {
        const json_t *entry = json_object_get(json_object_get(t->root, "methods"), KEYS[part]);
        const json_t *methods = json_object_get(entry, "methods");
        any |= t->request->wants[part] = entry != NULL;
        Strings names = {0}, known = eh_clarify_methods(t->arena, (ClarifyPart)part);
        if (!json_is_string(methods) || !eh_same(json_string_value(methods), "all"))
            names = read_list(t, methods, "methods");
        names.count = names.count == 1 && eh_same(names.items[0], "all") ? 0 : names.count;
        for (size_t i = 0; i < names.count; i++)
            if (eh_strings_find(known, names.items[i]) == known.count)
                eh_fail(EH_ERROR_USAGE, "%s: %s has no method %s; the methods are %s", t->name,
                        KEYS[part], eh_say_value(t->arena, names.items[i]),
                        eh_say_list(t->arena, known, known.count));
        t->request->methods[part] = names;
    }
    require(t, any, "methods", "given pre_training_bias or post_training_bias");
}

/* A column by name or by position from 0. */
static const char *column_of(const Translation *t, const json_t *value, const char *key) {
    Strings names = t->dataset->names;
    if (json_is_string(value))
        return names.items[eh_dataset_column(t->dataset, "config", json_string_value(value))];
    require(t,
            json_is_integer(value) && json_integer_value(value) >= 0 &&
                (size_t)json_integer_value(value) < names.count,
            key, "a column's name, or its position from 0");
    return names.items[json_integer_value(value)];
}

static const char *print_bound(Arena *arena, double number, bool as_float) {
    char text[EH_NUMBER_SIZE];
    eh_print_shortest(text, number);
    return eh_format(arena, "%s%s", text, as_float && !strpbrk(text, ".e") ? ".0" : "");
}

/* Clarify reads one number on a continuous column as an exclusive lower bound. Returns the interval
 * as it prints it, or NULL if the values are literals. The column's maximum is a literal too, where
 * Clarify would match no row and report no bias. */
static const char *as_threshold(Translation *t, const char *name, const json_t *list,
                                Strings values) {
    double bound =
        values.count == 1 ? eh_parse_number(eh_span(values.items[0]), EH_PLAIN_NUMBERS) : NAN;
    if (!isfinite(bound))
        return NULL;
    t->profile = t->profile ? t->profile : eh_profile(t->arena, t->dataset, true);
    for (const ColumnProfile *column = t->profile->columns;
         column < t->profile->columns + t->profile->count; column++) {
        if (column->name != name || !eh_is_all_numbers(column) || bound == column->summary.most ||
            (!column->writing.has_point &&
             column->distinct < CONTINUOUS_SHARE * column->summary.numbers))
            continue;
        bool as_float = column->writing.has_point || !json_is_integer(json_array_get(list, 0));
        return eh_format(t->arena, "(%s, %s]", print_bound(t->arena, bound, as_float),
                         print_bound(t->arena, column->summary.most, as_float));
    }
    return NULL;
}

static void translate_label(Translation *t) {
    static const char KEY[] = "label_values_or_threshold";
    const char *label = column_of(t, json_object_get(t->root, "label"), "label");
    const json_t *list = json_object_get(t->root, KEY);
    Strings values = read_list(t, list, KEY);
    require(t, values.count, KEY, "a list of at least one value");
    const char *interval = as_threshold(t, label, list, values);
    t->request->label_rule = interval ? interval : eh_join(t->arena, values, ",");
    set(t, "label", label);
    if (interval)
        set(t, "label-cut", eh_format(t->arena, ">%s", values.items[0]));
    for (size_t i = 0; !interval && i < values.count; i++)
        set(t, "positive", values.items[i]);
    if (!t->request->wants[MODEL_PERFORMANCE] || t->request->wants[PRE_TRAINING])
        set(t, "collapse-label", "true");
}

static void translate_facet(Translation *t, json_t *facet) {
    require(t, json_is_object(facet), "facet", "a list of objects");
    eh_json_check_keys(t->arena, facet, "name_or_index,value_or_threshold", t->name);
    const char *name = column_of(t, json_object_get(facet, "name_or_index"), "name_or_index");
    const json_t *list = json_object_get(facet, "value_or_threshold");
    Strings values = read_list(t, list, "value_or_threshold");
    const char *interval = as_threshold(t, name, list, values);
    eh_strings_add(t->arena, &t->request->facet_rules,
                   interval ? interval : eh_join(t->arena, values, ","));
    set(t, "facet", name);
    const char *first =
        values.count ? eh_format(t->arena, "%s=%s%s", name, interval ? ">" : "", values.items[0])
                     : NULL;
    if (interval)
        set(t, "bands", first);
    for (size_t i = 0; values.count > 1 && i < values.count; i++)
        set(t, "pool", eh_format(t->arena, "%s=%s", name, values.items[i]));
    if (first)
        set(t, "focus", first);
}

static void translate_predictions(const Translation *t) {
    const ClarifyRequest *request = t->request;
    const json_t *column = json_object_get(t->root, "predicted_label"),
                 *threshold = json_object_get(t->root, "probability_threshold");
    bool needed = request->wants[POST_TRAINING] || request->wants[MODEL_PERFORMANCE];
    if (!needed && !(column && request->wants[BASIC_STATS]))
        return;
    set(t, "prediction", column_of(t, column, "predicted_label"));
    require(t, !threshold || json_is_number(threshold), "probability_threshold", "a number");
    if (threshold)
        set(t, "prediction-cut", eh_format(t->arena, ">%s", eh_json_scalar(t->arena, threshold)));
    Strings methods = request->methods[POST_TRAINING];
    if (request->wants[POST_TRAINING] &&
        (!methods.count || eh_strings_find(methods, "FT") < methods.count))
        set(t, "clarify-flip-test", "true");
    const json_t *excluded = json_object_get(t->root, "excluded_columns"),
                 *key = json_object_get(t->root, "joinsource_name_or_index");
    for (size_t i = 0; i < json_array_size(excluded) + (key != NULL); i++)
        set(t, "keep",
            column_of(t, i < json_array_size(excluded) ? json_array_get(excluded, i) : key,
                      "excluded_columns"));
}

/* Clarify reads files as pandas does: it merges no spellings, and ? is a value. */
static void translate_reading(const Translation *t) {
    static const char *const MISSING[] = {"NA", "N/A", "#N/A", "NaN", "null"};
    Strings headers = read_list(t, json_object_get(t->root, "headers"), "headers");
    bool has_missing = t->settings->missing.count;
    if (headers.count && !t->settings->columns)
        set(t, "columns", eh_join(t->arena, headers, ","));
    for (size_t i = 0; !has_missing && i < EH_LENGTH(MISSING); i++)
        set(t, "missing", MISSING[i]);
    if (!t->settings->exact_values)
        set(t, "exact-values", "true");
}

Dataset *eh_open_as_clarify(Arena *arena, Settings *settings, const eh_input *inputs,
                            size_t count) {
    static const char WHAT[] = "the Clarify config";
    if (settings->facets.count || settings->label || settings->prediction || settings->strata.count)
        eh_fail(EH_ERROR_USAGE, "a Clarify config names the facets, label, strata and prediction "
                                "itself; leave those options out");
    Translation t = {arena, settings, eh_json_load(arena, settings->clarify, WHAT),
                     eh_json_name(settings->clarify, WHAT), EH_NEW(arena, ClarifyRequest, 1)};
    refuse_unsupported(&t);
    read_methods(&t);
    translate_reading(&t);
    const char *label = json_string_value(json_object_get(t.root, "label"));
    t.dataset = eh_dataset_open(arena, settings, inputs, count,
                                label ? eh_split(arena, label, '\n') : (Strings){0}, true);
    translate_label(&t);
    const json_t *facets = json_object_get(t.root, "facet"),
                 *strata = json_object_get(t.root, "group_variable");
    require(&t, json_array_size(facets) || t.request->wants[MODEL_PERFORMANCE], "facet",
            "a list of at least one facet");
    for (size_t i = 0; i < json_array_size(facets); i++)
        translate_facet(&t, json_array_get(facets, i));
    if (strata)
        set(&t, "strata", column_of(&t, strata, "group_variable"));
    translate_predictions(&t);
    settings->clarify_request = t.request;
    eh_settings_check(settings);
    return t.dataset;
}
