/* A user's policy, or the default one. */
#include "policy/policy.h"

#include "report/loader.h"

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
        rule.class_index = EH_NO_CLASS;
        EH_APPEND(arena, policy.rules, policy.rule_count, rule);
    }
    return policy;
}

Policy eh_read_policy(Arena *arena, const char *source) {
    if (!source)
        return default_policy(arena);
    return eh_policy_from_json(arena, eh_json_load(arena, source, "the policy"),
                               eh_json_name(source, "the policy"), false);
}
