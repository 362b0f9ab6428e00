/* One group under one rule. A gate that trips on chance gets switched off, so a value outside the
 * limits fails only if the evidence puts it there. */
#include "policy/judge.h"

static const double TOLERANCE = 1e-12;

/* A group that others are set against. */
typedef struct Peer {
    const GroupSums *sums;
    Proportion merit;
} Peer;

struct Peers {
    Peer *items; /* best first */
    size_t count;
    size_t large_groups;
};

static bool is_outside(const Rule *rule, double low, double high) {
    return high < rule->min - TOLERANCE || low > rule->max + TOLERANCE;
}

bool eh_is_within(const Rule *rule, double value) {
    return !is_outside(rule, value, value);
}

bool eh_tests_pairs(const Rule *rule, const FacetSums *facet) {
    return rule->measure->is_judged_in_pairs && !facet->reference;
}

static bool names_the_harm(const Audit *audit, const Rule *rule) {
    return audit->is_adverse && rule->class_index == EH_NO_CLASS;
}

static Rate rate_of(const Audit *audit, const Rule *rule) {
    return eh_measure_rate(rule->measure, names_the_harm(audit, rule));
}

/* Whether the measure compares two sides' rates, as opposed to quotients such as FN / FP. */
static bool compares_rates(const Measure *measure) {
    return measure->yardstick && measure->rate.among && !(measure->rate.of & ~measure->rate.among);
}

double eh_rows_behind(const Audit *audit, const Rule *rule, const Counts *counts) {
    Counts view = eh_counts_for(counts, rule->class_index);
    if (rule->measure->rate.among)
        return eh_frequency_of(&view, rate_of(audit, rule).among).originals;
    return eh_rows_measured(rule->measure, &view).originals;
}

static Proportion proportion_of(const Judge *judge, const Counts *counts) {
    Counts view = eh_counts_for(counts, judge->rule->class_index);
    Rate rate = rate_of(judge->audit, judge->rule);
    if (judge->audit->is_exact)
        return eh_proportion(&view, rate);

    Counts pool = eh_counts_for(eh_dataset_counts(judge->assessment), judge->rule->class_index);
    return eh_cautious_proportion(&view, &pool, rate);
}

Query eh_query_for(const Judge *judge, const GroupSums *group) {
    return (Query){.measure = judge->rule->measure,
                   .class_index = judge->rule->class_index,
                   .facet = judge->facet,
                   .group = group,
                   .z = judge->levels.fail,
                   .is_cautious = true};
}

Finding eh_new_finding(const Judge *judge, const Group *group, FindingKind kind) {
    Contrast none = {.value = eh_value(NAN), .rate = NAN, .other_rate = NAN};
    return (Finding){.kind = kind,
                     .rule = judge->rule,
                     .facet = judge->facet->facet,
                     .group = group,
                     .judged = none,
                     .tabled = none,
                     .rows = NAN,
                     .within_strata = eh_value(NAN)};
}

/* ---- One comparison ---- */

/* A group and what it is set against. */
typedef struct Match {
    const GroupSums *group;
    const GroupSums *against; /* NULL for the rest */
    const Counts *other;
    double gap_level;
} Match;

/* Sums within strata exist only against the reference, so the reference's own value is the other
 * group's, turned around. */
static Value evaluate(const Judge *judge, Match match, double z) {
    const Measure *measure = judge->rule->measure;
    bool turns = measure->needs & NEEDS_STRATA && match.group == judge->facet->reference;
    Query query = eh_query_for(judge, turns ? match.against : match.group);
    query.other = turns ? NULL : match.other;
    query.z = z;

    Value value = eh_evaluate(judge->assessment, query);
    if (!turns || isnan(value.value))
        return value;
    return eh_value_within(1 / value.value,
                           (Interval){.low = 1 / value.high, .high = 1 / value.low});
}

/* The figure that a sentence gives for one side: its rate, mean or AUC. NaN if there is none. */
static double figure_of(const Judge *judge, const Counts *counts) {
    const Measure *measure = judge->rule->measure;
    if (compares_rates(measure))
        return proportion_of(judge, counts).rate;
    if (measure->topic == SCORES && measure->yardstick && counts->scores)
        return counts->scores->auc.value;
    if (measure->topic == REGRESSION && measure->yardstick && counts->paired &&
        measure->quantity != OF_SQUARED_ERROR)
        return counts->paired->mean[measure->quantity];
    return NAN;
}

static Contrast contrast_of(const Judge *judge, Match match, Value value) {
    return (Contrast){.against = match.against ? match.against->group : NULL,
                      .leaves_unknown_out = !match.against && match.other != match.group->rest,
                      .value = value,
                      .rate = figure_of(judge, &match.group->own),
                      .other_rate = figure_of(judge, match.other)};
}

/* Whether the two sides surely differ. */
static bool differ(const Judge *judge, Match match, double z) {
    if (compares_rates(judge->rule->measure))
        return eh_rates_differ(proportion_of(judge, &match.group->own),
                               proportion_of(judge, match.other), z);

    Value value = evaluate(judge, match, z);
    double parity = eh_parity(judge->rule->measure);
    return value.low > parity || value.high < parity;
}

/* The rows behind each side of a match. */
typedef struct Sizes {
    double own, other;
} Sizes;

static Sizes sizes_of(const Judge *judge, Match match) {
    const Measure *measure = judge->rule->measure;
    if (measure->needs & NEEDS_POPULATION) {
        double expected =
            match.group->group->expected_share * judge->facet->summary.frequency.originals;
        return (Sizes){.own = fmax(expected, match.group->group->original_rows), .other = INFINITY};
    }

    if (measure->needs & NEEDS_STRATA && measure->form == RATIO) {
        bool turns = match.against && match.group == judge->facet->reference;
        const StratifiedSums *sums =
            &(turns ? match.against : match.group)->strata[eh_decider(measure)];
        if (turns)
            return (Sizes){.own = sums->shared_other_rows, .other = sums->shared_rows};
        return (Sizes){.own = sums->shared_rows, .other = sums->shared_other_rows};
    }

    Sizes sizes = {.own = eh_rows_behind(judge->audit, judge->rule, &match.group->own),
                   .other = INFINITY};
    if (measure->yardstick && measure->harm != HARM_UNCLEAR)
        sizes.other = eh_rows_behind(judge->audit, judge->rule, match.other);
    return sizes;
}

static FindingKind kind_by_size(const Judge *judge, Sizes sizes, FindingKind otherwise) {
    if (sizes.own < judge->audit->min_group)
        return TOO_FEW_ROWS;
    return sizes.other < judge->audit->min_group ? NO_PEER : otherwise;
}

/* Among few rows the limits are hardly further off than parity is, so missing them is not enough:
 * the sides must also differ by a stricter test. */
static bool is_beyond_chance(const Judge *judge, Match match, Value value) {
    const Rule *rule = judge->rule;
    if (!is_outside(rule, value.low, value.high))
        return false;

    double parity = eh_parity(rule->measure);
    if (isnan(parity) || !eh_is_within(rule, parity))
        return true;
    return differ(judge, match, judge->levels.parity);
}

/* What a value outside the limits amounts to. */
static FindingKind weigh_breach(const Judge *judge, Match match, Sizes sizes, Value value) {
    if (is_beyond_chance(judge, match, value))
        return BEYOND_CHANCE;

    FindingKind kind = kind_by_size(judge, sizes, MAYBE_CHANCE);
    if (kind == MAYBE_CHANCE && (isnan(value.low) || judge->rule->is_strict))
        return BY_VALUE;

    /* In a single column, being small does not excuse a real gap. */
    bool is_tested =
        kind == MAYBE_CHANCE || (kind == TOO_FEW_ROWS && judge->facet->facet->columns.count == 1 &&
                                 sizes.other >= judge->audit->min_group);
    return is_tested && differ(judge, match, match.gap_level) ? REAL_GAP : kind;
}

/* Whether an interval bears out what a finding of this kind says. */
static bool bears_out(const Rule *rule, FindingKind kind, Value value) {
    double parity = eh_parity(rule->measure);
    bool excludes_parity = value.low > parity || value.high < parity;
    if (kind == REAL_GAP)
        return excludes_parity && !is_outside(rule, value.low, value.high);
    return kind != MAYBE_CHANCE || !excludes_parity;
}

/* The value with the interval that the finding went by. Where that was an exact test on a few
 * events, no interval agrees with it, and none is given. */
static Value value_to_show(const Judge *judge, Match match, FindingKind kind, Value value) {
    if (bears_out(judge->rule, kind, value))
        return value;

    value = evaluate(judge, match, match.gap_level);
    return bears_out(judge->rule, kind, value) ? value : eh_value(value.value);
}

static bool is_on_the_better_side(const Judge *judge, double value) {
    const Measure *measure = judge->rule->measure;
    Harm harm = eh_harm(measure, names_the_harm(judge->audit, judge->rule));
    if (harm == HARM_UNCLEAR || !measure->yardstick)
        return false;
    return harm == HARM_ABOVE ? value < eh_parity(measure) : value > eh_parity(measure);
}

/* `estimate` is the match's value, of which only the point is used. */
static Finding weigh(const Judge *judge, Match match, Value estimate) {
    Sizes sizes = sizes_of(judge, match);
    Finding finding = eh_new_finding(judge, match.group->group, UNDEFINED);
    finding.rows = sizes.own;
    finding.is_favoured = is_on_the_better_side(judge, estimate.value);

    /* A group such as Unknown is never the yardstick, so it harms no one by doing well. */
    bool is_excused = finding.is_favoured && match.group->group->is_unknown;
    if (!isnan(estimate.value))
        finding.kind = kind_by_size(judge, sizes, WITHIN_LIMITS);
    if (!is_excused && !eh_is_within(judge->rule, estimate.value)) {
        Value value = evaluate(judge, match, judge->levels.fail);
        finding.kind = weigh_breach(judge, match, sizes, value);
        estimate = value_to_show(judge, match, finding.kind, value);
    }
    if (finding.kind != WITHIN_LIMITS)
        finding.judged = contrast_of(judge, match, estimate);
    return finding;
}

/* Ratios of rates skip their interval, which takes long to find and is seldom needed. */
static Finding weigh_afresh(const Judge *judge, Match match) {
    if (judge->rule->measure->form == RATIO && compares_rates(judge->rule->measure)) {
        double ratio = figure_of(judge, &match.group->own) / figure_of(judge, match.other);
        if (!isnan(ratio))
            return weigh(judge, match, eh_value(ratio));
    }
    return weigh(judge, match, evaluate(judge, match, judge->levels.fail));
}

Finding eh_weigh_against_rest(const Judge *judge, const GroupSums *group) {
    bool is_impact_ratio = judge->rule->measure->yardstick == BEST_GROUP;
    const GroupSums *reference = judge->facet->reference;
    return weigh_afresh(
        judge, (Match){.group = group,
                       .against = reference,
                       .other = group->known_rest,
                       .gap_level = is_impact_ratio ? judge->levels.rest_gap : judge->levels.gap});
}

/* ---- Pairs ---- */

/* The measure's rate, turned so that more is better. */
static Proportion merit_of(const Judge *judge, const GroupSums *group) {
    const Measure *measure = judge->rule->measure;
    Proportion merit = proportion_of(judge, &group->own);
    if (measure->form == DIFFERENCE && !measure->is_other_minus_own)
        merit.rate = 1 - merit.rate;
    return merit;
}

static bool can_be_yardstick(const Judge *judge, const GroupSums *group) {
    double rows = eh_rows_behind(judge->audit, judge->rule, &group->own);
    return rows > 0 && rows >= judge->audit->min_group && !group->group->is_unknown;
}

static int order_peers(const void *left, const void *right) {
    const Peer *a = left;
    const Peer *b = right;
    if (a->merit.rate != b->merit.rate)
        return EH_ORDER(b->merit.rate, a->merit.rate);
    if (a->merit.size != b->merit.size)
        return EH_ORDER(b->merit.size, a->merit.size);
    return EH_ORDER(a->sums, b->sums);
}

Peers *eh_peers(const Judge *judge) {
    const FacetSums *facet = judge->facet;
    if (!eh_tests_pairs(judge->rule, facet))
        return NULL;

    Peers *peers = EH_NEW(judge->scratch, Peers, 1);
    peers->items = EH_NEW(judge->scratch, Peer, facet->group_count);
    for (size_t g = 0; g < facet->group_count; g++) {
        Peer peer = {.sums = &facet->groups[g], .merit = merit_of(judge, &facet->groups[g])};
        if (can_be_yardstick(judge, peer.sums) && peer.merit.size > 0)
            peers->items[peers->large_groups++] = peer;
    }
    EH_SORT(peers->items, peers->large_groups, order_peers);

    /* A group that another beats in both rate and size is not needed: the gap to that other one is
     * wider and surer. */
    for (size_t i = 0; i < peers->large_groups; i++)
        if (!peers->count || peers->items[i].merit.size > peers->items[peers->count - 1].merit.size)
            peers->items[peers->count++] = peers->items[i];
    return peers;
}

static bool falls_short(const Rule *rule, Proportion own, Proportion peer) {
    if (rule->measure->form == RATIO)
        return own.rate < rule->min * peer.rate;
    return peer.rate - own.rate > rule->max;
}

/* What a gap to a peer seems to amount to, by tests that cost less than weighing it. */
static FindingKind foresee(const Judge *judge, Proportion own, Proportion peer) {
    const Rule *rule = judge->rule;
    double z = judge->levels.fail;
    bool is_sure = rule->measure->form == RATIO ? eh_ratio_score(own, peer, rule->min) < -z
                                                : eh_newcombe(peer, own, z).low > rule->max;
    if (is_sure)
        return BEYOND_CHANCE;
    return eh_ratio_score(own, peer, 1) < -judge->levels.gap ? REAL_GAP : MAYBE_CHANCE;
}

/* How bad a finding is. A comparison that passed outranks one that could not be made. */
static int gravity(FindingKind kind) {
    static const int GRAVITY[FINDING_KINDS] = {
        [BEYOND_CHANCE] = 7, [BY_VALUE] = 6,     [REAL_GAP] = 5, [MAYBE_CHANCE] = 4,
        [WITHIN_LIMITS] = 3, [TOO_FEW_ROWS] = 2, [NO_PEER] = 1};
    return GRAVITY[kind];
}

/* The peer that the group most surely falls short of, or NULL. */
static const GroupSums *hardest_peer(const Judge *judge, const Peers *peers,
                                     const GroupSums *group) {
    Proportion own = merit_of(judge, group);
    const GroupSums *hardest = NULL;
    FindingKind worst = WITHIN_LIMITS;
    for (size_t i = 0; i < peers->count && own.size > 0; i++) {
        const Peer *peer = &peers->items[i];
        if (peer->sums == group || !falls_short(judge->rule, own, peer->merit))
            break;

        FindingKind kind = foresee(judge, own, peer->merit);
        if (gravity(kind) > gravity(worst)) {
            worst = kind;
            hardest = peer->sums;
        }
    }
    return hardest;
}

static Match match_with(const Judge *judge, const GroupSums *group, const GroupSums *against) {
    return (Match){
        .group = group, .against = against, .other = &against->own, .gap_level = judge->levels.gap};
}

/* Being harmed comes before being favoured, and of equal findings the earlier stays. */
static void keep_worse(Finding *worst, Finding other) {
    bool is_as_grave = gravity(other.kind) == gravity(worst->kind);
    if (gravity(other.kind) > gravity(worst->kind) ||
        (is_as_grave && worst->is_favoured && !other.is_favoured))
        *worst = other;
}

/* ---- A group's finding ---- */

/* The reference has no entry in the tables, but it can be the one that is harmed. */
static Finding weigh_reference(const Judge *judge) {
    const FacetSums *facet = judge->facet;
    const Measure *measure = judge->rule->measure;
    Finding worst = eh_new_finding(judge, facet->reference->group, WITHIN_LIMITS);
    if (!measure->is_judged_in_pairs && measure->yardstick != KNOWN_GROUPS)
        return worst;

    for (size_t g = 0; g < facet->group_count; g++) {
        const GroupSums *other = &facet->groups[g];
        if (other == facet->reference || !can_be_yardstick(judge, other))
            continue;
        Finding finding = weigh_afresh(judge, match_with(judge, facet->reference, other));
        if (!finding.is_favoured)
            keep_worse(&worst, finding);
    }
    return worst;
}

static Value tabled_value(const Judge *judge, const GroupSums *group) {
    const Facet *facet = judge->facet->facet;
    if (judge->rule->class_name)
        return eh_evaluate(judge->assessment, eh_query_for(judge, group));

    const Value *value =
        eh_value_in(facet->group_measures, group->group->values, judge->rule->measure);
    return value ? *value : eh_value(NAN);
}

Finding eh_weigh_group(const Judge *judge, const GroupSums *group, const Peers *peers) {
    const Measure *measure = judge->rule->measure;
    if (group == judge->facet->reference && measure->yardstick)
        return weigh_reference(judge);

    Value value = tabled_value(judge, group);
    Query query = eh_query_for(judge, group);
    Match tabled = {.group = group,
                    .against = measure->yardstick ? eh_yardstick_group(query) : NULL,
                    .other = eh_yardstick(query),
                    .gap_level = judge->levels.gap};

    /* The best group is not its own evidence, and groups such as Unknown are no one's. */
    Finding worst = weigh(judge, tabled, value);
    bool is_own_yardstick = tabled.against == group && worst.kind == WITHIN_LIMITS;
    bool leans_on_unknown = peers && !tabled.against && group->rest != group->known_rest;
    if (leans_on_unknown || (is_own_yardstick && peers && peers->large_groups < 2)) {
        worst.kind = NO_PEER;
        worst.judged = contrast_of(judge, tabled, value);
    }
    if (!measure->is_judged_in_pairs)
        return worst;

    const GroupSums *peer = peers ? hardest_peer(judge, peers, group) : NULL;
    if (peer && peer != tabled.against)
        keep_worse(&worst, weigh_afresh(judge, match_with(judge, group, peer)));
    if (measure->yardstick == BEST_GROUP || leans_on_unknown) {
        Finding against_rest = eh_weigh_against_rest(judge, group);
        if (measure->yardstick == BEST_GROUP && against_rest.is_favoured &&
            !judge->facet->reference && gravity(against_rest.kind) > gravity(WITHIN_LIMITS))
            against_rest.kind = WITHIN_LIMITS; /* only the tables' ratio has an upper limit */
        keep_worse(&worst, against_rest);
    }

    bool went_by_another = fabs(worst.judged.value.value - value.value) > TOLERANCE;
    if (eh_is_judged(worst.kind) && went_by_another)
        worst.tabled = contrast_of(judge, tabled, eh_value(value.value));
    return worst;
}
