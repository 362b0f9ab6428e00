#include "policy/policy.h"

#include "base/json.h"
#include "base/unicode.h"
#include "base/words.h"
#include "policy/judge.h"

static const char BALANCE[] = "a balance threshold from Vetrò and colleagues";
static const char FOUR_FIFTHS[] = "the four-fifths screening convention";
static const char CONVENTION[] = "Evenhand's default limit";

#define AT_LEAST(limit) .min = (limit), .max = INFINITY
#define AT_MOST(limit) .min = -INFINITY, .max = (limit)
#define WITHIN(limit) .min = -(limit), .max = (limit)
#define WARNS_OF_IMBALANCE .only_warns = true, .on_single_columns = true, .why = BALANCE

static const struct {
    const char *measure;
    Rule rule;
} DEFAULT_RULES[] = {
    {"gini", {AT_LEAST(0.40), WARNS_OF_IMBALANCE}},
    {"shannon", {AT_LEAST(0.50), WARNS_OF_IMBALANCE}},
    {"simpson", {AT_LEAST(0.30), WARNS_OF_IMBALANCE}},
    {"imbalance_ratio", {AT_LEAST(0.15), WARNS_OF_IMBALANCE}},
    {"min_completeness",
     {AT_LEAST(1), .only_warns = true, .why = "every group should appear at least once"}},
    {"representation_ratio", {AT_LEAST(0.8), .why = CONVENTION}},
    {"impact_ratio", {AT_LEAST(0.8), .why = FOUR_FIFTHS}},
    {"adverse_ratio", {AT_MOST(2), .why = CONVENTION}},
    {"stratified_impact_ratio", {AT_LEAST(0.8), .why = FOUR_FIFTHS}},
    {"predicted_impact_ratio", {AT_LEAST(0.8), .why = FOUR_FIFTHS}},
    {"predicted_adverse_ratio", {AT_MOST(2), .why = CONVENTION}},
    {"predicted_stratified_impact_ratio", {AT_LEAST(0.8), .why = FOUR_FIFTHS}},
    {"rd", {WITHIN(0.1), .why = CONVENTION}},
    {"sd", {WITHIN(0.1), .why = CONVENTION}},
    {"mae_ratio", {AT_MOST(1.25), .why = CONVENTION}},
    {"error_skew", {WITHIN(0.25), .why = CONVENTION}},
};

static Policy default_policy(Arena *arena) {
    Policy policy = {.is_default = true, .inconclusive = INCONCLUSIVE};
    for (size_t i = 0; i < EH_LENGTH(DEFAULT_RULES); i++) {
        Rule rule = DEFAULT_RULES[i].rule;
        rule.measure = eh_measure_named(DEFAULT_RULES[i].measure);
        EH_APPEND(arena, policy.rules, policy.rule_count, rule);
    }
    return policy;
}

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
    return !text ? fallback : eh_same(text, "fail") ? FAIL : other;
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

static Rule read_rule(Place place, bool is_strict) {
    require(place, json_is_object(place.object), "rules", "a list of objects");
    eh_json_check_keys(place.arena, place.object,
                       "measure,min,max,facets,crosses,class,severity,strict,why,action,owner",
                       place.name);
    const char *id = read_text(place, "measure");
    require(place, id, "measure", "given");
    Rule rule = {eh_require_measure(place.arena, id, eh_format(place.arena, "%s: ", place.name))};
    rule.min = read_limit(place, "min", -INFINITY);
    rule.max = read_limit(place, "max", INFINITY);
    require(place, isfinite(rule.min) || isfinite(rule.max), "min", "given, or else \"max\"");
    require(place, rule.min <= rule.max, "min", "at most \"max\"");
    require(place,
            rule.measure->form != SHARE || (rule.min <= 1 && (rule.max <= 1 || isinf(rule.max))),
            rule.min > 1 ? "min" : "max", "a share from 0 to 1, not a percentage");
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
        eh_strings_add(place.arena, &policy->context_values,
                       read_text((Place){place.arena, context, place.name}, key));
    }
}

Policy eh_read_policy(Arena *arena, const char *source) {
    if (!source)
        return default_policy(arena);
    Place place = {arena, eh_json_load(arena, source, "the policy"),
                   eh_json_name(source, "the policy")};
    eh_json_check_keys(arena, place.object, "context,rules,inconclusive,strict", place.name);
    Policy policy = {.name = place.name,
                     .inconclusive = read_status(place, "inconclusive", PASS, INCONCLUSIVE)};
    const json_t *rules = json_object_get(place.object, "rules");
    require(place, json_array_size(rules), "rules", "a list of at least one rule");
    read_context(place, &policy);
    for (size_t i = 0; i < json_array_size(rules); i++) {
        Place inner = {arena, json_array_get(rules, i),
                       eh_format(arena, "%s, rule %zu", place.name, i + 1)};
        EH_APPEND(arena, policy.rules, policy.rule_count,
                  read_rule(inner, read_switch(place, "strict", false)));
    }
    return policy;
}

static unsigned unmet_needs(const Rule *rule, const Audit *audit) {
    unsigned needs = rule->measure->needs;
    if (rule->class_name)
        needs = (needs & ~(unsigned)NEEDS_POSITIVE) | NEEDS_CLASSES;
    return needs & ~audit->has;
}

static void bind_facets(Arena *arena, Rule *rule, const Audit *audit, const char *where) {
    const Design *design = audit->cube->design;
    Strings names = {0}, keys = {0}, given = rule->facets;
    for (size_t d = 0; d < design->facet_count; d++) {
        eh_strings_add(arena, &names, design->dimensions[d].name);
        eh_strings_add(arena, &keys, eh_fold(arena, design->dimensions[d].name));
    }
    rule->facets = (Strings){0};
    for (size_t i = 0; i < given.count; i++) {
        size_t d = eh_strings_find(keys, eh_fold(arena, given.items[i]));
        if (d >= names.count)
            eh_fail(EH_ERROR_USAGE, "%s: %s is not a facet of this audit; %s", where,
                    eh_say_value(arena, given.items[i]),
                    eh_say_choices(arena, given.items[i], names, "facets"));
        eh_strings_add(arena, &rule->facets, names.items[d]);
    }
}

static void bind_class(Arena *arena, Rule *rule, const Audit *audit, const char *where) {
    const Measure *measure = rule->measure;
    if (!(measure->scopes & OF_CLASS) ||
        (measure->needs & NEEDS_PREDICTION && !audit->cube->design->shares_classes))
        eh_fail(EH_ERROR_USAGE, "%s: %s is not measured per class here; remove \"class\"", where,
                measure->id);
    uint32_t id = eh_variable_find(eh_variable_of(audit->cube, LABEL), rule->class_name);
    if (id == EH_NONE)
        eh_fail(EH_ERROR_USAGE, "%s: the label has no class %s; %s", where,
                eh_say_value(arena, rule->class_name),
                eh_say_choices(arena, rule->class_name, audit->classes, "classes"));
    rule->class_index = id;
}

Policy eh_bind_policy(Arena *arena, Policy bound, const Assessment *assessment) {
    const Audit *audit = assessment->audit;
    Policy *policy = &bound;
    Rule *given = policy->rules;
    size_t count = policy->rule_count;
    policy->rules = EH_NEW(arena, Rule, count);
    policy->rule_count = 0;
    for (size_t i = 0; i < count; i++) {
        Rule rule = given[i];
        unsigned unmet = unmet_needs(&rule, audit);
        rule.class_index = EH_NO_CLASS;
        if (!policy->is_default) {
            const char *where = eh_format(arena, "%s, rule %zu", policy->name, i + 1);
            if (unmet)
                eh_fail(EH_ERROR_USAGE, "%s: %s needs %s%s", where, rule.measure->id,
                        eh_say_needs(arena, unmet),
                        eh_same(rule.measure->id, "dppl") ? "; for the gap in the labels, use dpl"
                                                          : "");
            bind_facets(arena, &rule, audit, where);
            if (rule.class_name)
                bind_class(arena, &rule, audit, where);
        }
        if (!unmet)
            policy->rules[policy->rule_count++] = rule;
    }
    return bound;
}
