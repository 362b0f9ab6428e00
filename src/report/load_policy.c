/* Reading a policy from JSON: from its own file, or from a saved report. */
#include "report/loader.h"

#include "base/words.h"

/* One object of the policy file. */
typedef struct Place {
    Arena *arena;
    json_t *object;
    const char *name;
} Place;

static void require(Place place, bool condition, const char *key, const char *expected) {
    if (!condition)
        eh_fail(EH_ERROR_INPUT, "%s: \"%s\" must be %s", place.name, key, expected);
}

static const char *read_text(Place place, const char *key) {
    const json_t *value = json_object_get(place.object, key);
    const char *text = eh_json_scalar(place.arena, value);
    require(place, text || !value, key, "text");
    return text;
}

static double read_limit(Place place, const char *key, double fallback) {
    const json_t *value = json_object_get(place.object, key);
    require(place, !value || json_is_number(value), key, "a number, without quotes");
    return value ? json_number_value(value) : fallback;
}

static bool read_switch(Place place, const char *key, bool fallback) {
    const json_t *value = json_object_get(place.object, key);
    require(place, !value || json_is_boolean(value), key, "true or false");
    return value ? json_is_true(value) : fallback;
}

/* A key that is either "fail" or the name of one other status. */
static Status read_status(Place place, const char *key, Status other, Status fallback) {
    const char *text = read_text(place, key);
    require(place, !text || eh_same(text, "fail") || eh_same(text, eh_status_name(other)), key,
            eh_format(place.arena, "\"fail\" or \"%s\"", eh_status_name(other)));
    if (!text)
        return fallback;
    return eh_same(text, "fail") ? FAIL : other;
}

static Strings read_facets(Place place) {
    const json_t *list = json_object_get(place.object, "facets");
    require(place, !list || json_array_size(list), "facets", "a list of column names");
    Strings facets = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        require(place, json_is_string(json_array_get(list, i)), "facets", "a list of column names");
        eh_strings_add(place.arena, &facets, eh_json_scalar(place.arena, json_array_get(list, i)));
    }
    return facets;
}

static void read_limits(Place place, Rule *rule) {
    rule->min = read_limit(place, "min", -INFINITY);
    rule->max = read_limit(place, "max", INFINITY);
    require(place, isfinite(rule->min) || isfinite(rule->max), "min", "given, or else \"max\"");
    require(place, rule->min <= rule->max, "min", "at most \"max\"");
    if (rule->measure->form != SHARE)
        return;

    static const char A_SHARE[] = "a share from 0 to 1, not a percentage";
    require(place, rule->min <= 1, "min", A_SHARE);
    require(place, rule->max <= 1 || isinf(rule->max), "max", A_SHARE);
}

static Rule read_rule(Place place, bool is_strict) {
    require(place, json_is_object(place.object), "rules", "a list of objects");
    eh_json_check_keys(place.arena, place.object,
                       "measure,min,max,facets,crosses,class,severity,strict,why,action,owner",
                       place.name);
    const char *id = read_text(place, "measure");
    require(place, id, "measure", "given");

    Rule rule = {
        .measure = eh_require_measure(place.arena, id, eh_format(place.arena, "%s: ", place.name)),
        .class_index = EH_NO_CLASS};
    read_limits(place, &rule);
    rule.only_warns = read_status(place, "severity", WARN, FAIL) == WARN;
    rule.is_strict = read_switch(place, "strict", is_strict);
    rule.on_single_columns = !read_switch(place, "crosses", true);
    rule.facets = read_facets(place);
    rule.class_name = read_text(place, "class");
    rule.why = read_text(place, "why");
    rule.action = read_text(place, "action");
    rule.owner = read_text(place, "owner");
    return rule;
}

static void read_context(Place place, Policy *policy) {
    json_t *context = json_object_get(place.object, "context");
    require(place, !context || json_is_object(context), "context", "an object of texts");
    for (void *at = json_object_iter(context); at; at = json_object_iter_next(context, at)) {
        const char *key = json_object_iter_key(at);
        eh_strings_add(place.arena, &policy->context_keys, eh_copy(place.arena, key));
        eh_strings_add(
            place.arena, &policy->context_values,
            read_text((Place){.arena = place.arena, .object = context, .name = place.name}, key));
    }
}

Policy eh_policy_from_json(Arena *arena, json_t *object, const char *name, bool may_be_empty) {
    Place place = {.arena = arena, .object = object, .name = name};
    eh_json_check_keys(arena, object, "context,rules,inconclusive,strict", name);
    Policy policy = {.name = name,
                     .inconclusive = read_status(place, "inconclusive", PASS, INCONCLUSIVE)};
    read_context(place, &policy);

    const json_t *rules = json_object_get(object, "rules");
    bool has_rules = json_array_size(rules) || (may_be_empty && json_is_array(rules));
    require(place, has_rules, "rules", "a list of at least one rule");
    bool is_strict = read_switch(place, "strict", false);
    for (size_t i = 0; i < json_array_size(rules); i++) {
        Place inner = {.arena = arena,
                       .object = json_array_get(rules, i),
                       .name = eh_format(arena, "%s, rule %zu", name, i + 1)};
        Rule rule = read_rule(inner, is_strict);
        EH_APPEND(arena, policy.rules, policy.rule_count, rule);
    }
    return policy;
}
