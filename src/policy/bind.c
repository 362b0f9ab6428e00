/* Fitting a policy's rules to one audit. */
#include "policy/judge.h"

#include "base/unicode.h"
#include "base/words.h"

static unsigned unmet_needs(const Rule *rule, unsigned has) {
    unsigned needs = rule->measure->needs;
    if (rule->class_name) /* which stands in for the named value */
        needs = (needs & ~(unsigned)NEEDS_POSITIVE) | NEEDS_CLASSES;
    return needs & ~has;
}

static void require_needs(Arena *arena, const Rule *rule, unsigned has, const char *where) {
    unsigned unmet = unmet_needs(rule, has);
    if (!unmet)
        return;

    /* Some texts call the gap in the labels DPPL too. */
    const char *hint =
        eh_same(rule->measure->id, "dppl") ? "; for the gap in the labels, use dpl" : "";
    if (unmet == NEEDS_PREDICTION && has & NEEDS_SCORE)
        hint = "; a score becomes one with --prediction-cut";
    eh_fail(EH_ERROR_USAGE, "%s: %s needs %s%s", where, rule->measure->id,
            eh_say_needs(arena, unmet), hint);
}

/* The rule's facets, as the data spells them. */
static Strings bind_facets(Arena *arena, Strings given, const Assessment *assessment,
                           const char *where) {
    Strings names = {0};
    Strings keys = {0};
    for (size_t f = 0; f < assessment->column_count; f++) {
        const char *name = assessment->audit->facets[f].columns.items[0];
        eh_strings_add(arena, &names, name);
        eh_strings_add(arena, &keys, eh_fold(arena, name));
    }

    Strings bound = {0};
    for (size_t i = 0; i < given.count; i++) {
        size_t at = eh_strings_find(names, given.items[i]);
        if (at == names.count)
            at = eh_strings_find(keys, eh_fold(arena, given.items[i]));
        if (at >= names.count)
            eh_fail(EH_ERROR_USAGE, "%s: %s is not a facet of this audit; %s", where,
                    eh_say_value(arena, given.items[i]),
                    eh_say_choices(arena, given.items[i], names, "facets"));
        eh_strings_add(arena, &bound, names.items[at]);
    }
    return bound;
}

static size_t bind_class(Arena *arena, const Rule *rule, const Assessment *assessment,
                         const char *where) {
    const Measure *measure = rule->measure;
    const Cube *cube = assessment->cube;
    bool lacks_predicted_classes =
        measure->needs & NEEDS_PREDICTION && !cube->design->shares_classes;
    if (!(measure->scopes & OF_CLASS) || lacks_predicted_classes)
        eh_fail(EH_ERROR_USAGE, "%s: %s is not measured per class here; remove \"class\"", where,
                measure->id);

    uint32_t id = eh_variable_find(eh_variable_of(cube, LABEL), rule->class_name);
    if (id == EH_NONE)
        eh_fail(EH_ERROR_USAGE, "%s: the label has no class %s; %s", where,
                eh_say_value(arena, rule->class_name),
                eh_say_choices(arena, rule->class_name, assessment->audit->classes, "classes"));
    return id;
}

static bool is_about_models(const Rule *rule) {
    unsigned of_data =
        NEEDS_CLASSES | NEEDS_POSITIVE | NEEDS_STRATA | NEEDS_POPULATION | NEEDS_REGRESSION;
    return rule->measure->needs & ~of_data;
}

Policy eh_bind_policy(Arena *arena, Policy given, const Assessment *assessment, Part part,
                      size_t *own_count) {
    const Audit *audit = assessment->audit;
    bool is_rival = part.model_count && !audit->rivals;
    unsigned met = audit->has | part.met_by_any;
    Policy bound = given;
    bound.rules = EH_NEW(arena, Rule, given.rule_count);
    bound.rule_count = 0;
    Policy delegated = {0};

    for (size_t i = 0; i < given.rule_count; i++) {
        Rule rule = given.rules[i];
        if (given.is_default && unmet_needs(&rule, met))
            continue;

        const char *where = eh_format(arena, "%s, rule %zu", given.name, i + 1);
        require_needs(arena, &rule, met, where);
        rule.facets = bind_facets(arena, rule.facets, assessment, where);
        if (audit->rivals && is_about_models(&rule)) {
            EH_APPEND(arena, delegated.rules, delegated.rule_count, rule);
        } else if (!is_rival || (is_about_models(&rule) && !unmet_needs(&rule, audit->has))) {
            if (rule.class_name)
                rule.class_index = bind_class(arena, &rule, assessment, where);
            bound.rules[bound.rule_count++] = rule;
        }
    }

    *own_count = bound.rule_count;
    for (size_t i = 0; i < delegated.rule_count; i++)
        bound.rules[bound.rule_count++] = delegated.rules[i];
    return bound;
}
