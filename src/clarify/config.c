/* The keys are those of "Analysis Configuration Files" in the SageMaker developer guide, and of the
 * schema in the SageMaker Python SDK. */
#include "clarify/config.h"

#include "base/words.h"
#include "clarify/output.h"

static const char KNOWN_KEYS[] =
    "version,dataset_type,dataset_uri,headers,label,label_headers,label_values_or_threshold,facet,"
    "group_variable,predicted_label,probability_threshold,excluded_columns,"
    "joinsource_name_or_index,predictor,methods";
static const char KNOWN_METHODS[] =
    "pre_training_bias,post_training_bias,basic_stats,model_performance,report";

static const char JOIN[] = "join that file to the data, and remove the key";
static const char EXPLAINS[] =
    "Evenhand measures bias, and does not explain models; remove the key";

static const struct {
    const char *key;
    const char *advice;
} UNSUPPORTED[] = {
    {.key = "shap", .advice = EXPLAINS},
    {.key = "pdp", .advice = EXPLAINS},
    {.key = "asymmetric_shapley_value", .advice = EXPLAINS},
    {.key = "time_series_data_config", .advice = EXPLAINS},
    {.key = "facet_dataset_uri", .advice = JOIN},
    {.key = "facet_headers", .advice = JOIN},
    {.key = "predicted_label_dataset_uri", .advice = JOIN},
    {.key = "predicted_label_headers", .advice = JOIN},
    {.key = "probability", .advice = "name the column of scores in \"predicted_label\""},
    {.key = "features", .advice = "give the features as columns, and remove the key"},
    {.key = "segment_config",
     .advice = "remove the key to measure the whole dataset, and give one segment's rows as the "
               "data to measure that segment"},
};

json_t *eh_clarify_member(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

void eh_clarify_require(const ClarifyConfig *config, bool condition, const char *key,
                        const char *expected) {
    if (!condition)
        eh_fail(EH_ERROR_INPUT, "%s: \"%s\" must be %s", config->name, key, expected);
}

_Noreturn static void refuse(const ClarifyConfig *config, const char *key, const char *advice) {
    eh_fail(EH_ERROR_USAGE, "%s: \"%s\" is not supported: %s", config->name, key, advice);
}

static void refuse_unsupported(const ClarifyConfig *config) {
    const json_t *root = config->root;
    const json_t *methods = json_object_get(root, "methods");
    for (size_t i = 0; i < EH_LENGTH(UNSUPPORTED); i++)
        if (json_object_get(root, UNSUPPORTED[i].key) ||
            json_object_get(methods, UNSUPPORTED[i].key))
            refuse(config, UNSUPPORTED[i].key, UNSUPPORTED[i].advice);

    /* Clarify calls the model only for predictions that the data lacks. */
    if (eh_clarify_member(root, "predictor") && !eh_clarify_member(root, "predicted_label"))
        refuse(config, "predictor",
               "Evenhand calls no model endpoint; add the predictions as a column and name it in "
               "\"predicted_label\"");

    const char *type = json_string_value(json_object_get(root, "dataset_type"));
    eh_clarify_require(config, !type || !eh_matches(eh_span(type), "application/x-image"),
                       "dataset_type", "that of a table, not of images");

    Strings version = eh_clarify_list(config, root, "version");
    bool is_first =
        !version.count || eh_parse_number(eh_span(version.items[0]), EH_PLAIN_NUMBERS) == 1;
    eh_clarify_require(config, is_first, "version", "\"1.0\"");
}

ClarifyConfig eh_load_clarify_config(Arena *arena, const char *source) {
    static const char WHAT[] = "the Clarify config";
    ClarifyConfig config = {.arena = arena,
                            .root = eh_json_load(arena, source, WHAT),
                            .name = eh_json_name(source, WHAT)};
    refuse_unsupported(&config);
    eh_json_check_keys(arena, config.root, KNOWN_KEYS, config.name);

    json_t *methods = json_object_get(config.root, "methods");
    eh_clarify_require(&config, json_is_object(methods), "methods",
                       "an object, such as {\"pre_training_bias\": {\"methods\": \"all\"}}");
    eh_json_check_keys(arena, methods, KNOWN_METHODS, config.name);
    return config;
}

Strings eh_clarify_list(const ClarifyConfig *config, const json_t *object, const char *key) {
    const json_t *list = eh_clarify_member(object, key);
    Strings items = {0};
    if (!list)
        return items;

    size_t count = json_is_array(list) ? json_array_size(list) : 1;
    for (size_t i = 0; i < count; i++) {
        const json_t *value = json_is_array(list) ? json_array_get(list, i) : list;
        const char *text = eh_json_scalar(config->arena, value);
        eh_clarify_require(config, text, key, "a list of texts or numbers");
        eh_strings_add(config->arena, &items, text);
    }
    return items;
}

void eh_read_clarify_methods(const ClarifyConfig *config, ClarifyRequest *request) {
    static const char *const KEYS[CLARIFY_PARTS] = {[PRE_TRAINING] = "pre_training_bias",
                                                    [POST_TRAINING] = "post_training_bias",
                                                    [BASIC_STATS] = "basic_stats",
                                                    [MODEL_PERFORMANCE] = "model_performance"};
    Arena *arena = config->arena;
    bool wants_any = false;
    for (int part = 0; part < CLARIFY_PARTS; part++) {
        json_t *entry = eh_clarify_member(json_object_get(config->root, "methods"), KEYS[part]);
        if (!entry)
            continue;
        eh_clarify_require(config, json_is_object(entry), KEYS[part],
                           "an object, such as {\"methods\": \"all\"}");
        eh_json_check_keys(arena, entry, "methods", config->name);
        request->wants[part] = true;
        wants_any = true;

        Strings names = eh_clarify_list(config, entry, "methods");
        if (names.count == 1 && eh_same(names.items[0], "all"))
            continue;
        Strings known = eh_clarify_methods(arena, (ClarifyPart)part);
        for (size_t i = 0; i < names.count; i++)
            if (eh_strings_find(known, names.items[i]) == known.count)
                eh_fail(EH_ERROR_USAGE, "%s: %s has no method %s; the methods are %s", config->name,
                        KEYS[part], eh_say_value(arena, names.items[i]),
                        eh_say_list(arena, known, known.count));
        request->methods[part] = names;
    }
    eh_clarify_require(config, wants_any, "methods",
                       "given pre_training_bias or post_training_bias");
}
