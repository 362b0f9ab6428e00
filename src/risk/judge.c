/* Rules weigh evidence: a gate that trips on chance gets switched off. */
#include "risk/risk.h"

static const double TOLERANCE = 1e-12;

typedef struct Judge {
    Arena *arena;
    Audit *audit;
    const Rule *rule;
    double z; /* widened for all the rule's comparisons */
} Judge;

static bool is_within(const Rule *rule, double low, double high) {
    return !(high < rule->min - TOLERANCE || low > rule->max + TOLERANCE);
}

/* Sets the status and ground of a finding from its value. */
static void decide(const Judge *judge, Finding *finding, bool is_small) {
    const Rule *rule = judge->rule;
    Value value = finding->value;
    double parity = eh_parity(rule->measure);
    Ground ground = !is_within(rule, value.low, value.high)     ? BEYOND_CHANCE
                    : isnan(value.value)                        ? UNDEFINED
                    : is_small                                  ? TOO_FEW_ROWS
                    : is_within(rule, value.value, value.value) ? WITHIN_LIMITS
                    : isnan(value.low) || rule->is_strict       ? BY_VALUE
                    : value.low > parity || value.high < parity ? REAL_GAP
                                                                : MAYBE_CHANCE;
    static const Status STATUS_OF[] = {
        [BEYOND_CHANCE] = FAIL, [BY_VALUE] = FAIL,  [REAL_GAP] = INCONCLUSIVE,
        [MAYBE_CHANCE] = WARN,  [UNDEFINED] = WARN, [TOO_FEW_ROWS] = WARN,
        [WITHIN_LIMITS] = PASS};
    finding->ground = ground;
    finding->status = STATUS_OF[ground];
}

/* Returns whether the rule could judge it. */
static bool record(const Judge *judge, Finding finding) {
    Audit *audit = judge->audit;
    finding.rule = judge->rule;
    if (judge->rule->only_warns)
        finding.status = EH_MIN(finding.status, WARN);
    if (finding.status == PASS)
        audit->status_counts[PASS]++;
    else
        EH_APPEND(judge->arena, audit->findings, audit->finding_count, finding);
    return finding.ground < UNDEFINED;
}

typedef struct Peer {
    const Group *group;
    Proportion proportion;
} Peer;

typedef struct Peers {
    Peer *items;
    size_t count, large_groups;
} Peers;

static Proportion proportion_of(const Rule *rule, const Group *group) {
    Counts counts = eh_counts_for(&group->own, rule->class_index);
    return eh_proportion(&counts, rule->measure->rate);
}

static int order_peers(const void *left, const void *right) {
    const Peer *a = left, *b = right;
    if (a->proportion.rate != b->proportion.rate)
        return EH_ORDER(b->proportion.rate, a->proportion.rate);
    return a->proportion.size != b->proportion.size
               ? EH_ORDER(b->proportion.size, a->proportion.size)
               : EH_ORDER(a->group, b->group);
}

static bool tests_pairs(const Rule *rule, const Facet *facet) {
    return eh_is_impact_ratio(rule->measure) && !facet->reference;
}

/* The large groups, less any that another beats in both rate and size: a gap to that other one is
 * wider and surer. */
static Peers strongest_peers(const Judge *judge, const Facet *facet) {
    Peers peers = {EH_NEW(judge->arena, Peer, facet->group_count), 0, 0};
    for (const Group *group = facet->groups; group < facet->groups + facet->group_count; group++)
        if (eh_is_large(judge->audit, group))
            peers.items[peers.large_groups++] = (Peer){group, proportion_of(judge->rule, group)};
    EH_SORT(peers.items, peers.large_groups, order_peers);
    for (size_t i = 0; i < peers.large_groups; i++)
        if (!peers.count ||
            peers.items[i].proportion.size > peers.items[peers.count - 1].proportion.size)
            peers.items[peers.count++] = peers.items[i];
    return peers;
}

/* The peer that gives the worst status, found by score tests, which cost less than intervals. */
static const Group *hardest_peer(const Judge *judge, Peers peers, const Group *group) {
    Proportion own = proportion_of(judge->rule, group);
    const Group *hardest = NULL;
    int worst = 0;
    for (size_t i = 0; i < peers.count && own.size > 0; i++) {
        const Peer *peer = &peers.items[i];
        if (own.rate >= judge->rule->min * peer->proportion.rate || peer->group == group)
            break;
        int severity = eh_ratio_score(own, peer->proportion, judge->rule->min) < -judge->z ? 2
                       : eh_ratio_score(own, peer->proportion, 1) < -judge->z              ? 1
                                                                                           : 0;
        if (severity > worst)
            worst = severity, hardest = peer->group;
    }
    return hardest;
}

static Value stored_value(const Judge *judge, const Facet *facet, const Group *group) {
    const Rule *rule = judge->rule;
    if (rule->class_name)
        return eh_evaluate(judge->audit, facet, group, rule->class_index, rule->measure, NULL,
                           judge->z);
    const Value *value = eh_value_in(facet->group_measures, group->values, rule->measure);
    return value ? *value : eh_value(NAN);
}

static bool judge_group(const Judge *judge, const Facet *facet, const Group *group, Peers peers) {
    const Rule *rule = judge->rule;
    Finding finding = {.facet = facet, .group = group, .value = stored_value(judge, facet, group)};
    if (!eh_is_present(finding.value))
        return false;
    if (eh_is_impact_ratio(rule->measure)) {
        finding.against = hardest_peer(judge, peers, group);
        if (!finding.against)
            finding.against = facet->best[eh_best_group(rule->measure->variant, rule->class_index)];
    }
    if (!is_within(rule, finding.value.value, finding.value.value))
        finding.value = eh_evaluate(judge->audit, facet, group, rule->class_index, rule->measure,
                                    finding.against, judge->z);
    Counts counts = eh_counts_for(&group->own, rule->class_index);
    decide(judge, &finding,
           eh_denominator(rule->measure, &counts) < judge->audit->settings->min_group);
    if (finding.status == PASS && tests_pairs(rule, facet) && peers.large_groups < 2)
        finding.status = WARN, finding.ground = NO_PEER;
    return record(judge, finding);
}

/* Returns whether the rule judged anything here. */
static bool judge_facet(const Judge *judge, const Facet *facet) {
    const Rule *rule = judge->rule;
    bool judged = false;
    const Value *value = eh_value_in(facet->measures, facet->values, rule->measure);
    if (value) {
        Finding finding = {.facet = facet, .value = *value};
        decide(judge, &finding, false);
        judged = record(judge, finding);
    }
    Peers peers = tests_pairs(rule, facet) ? strongest_peers(judge, facet) : (Peers){0};
    for (size_t g = 0; !value && g < facet->group_count; g++)
        judged |= judge_group(judge, facet, &facet->groups[g], peers);
    eh_free(peers.items);
    return judged;
}

static const Facet *facet_at(const Audit *audit, size_t f) {
    return f < audit->facet_count ? &audit->facets[f] : &audit->whole;
}

static double count_comparisons(const Audit *audit, const Rule *rule) {
    double comparisons = 0;
    for (size_t f = 0; f <= audit->facet_count; f++) {
        const Facet *facet = facet_at(audit, f);
        double large = 0, small = 0;
        for (size_t g = 0; eh_rule_covers(rule, facet) && g < facet->group_count; g++)
            if (facet->groups[g].rows > 0 && &facet->groups[g] != facet->reference)
                *(eh_is_large(audit, &facet->groups[g]) ? &large : &small) += 1;
        comparisons += tests_pairs(rule, facet) ? large * (large - 1) / 2 + small * fmax(large, 1)
                                                : large + small;
    }
    return comparisons;
}

static void apply_rule(Arena *arena, Audit *audit, const Rule *rule) {
    Judge judge = {arena, audit, rule, eh_z_for(count_comparisons(audit, rule))};
    for (size_t f = 0; f <= audit->facet_count; f++) {
        const Facet *facet = facet_at(audit, f);
        if (!eh_rule_covers(rule, facet))
            continue;
        audit->can_fail |= !rule->only_warns;
        if (!judge_facet(&judge, facet) && facet->columns.count <= 1 && !rule->only_warns)
            record(&judge,
                   (Finding){INCONCLUSIVE, NOTHING_JUDGED, .facet = facet, .value = eh_value(NAN)});
    }
}

void eh_judge(Arena *arena, Audit *audit, Policy policy) {
    eh_bind_policy(arena, &policy, audit);
    audit->policy = policy;
    for (size_t i = 0; i < policy.rule_count; i++)
        apply_rule(arena, audit, &policy.rules[i]);
    eh_present_findings(arena, audit);
    bool in_doubt = audit->status_counts[INCONCLUSIVE] || !audit->can_fail;
    audit->verdict = audit->status_counts[FAIL] ? FAIL : in_doubt ? policy.inconclusive : PASS;
}
