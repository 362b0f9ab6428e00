/* What a verdict must be read with: what it took to be favourable, what it is about, and whom it
 * could not protect. */
#include "policy/judge.h"

#include "cube/favourable.h"

enum { MOST_NAMED = 100 };
static const double HALF = 0.5;

static bool judges_outcomes(const Rule *rule) {
    return eh_rows_needed(rule->measure) != ALL_ROWS || rule->measure->needs & NEEDS_SCORE;
}

bool eh_can_fail(const Audit *audit) {
    if (audit->rivals)
        return true; /* a model that no rule can fail says so itself */
    /* The default policy does not pass labels or predictions on their groups' sizes alone. */
    bool has_outcomes = audit->label || audit->score || eh_audit_has(audit, NEEDS_PREDICTION);
    bool needs_outcomes = audit->policy.is_default && has_outcomes;

    for (size_t i = 0; i < audit->policy.rule_count; i++) {
        const Rule *rule = &audit->policy.rules[i];
        if (rule->only_warns || (needs_outcomes && !judges_outcomes(rule)))
            continue;
        if (eh_rule_covers(audit, rule, &audit->whole))
            return true;
        for (size_t f = 0; f < audit->facet_count; f++)
            if (eh_rule_covers(audit, rule, &audit->facets[f]))
                return true;
    }
    return false;
}

static void say_what_is_favourable(Arena *arena, const Assessment *assessment) {
    Audit *audit = assessment->audit;
    const Variable *variable = eh_variable_of(assessment->cube, audit->label ? LABEL : PREDICTION);
    Strings values = {0};
    for (uint32_t id = 0; id < variable->count; id++)
        if (eh_category_outcome(variable, id) == FAVOURABLE)
            eh_strings_add(assessment->scratch, &values, variable->categories[id].name);

    if (values.count)
        EH_REMARK(
            arena, &audit->caveats,
            .kind = variable->dimension->cut.edge_count ? "favourable_side" : "favourable",
            .facts = {EH_TEXT("column", variable->dimension->name), EH_LIST("classes", values)});
}

static bool has_gate(const Policy *policy, Decider decider) {
    for (size_t i = 0; i < policy->rule_count; i++) {
        const Rule *rule = &policy->rules[i];
        if (!rule->only_warns && judges_outcomes(rule) && eh_decider(rule->measure) == decider)
            return true;
    }
    return false;
}

/* The worst status of the rules on the labels, or on the model. A doubt may bear on either. */
static Status worst_status(const Audit *audit, Decider decider) {
    Status worst = PASS;
    for (size_t i = 0; i < audit->finding_count; i++) {
        const Finding *finding = &audit->findings[i];
        bool is_own =
            judges_outcomes(finding->rule) && eh_decider(finding->rule->measure) == decider;
        if (is_own || finding->kind == DOUBT)
            worst = EH_MAX(worst, finding->status);
    }
    return worst;
}

static void say_what_fails(Arena *arena, Audit *audit) {
    if (!has_gate(&audit->policy, BY_LABEL) || !has_gate(&audit->policy, BY_MODEL))
        return;

    Status labels = worst_status(audit, BY_LABEL);
    Status model = worst_status(audit, BY_MODEL);
    if (labels == FAIL && model <= WARN)
        EH_REMARK(arena, &audit->caveats, .kind = "only_labels_fail");
    if (model == FAIL && labels <= WARN)
        EH_REMARK(arena, &audit->caveats, .kind = "only_model_fails");
}

/* Rules on the predictions judge a score only if they were cut from it. */
static void say_if_score_is_unjudged(Arena *arena, Audit *audit) {
    unsigned needs = isnan(audit->score_cut) ? NEEDS_SCORE : NEEDS_SCORE | NEEDS_PREDICTION;
    if (!audit->score || eh_first_gate(&audit->policy, needs))
        return;

    bool could_be_cut = audit->policy.is_default && !eh_audit_has(audit, NEEDS_PREDICTION);
    EH_REMARK(arena, &audit->caveats, .kind = could_be_cut ? "score_not_cut" : "score_not_judged",
              .facts = {EH_TEXT("column", audit->score)});
}

/* Whether the group's 95% interval leaves room for half the rest's favourable rate, or for twice
 * their error. */
static bool is_unprotected(const Rule *rule, const FacetSums *facet, const GroupSums *group) {
    const Measure *measure = rule->measure;
    if (group == facet->reference)
        return false;
    if (measure->topic == REGRESSION) {
        Value ratio = eh_group_value(facet->facet, group->group, measure->id);
        return ratio.value != 0 && !(ratio.high < 1 / HALF);
    }

    Counts own = eh_counts_for(&group->own, rule->class_index);
    Counts rest = eh_counts_for(group->known_rest, rule->class_index);
    return !(eh_ratio_score(eh_proportion(&own, measure->rate), eh_proportion(&rest, measure->rate),
                            HALF) > EH_Z95);
}

static bool protects(const Rule *rule, bool of_errors) {
    if (rule->only_warns)
        return false;
    if (of_errors)
        return rule->measure->topic == REGRESSION && rule->measure->form == RATIO;
    return rule->measure->yardstick == BEST_GROUP;
}

static void say_who_is_unprotected(Arena *arena, const Assessment *assessment) {
    Audit *audit = assessment->audit;
    bool of_errors = eh_audit_has(audit, NEEDS_REGRESSION);
    Remarks named = {0};
    double count = 0;
    for (size_t f = 0; f < assessment->column_count; f++) {
        const FacetSums *facet = &assessment->facets[f];
        for (size_t g = 0; g < facet->group_count; g++) {
            bool is_at_risk = false;
            for (size_t i = 0; i < audit->policy.rule_count; i++) {
                const Rule *rule = &audit->policy.rules[i];
                is_at_risk |= protects(rule, of_errors) &&
                              eh_rule_covers(audit, rule, facet->facet) &&
                              is_unprotected(rule, facet, &facet->groups[g]);
            }
            if (is_at_risk && ++count <= MOST_NAMED)
                EH_REMARK(assessment->scratch, &named, .kind = "group",
                          .columns = facet->facet->columns,
                          .values = eh_group_values(facet->facet, facet->groups[g].group));
        }
    }
    if (named.count)
        EH_REMARK(arena, &audit->caveats,
                  .kind = of_errors ? "doubled_error_possible" : "halved_rate_possible",
                  .facts = {EH_NUMBER("count", count)}, .parts = named);
}

void eh_add_caveats(Arena *arena, const Assessment *assessment) {
    Audit *audit = assessment->audit;
    bool lacks_only_a_cut = audit->policy.is_default && audit->score &&
                            !eh_audit_has(audit, NEEDS_PREDICTION) &&
                            (!audit->label || eh_audit_has(audit, NEEDS_POSITIVE));
    if (!eh_can_fail(audit) && !lacks_only_a_cut)
        EH_REMARK(arena, &audit->caveats,
                  .kind = audit->policy.is_default ? "nothing_to_judge" : "no_rule_can_fail");
    say_what_fails(arena, audit);
    say_if_score_is_unjudged(arena, audit);
    if (eh_audit_has(audit, NEEDS_POSITIVE))
        say_what_is_favourable(arena, assessment);
    if (audit->verdict != PASS)
        return;

    if (assessment->is_rebalanced && audit->label)
        EH_REMARK(arena, &audit->caveats, .kind = "rebalanced");
    say_who_is_unprotected(arena, assessment);
}
