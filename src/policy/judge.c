/* From a policy's rules to an audit's findings and verdict. */
#include "policy/judge.h"

#include "report/rivals.h"

static Status status_of(const Finding *finding) {
    static const Status STATUSES[FINDING_KINDS] = {
        [BEYOND_CHANCE] = FAIL, [BY_VALUE] = FAIL,      [REAL_GAP] = INCONCLUSIVE,
        [MAYBE_CHANCE] = WARN,  [WITHIN_LIMITS] = PASS, [TOO_FEW_ROWS] = WARN,
        [NO_PEER] = WARN,       [UNDEFINED] = WARN,     [NOTHING_JUDGED] = INCONCLUSIVE};
    Status status = STATUSES[finding->kind];
    return finding->rule->only_warns ? EH_MIN(status, WARN) : status;
}

static void record(const Judge *judge, Finding finding) {
    Audit *audit = judge->audit;
    finding.status = status_of(&finding);
    if (finding.status == PASS)
        audit->checks_passed++;
    else
        EH_APPEND(judge->arena, audit->findings, audit->finding_count, finding);
}

/* Whether the finding is that a group gets the favourable outcome less often, strata aside. */
static bool is_raw_gap(const Finding *finding) {
    const Measure *measure = finding->rule->measure;
    return eh_is_judged(finding->kind) && finding->kind != WITHIN_LIMITS && !finding->is_favoured &&
           measure->yardstick && measure->harm != HARM_UNCLEAR &&
           measure->rate.among == eh_favourable_rate(eh_decider(measure)).among;
}

/* The strata explain a gap as far as the ratio within them is surely nearer to 1 than the raw one.
 */
static void look_within_strata(const Judge *judge, const GroupSums *group, Finding *finding) {
    Decider decider = eh_decider(judge->rule->measure);
    const char *id =
        decider == BY_MODEL ? "predicted_stratified_impact_ratio" : "stratified_impact_ratio";
    Value within = eh_group_value(judge->facet->facet, group->group, id);
    Rate rate = eh_favourable_rate(decider);
    double raw = eh_rate_value(&group->own, rate) / eh_rate_value(group->known_rest, rate);
    if (judge->rule->class_name || !(within.low > raw))
        return;

    finding->explained = within.high >= 1 ? EXPLAINED : PARTLY_EXPLAINED;
    finding->within_strata = within;
}

/* Rebalancing evens out the labels of training data, and needs rows of each outcome to draw on.
 * Data that comes with predictions is a test set, which must stay as it is. */
static bool could_rebalancing_help(const Judge *judge, const GroupSums *group,
                                   const Finding *finding) {
    const Audit *audit = judge->audit;
    const Measure *measure = judge->rule->measure;
    if (finding->kind != BEYOND_CHANCE && finding->kind != BY_VALUE)
        return false;
    if (measure->topic != OUTCOMES || measure->needs & NEEDS_STRATA ||
        judge->assessment->is_rebalanced || eh_audit_has(audit, NEEDS_PREDICTION))
        return false;

    bool is_within_reason =
        finding->explained == EXPLAINED ||
        (finding->explained && finding->within_strata.value >= judge->rule->min &&
         measure->yardstick == BEST_GROUP);
    for (size_t k = 0; k < audit->classes.count; k++)
        if (eh_class_weight(&group->own, k) <= 0)
            return false;
    return !is_within_reason;
}

/* Returns whether it could judge a known group. */
static bool judge_groups(const Judge *judge) {
    const FacetSums *facet = judge->facet;
    const Measure *measure = judge->rule->measure;
    if (!judge->rule->class_name && facet->group_count &&
        !eh_value_in(facet->facet->group_measures, facet->facet->groups->values, measure))
        return false;

    const Peers *peers = eh_peers(judge);
    const Command *command = NULL;
    bool judged = false;
    for (size_t g = 0; g < facet->group_count; g++) {
        const GroupSums *group = &facet->groups[g];
        Finding finding = eh_weigh_group(judge, group, peers);
        if (group == facet->reference && measure->yardstick && finding.kind == WITHIN_LIMITS)
            continue; /* its comparisons are counted with the other groups */

        if (is_raw_gap(&finding))
            look_within_strata(judge, group, &finding);
        if (could_rebalancing_help(judge, group, &finding)) {
            command = command ? command : eh_rebalance_command(judge);
            finding.command = command;
        }
        record(judge, finding);
        judged |= eh_is_judged(finding.kind) && (!group->group->is_unknown || !measure->yardstick);
    }
    return judged;
}

/* The fewest rows behind any rate that a facet's range is made of. */
static double rows_behind_range(const Judge *judge, const GroupSums *group) {
    const Measure *measure = judge->rule->measure;
    bool is_adverse = judge->audit->is_adverse;
    double rows =
        eh_frequency_of(&group->own, eh_spread_rate(measure->spread, is_adverse).among).originals;
    if (measure->spread == OF_FPR) /* equalized odds takes the range of recall too */
        rows = fmin(
            rows,
            eh_frequency_of(&group->own, eh_spread_rate(OF_RECALL, is_adverse).among).originals);
    return rows;
}

/* A range over a facet's groups passes over the small ones, so they are named. */
static void name_groups_left_out(const Judge *judge) {
    for (size_t g = 0; g < judge->facet->group_count; g++) {
        const GroupSums *group = &judge->facet->groups[g];
        Finding finding = eh_new_finding(judge, group->group, TOO_FEW_ROWS);
        finding.rows = rows_behind_range(judge, group);
        if (finding.rows <= 0 || finding.rows < judge->audit->min_group)
            record(judge, finding);
    }
}

/* Judges a measure of the whole facet, which has no interval. Returns whether it is defined. */
static bool judge_facet(const Judge *judge, Value value) {
    Finding finding = eh_new_finding(judge, NULL, UNDEFINED);
    finding.judged.value = value;
    if (!isnan(value.value))
        finding.kind = eh_is_within(judge->rule, value.value) ? WITHIN_LIMITS : BY_VALUE;
    record(judge, finding);

    if (judge->rule->measure->topic == PREDICTIONS)
        name_groups_left_out(judge);
    return eh_is_judged(finding.kind);
}

static void apply_rule(Arena *arena, const Assessment *assessment, const Rule *rule, Part part) {
    Audit *audit = assessment->audit;
    Arena *scratch = eh_arena(arena);
    const Levels *levels = eh_levels(scratch, assessment, rule, part);
    for (size_t f = 0; f <= audit->facet_count; f++) {
        const Facet *facet = assessment->facets[f].facet;
        if (!eh_rule_covers(audit, rule, facet))
            continue;

        Judge judge = {.arena = arena,
                       .scratch = scratch,
                       .assessment = assessment,
                       .audit = audit,
                       .rule = rule,
                       .facet = &assessment->facets[f],
                       .levels = levels[f]};
        const Value *value = eh_value_in(facet->measures, facet->values, rule->measure);
        bool judged = value ? judge_facet(&judge, *value) : judge_groups(&judge);
        if (rule->only_warns || facet->columns.count > 1)
            continue;

        if (!judged)
            record(&judge, eh_new_finding(&judge, NULL, NOTHING_JUDGED));
        if (facet->columns.count == 1)
            eh_doubt_column(&judge);
    }
    eh_free(scratch);
}

void eh_judge(Arena *arena, const Assessment *assessment, Policy policy, Part part) {
    Audit *audit = assessment->audit;
    size_t own_count = 0;
    policy = eh_bind_policy(arena, policy, assessment, part, &own_count);
    audit->policy = policy;
    audit->policy.rule_count = own_count;

    for (size_t i = 0; i < own_count; i++)
        apply_rule(arena, assessment, &policy.rules[i], part);
    eh_doubt_outcomes(arena, assessment);
    eh_present_findings(arena, audit);

    audit->verdict = PASS;
    if (eh_count_findings(audit, INCONCLUSIVE) || !eh_can_fail(audit))
        audit->verdict = policy.inconclusive;
    if (eh_count_findings(audit, FAIL))
        audit->verdict = FAIL;
    for (size_t i = 0; audit->rivals && i < audit->rivals->count; i++)
        audit->verdict = EH_MAX(audit->verdict, audit->rivals->items[i].audit->verdict);
    eh_add_caveats(arena, assessment);
    audit->policy = policy;
}
